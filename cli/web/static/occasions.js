// The great moments of a campaign: a story begins, a packet opens, and the story ends.

import { button, h, icon, sentence } from "./dom.js";
import { forThisLink, recall, remember } from "./settings.js";
import { t } from "./text.js";

/** @typedef {import("./types.js").Item} Item */

const UNATTENDED_MILLISECONDS = 25_000; // Nobody is there to close it on a television.
const LETTERS_OF_A_STORY = 200; // An opening that is shorter than this is left to the log.

/** @typedef {{label: string, eyebrow: string, title: string, body: import("./dom.js").Child[]}} Occasion */

/** @type {Occasion[]} */
const waiting = [];

/**
 * Shows each packet of this game once, also to a player who was away when it opened.
 * While the game is being set up, the same goes for a story that it begins with.
 * @param {Item[]} items
 * @param {import("./types.js").State} state
 */
export function announce(items, state) {
  const occasions = new Map(
    items
      .filter(({ kind, data }) => kind === "packet" && !data.is_house_rule)
      .map(({ data }) => [data.name, packet(data)]),
  );
  const story = state.round === null && opening(items, state.game);
  if (story) occasions.set(`game ${state.game}`, story);

  const setting = forThisLink("occasions seen");
  const seen = recall(setting, /** @type {string[]} */ ([]));
  for (const key of seen) occasions.delete(key);
  if (occasions.size === 0) return;
  remember(setting, [...seen, ...occasions.keys()]);
  if (waiting.push(...occasions.values()) === occasions.size) showNext(state.role === "watch");
}

/** @param {Item["data"]} data @returns {Occasion} */
function packet({ title, label, story, effects, changes }) {
  const lines = [...effects, ...changes].map((line) => h("li", {}, sentence(line)));
  return {
    label: t("A packet opens: {title}", { title }),
    eyebrow: t("A packet opens"),
    title,
    body: [
      label && h("p", { class: "hint" }, label),
      story && h("p", { class: "story" }, story),
      lines.length > 0 && [h("h3", {}, t("What changes")), h("ul", {}, lines)],
    ],
  };
}

/** What the rules said before the set-up's first phase. @param {Item[]} items @param {number} game */
function opening(items, game) {
  const end = items.findIndex(({ kind }) => kind === "setup");
  const lines = items.slice(0, Math.max(end, 0)).filter(({ kind }) => kind === "sentence");
  if (lines.map(({ text }) => text).join("").length < LETTERS_OF_A_STORY) return null;
  const title = t("Game {game} begins", { game });
  return {
    label: title,
    eyebrow: "",
    title,
    body: lines.map(({ text }) => h("p", { class: "story" }, text)),
  };
}

/** @param {boolean} isUnattended */
function showNext(isUnattended) {
  const { label, eyebrow, title, body } = waiting[0];
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "occasion", "aria-label": label },
    h("div", { class: "flap" }, h("span", { class: "seal" }, icon("star"))),
    h(
      "div",
      { class: "letter" },
      eyebrow && h("p", { class: "eyebrow" }, eyebrow),
      h("h2", { tabindex: -1, autofocus: true }, title),
      ...body,
      button(t("Play on"), () => dialog.close(), { class: "primary" }),
    ),
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    waiting.shift();
    if (waiting.length > 0) showNext(isUnattended);
  });
  document.body.append(dialog);
  dialog.showModal();
  if (isUnattended) setTimeout(() => dialog.close(), UNATTENDED_MILLISECONDS);
}

/** @param {string[]} lines */
export function epilogue(lines) {
  return h(
    "section",
    { class: "card epilogue" },
    h("h2", {}, t("The campaign has ended")),
    lines.map((line) => h("p", { class: "story" }, line)),
  );
}
