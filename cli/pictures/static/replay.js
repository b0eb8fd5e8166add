// Steps through a game. Users' words reach the page through textContent alone.
import { MapView } from "./map.js";

/**
 * @typedef {object} Step
 * @property {string} heading
 * @property {number} round
 * @property {string[]} sentences
 * @property {string[]} standings
 * @property {string} tracks
 * @property {Record<string, Look>} changes
 * @property {Geometry | null} geometry Only where the map itself is new.
 */

const MOVES_TOLD = 12;
const PAUSE_MS = 600;
const MOST_CHANGES_MARKED = 6;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Step[]} */
const steps = JSON.parse(byId("steps").textContent ?? "");
const last = steps.length - 1;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const map = new MapView(byId("stage"), { isInPage: true });
let now = 0;
let timer = 0;

function showBoard() {
  const past = steps.slice(0, now + 1);
  const geometry = past.findLast((step) => step.geometry)?.geometry;
  if (geometry) map.show(geometry, Object.assign({}, ...past.map((step) => step.changes)));
  const ids = Object.keys(steps[now].changes);
  const changed = now > 0 && ids.length <= MOST_CHANGES_MARKED ? ids : [];
  map.highlight({ changed });
  map.follow(changed);
}

/** @param {number} index */
function show(index) {
  now = Math.max(0, Math.min(last, Math.round(index) || 0));
  showBoard();
  byId("heading").textContent = steps[now].heading;
  byId("tracks").textContent = steps[now].tracks;
  document.querySelectorAll("#standings span").forEach((span, side) => {
    span.textContent = steps[now].standings[side];
  });
  const told = steps.slice(Math.max(0, now - MOVES_TOLD), now + 1).reverse();
  byId("story").replaceChildren(
    ...told.map((step) =>
      Object.assign(document.createElement("li"), { textContent: step.sentences.join("\n") }),
    ),
  );
  slider.valueAsNumber = now;
  byId("count").textContent = `${now} / ${last}`;
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, `${(100 * now) / (last || 1)}%`);
}

function pause() {
  clearInterval(timer);
  timer = 0;
  byId("play").textContent = "Play";
}

/** @param {number} index */
function go(index) {
  pause();
  show(index);
  history.replaceState(null, "", `#${now}`);
}

function playOrPause() {
  if (timer) return go(now);
  if (now === last) show(0);
  timer = window.setInterval(() => (now < last ? show(now + 1) : pause()), PAUSE_MS);
  byId("play").textContent = "Pause";
}

function nextRound() {
  const found = steps.findIndex((step) => step.round > steps[now].round);
  go(found < 0 ? last : found);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => go(now - 1),
  ArrowRight: () => go(now + 1),
  PageUp: () => go(steps.findIndex((step) => step.round === steps[Math.max(0, now - 1)].round)),
  PageDown: nextRound,
  Home: () => go(0),
  End: () => go(last),
  " ": playOrPause,
};
byId("round-back").onclick = keys.PageUp;
byId("back").onclick = keys.ArrowLeft;
byId("play").onclick = playOrPause;
byId("forward").onclick = keys.ArrowRight;
byId("round-forward").onclick = nextRound;
slider.oninput = () => go(slider.valueAsNumber);
byId("chart").onclick = (event) => {
  const box = byId("chart").getBoundingClientRect();
  go((last * (event.clientX - box.left)) / box.width);
};
document.onkeydown = (event) => {
  // The map has its own keys, and Space presses a button.
  const isTaken = event.defaultPrevented || (event.key === " " && event.target instanceof HTMLButtonElement);
  if (event.key in keys && !(isTaken || event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    keys[event.key]();
  }
};
window.onhashchange = () => show(Number(location.hash.slice(1)));
show(Number(location.hash.slice(1)));
