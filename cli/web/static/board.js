// The map on the table's screen: it marks what can be picked, and follows the action.

import { h } from "./dom.js";
import { choose } from "./local.js";
import { MapView } from "./map.js";
import { newsList } from "./news.js";
import { digits, number, percent, t } from "./text.js";

/** @import { MoveSoFar } from "./move.js" @import { Scene } from "./scene.js" */

const NEWS_ON_THE_MAP = 3;
const TOLD_ON_THE_MAP = ["sentence", "dice", "score", "standings", "notice"];
const MOST_FLASHES = 6;

/** @type {{scene?: Scene, soFar?: MoveSoFar | null, marks?: string, inView?: string}} What the map shows. */
let shown = {};
const canvas = Object.assign(document.createElement("div"), { className: "canvas" });
const map = new MapView(canvas, {
  words: { map: t("Map"), zoomIn: t("Zoom in"), zoomOut: t("Zoom out"), showAll: t("Show the whole map") },
  formatNumber: digits,
  // A tap that is not part of a move tells about the place.
  onPick(id) {
    const isFree = !shown.soFar?.tap(id) && id;
    const { tip, signs: plain, pieces } = (isFree && shown.scene?.state.board?.looks[isFree]) || {};
    const signs = [plain, ...(pieces ?? []).map(({ text }) => text)].join("");
    const explains = signs ? (/** @type {Item} */ { sign }) => !!sign && signs.includes(sign) : undefined;
    choose({ note: tip ? { text: digits(tip), explains } : null });
  },
});

/** @param {Scene} scene */
export function board({ news, state }) {
  const told = news.filter((item) => TOLD_ON_THE_MAP.includes(item.kind)).slice(-NEWS_ON_THE_MAP);
  return h("section.board", canvas, h("ol.news.ticker", { "aria-hidden": true }, newsList(told, state)));
}

/**
 * The map keeps its own elements and camera, so it is told only what has changed.
 * @param {Scene} scene @param {MoveSoFar | null} soFar
 */
export function showMap(scene, soFar) {
  /** @param {Choice[]} [choices] */
  const ids = (choices = []) => choices.filter((each) => soFar?.isOnTheMap(each)).map(({ id }) => id);
  const [picked, choices, odds] = [ids(soFar?.picks), ids(soFar?.places), soFar?.odds ?? {}];
  const targets = picked.length > 0 ? [...choices, ...picked.slice(1)] : ids(soFar?.draft.ticked);
  const changed = scene.news.findLast((item) => item.game === scene.state.game && item.places.length > 0);
  const highlight = {
    selected: picked[0],
    choices,
    targets: Object.fromEntries(targets.map((id) => [id, Object.hasOwn(odds, id) ? percent(odds[id]) : ""])),
    changed: picked.length > 0 ? [] : changed?.places,
    arrow: picked.length > 1 ? picked.slice(0, 2) : null,
  };
  const inView = [...picked, ...choices];
  const before = shown;
  shown = { scene, soFar, marks: JSON.stringify(highlight), inView: inView.join() };
  if (scene !== before.scene) showMoves(scene, before.scene);
  if (shown.marks !== before.marks) map.highlight(highlight);
  if (shown.inView !== before.inView && inView.length > 0) map.follow(inView);
}

/** @param {Scene} scene @param {Scene} [before] */
function showMoves({ state, geometry, news }, before) {
  if (!state.board || !geometry) return;
  const looks = Object.entries(state.board.looks).map(([id, look]) => [
    id,
    { ...look, tip: digits(look.tip) },
  ]);
  map.show(geometry, Object.fromEntries(looks));
  if (before?.state.link !== state.link) return;
  const changes = Object.entries(state.board.places).flatMap(([id, now]) => {
    const was = before.state.board?.places[id];
    if (typeof now.strength !== "number" || typeof was?.strength !== "number") return [];
    const change = now.strength - (was.owner === now.owner ? was.strength : 0);
    return change ? [[id, change > 0 ? `+${number(change)}` : `−${number(-change)}`]] : [];
  });
  if (changes.length <= MOST_FLASHES) for (const [id, text] of changes) map.flash(id, text);
  const fresh = news.filter((item) => item.number > (before.news.at(-1)?.number ?? 0));
  const action = fresh.findLast((item) => item.places.length > 0);
  // In the set-up, moves jump all over the map, and following them would only make people dizzy.
  if (action && state.round !== null) map.follow(action.places);
  if (fresh.some((item) => item.kind === "standings")) map.showAll();
}
