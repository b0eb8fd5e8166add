// Puts a map that can be zoomed in the place of the report's still picture.
import { MapView } from "./map.js";

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
const { geometry, looks } = JSON.parse(document.getElementById("heat")?.textContent ?? "");
const map = new MapView(stage, { isInPage: true });
stage.classList.add("live");
map.show(geometry, looks);
// On a phone the figures need a closer view, so it starts where they are highest.
map.follow([
  Object.keys(looks).reduce((one, other) => (looks[other].depth > looks[one].depth ? other : one)),
]);
