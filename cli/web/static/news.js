// What has happened at the table: keeps it, and draws each piece.

import { h, icon, sentence } from "./dom.js";
import { playerName } from "./players.js";
import { number, t } from "./text.js";

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./types.js").State} State */

// Where the pips of each face stand, in a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export class History {
  /** @type {Item[]} */
  items = [];
  #isLoaded = false;

  /**
   * Gives the items that are new. A state holds only the last few, so after a gap it fetches them all.
   * @param {import("./device.js").Viewpoint} viewpoint
   */
  async catchUp({ state, server }) {
    const last = this.items.at(-1)?.number ?? 0;
    const hasGap = !this.#isLoaded || (state.news[0]?.number ?? 0) > last + 1;
    /** @type {Item[]} */
    const all = hasGap ? await server.get("history") : state.news;
    const fresh = all.filter((item) => item.number > last);
    for (const item of fresh) this.#add(item);
    this.items = this.items.filter((item) => item.game >= state.game - 1);
    const wasLoaded = this.#isLoaded;
    this.#isLoaded = true;
    return wasLoaded ? fresh : [];
  }

  /** @param {Item} item */
  #add(item) {
    if ("undone_from" in item.data) {
      const undone = this.items.filter(
        (each) => each.game === item.game && each.entry >= item.data.undone_from,
      );
      for (const each of undone) each.isUndone = each.kind !== "notice";
    }
    this.items.push(item);
  }

  /** What stands of this game. @param {State} state */
  ofThisGame(state) {
    return this.items.filter((item) => item.game === state.game && !item.isUndone);
  }
}

/** @param {number} value @param {string} side */
function die(value, side) {
  const pips = PIPS[value - 1];
  const face = pips
    ? Array.from({ length: 9 }, (_, cell) => h("i", { class: pips.includes(cell) && "pip" }))
    : number(value);
  return h("span", { class: `die ${side}`, role: "img", "aria-label": number(value) }, face);
}

/** @param {Item} item @param {State} state */
function content({ kind, text, data }, state) {
  switch (kind) {
    case "turn":
      return [playerName(state, data.player), h("span", {}, t("Round {round}", { round: data.round }))];
    case "setup":
      return [t("Set-up: {phase}", { phase: data.phase })];
    case "dice": {
      const red = data.red.map((/** @type {number} */ value) => die(value, "red"));
      const blue = data.blue.map((/** @type {number} */ value) => die(value, "blue"));
      return [
        h("span", { class: "dice" }, h("span", {}, red), h("span", {}, blue)),
        h("span", {}, sentence(text)),
      ];
    }
    case "score":
    case "standings":
      return [icon("star"), h("span", {}, sentence(text))];
    case "packet": {
      const title = { title: data.title };
      return [
        icon("packet"),
        data.is_house_rule ? t("House rule: {title}", title) : t("A packet opens: {title}", title),
      ];
    }
    case "game_over":
      return [t("Game {number} is over.", { number: data.number })];
    case "output":
    case "problems":
      return [h("span", {}, sentence(data.lines.join("\n")))];
    case "move":
      return data.has_arguments ? [h("span", {}, sentence(text))] : null;
    default:
      return text ? [h("span", {}, sentence(text))] : null;
  }
}

/** @param {Item[]} items @param {State} state */
export function newsList(items, state) {
  return items.flatMap((item) => {
    const parts = content(item, state);
    return parts ? [h("li", { class: `news-${item.kind}${item.isUndone ? " undone" : ""}` }, parts)] : [];
  });
}
