// The great moments of a campaign: a packet opens, and the story ends.

import { button, h, icon, sentence } from "./dom.js";
import { forThisLink, recall, remember } from "./settings.js";
import { t } from "./text.js";

/** @typedef {import("./types.js").Item} Item */

const UNATTENDED_MILLISECONDS = 25_000; // Nobody is there to close it on a television.

/** @type {Item[]} */
const waiting = [];

/**
 * Shows each packet of this game once, also to a player who was away when it opened.
 * @param {Item[]} items
 * @param {boolean} isUnattended
 */
export function announcePackets(items, isUnattended) {
  const setting = forThisLink("packets seen");
  const seen = recall(setting, /** @type {string[]} */ ([]));
  const unseen = items.filter(
    ({ kind, data }) => kind === "packet" && !data.is_house_rule && !seen.includes(data.name),
  );
  if (unseen.length === 0) return;
  remember(setting, [...seen, ...unseen.map((item) => item.data.name)]);
  if (waiting.push(...unseen) === unseen.length) showNext(isUnattended);
}

/** @param {boolean} isUnattended */
function showNext(isUnattended) {
  const { title, label, story, effects, changes } = waiting[0].data;
  /** @type {string[]} */
  const lines = [...effects, ...changes];
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "occasion", "aria-label": t("A packet opens: {title}", { title }) },
    h("div", { class: "flap" }, h("span", { class: "seal" }, icon("star"))),
    h(
      "div",
      { class: "letter" },
      h("p", { class: "eyebrow" }, t("A packet opens")),
      h("h2", { tabindex: -1, autofocus: true }, title),
      label && h("p", { class: "hint" }, label),
      story && h("p", { class: "story" }, story),
      lines.length > 0 && [
        h("h3", {}, t("What changes")),
        h(
          "ul",
          {},
          lines.map((line) => h("li", {}, sentence(line))),
        ),
      ],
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
