// The map on the table's screen: it marks what can be picked, and follows the action.

import { h, replace } from "./dom.js";
import { MapView } from "./map.js";
import { newsList } from "./news.js";
import { digits, number, percent, t } from "./text.js";

/** @typedef {import("./types.js").Item} Item */

const NEWS_ON_THE_MAP = 3;
const TOLD_ON_THE_MAP = ["sentence", "dice", "score", "standings", "notice"];
const TICKER_MILLISECONDS = 6000;
const MOST_FLASHES = 6;

export class BoardView {
  #canvas = h("div", { class: "canvas" });
  #ticker = h("ol", { class: "news ticker", "aria-hidden": true });
  element = h("section", { class: "board" }, this.#canvas, this.#ticker);
  /** @type {import("./map.js").Geometry | null} */
  #geometry = null;
  /** @type {import("./types.js").Board | null} */
  #board = null;
  /** @type {string[]} The places of the last move. */
  #changed = [];
  #followed = "";
  #tickerTimer = 0;

  /** @param {(id: string | null) => void} onPick */
  constructor(onPick) {
    const words = {
      map: t("Map"),
      zoomIn: t("Zoom in"),
      zoomOut: t("Zoom out"),
      showAll: t("Show the whole map"),
    };
    this.map = new MapView(this.#canvas, { onPick, words, formatNumber: digits });
  }

  /** @param {import("./device.js").Viewpoint} viewpoint @param {Item[]} fresh */
  async show({ state, server }, fresh) {
    const { board } = state;
    this.element.hidden = !board;
    if (!board) return;
    if (this.#geometry?.key !== board.key) this.#geometry = await server.get("map");
    if (this.#geometry) this.map.show(this.#geometry, board.looks);
    if (fresh.length > 0) {
      this.#flashChanges(board);
      this.#changed = fresh.findLast((item) => item.places.length > 0)?.places ?? this.#changed;
      this.#tell(fresh, state);
      // In the set-up, moves jump all over the map, and following them would only make people dizzy.
      if (state.round !== null && fresh.some((item) => item.places.length > 0))
        this.map.follow(this.#changed);
      if (fresh.some((item) => item.kind === "standings")) this.map.showAll();
    }
    this.#board = board;
  }

  /** @param {Item[]} fresh @param {import("./types.js").State} state */
  #tell(fresh, state) {
    const told = newsList(
      fresh.filter((item) => TOLD_ON_THE_MAP.includes(item.kind)),
      state,
    );
    if (told.length === 0) return;
    replace(this.#ticker, told.slice(-NEWS_ON_THE_MAP));
    clearTimeout(this.#tickerTimer);
    this.#tickerTimer = setTimeout(() => replace(this.#ticker), TICKER_MILLISECONDS);
  }

  /** @param {import("./types.js").Board} board */
  #flashChanges(board) {
    const changes = Object.entries(board.places).flatMap(([id, now]) => {
      const before = this.#board?.places[id];
      if (typeof now.strength !== "number" || typeof before?.strength !== "number") return [];
      const change = now.strength - (before.owner === now.owner ? before.strength : 0);
      return change ? [[id, change > 0 ? `+${number(change)}` : `−${number(-change)}`]] : [];
    });
    if (changes.length <= MOST_FLASHES) for (const [id, text] of changes) this.map.flash(id, text);
  }

  /** @param {import("./controls.js").Controls["marks"]} marks */
  mark({ picked, choices, ticked, odds }) {
    const targets = picked.length > 0 ? [...choices, ...picked.slice(1)] : ticked;
    this.map.highlight({
      selected: picked[0],
      choices,
      targets: Object.fromEntries(
        targets.map((id) => [id, Object.hasOwn(odds, id) ? percent(odds[id]) : ""]),
      ),
      changed: picked.length > 0 ? [] : this.#changed,
      arrow: picked.length > 1 ? [picked[0], picked[1]] : undefined,
    });
    const inView = picked.length > 0 ? [...picked, ...choices] : choices;
    if (inView.length > 0 && inView.join() !== this.#followed) this.map.follow(inView);
    this.#followed = inView.join();
  }
}
