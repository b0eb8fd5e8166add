// The players' guide: as a page, and a few lines at a time, for whatever a player taps.

import { button, h, list } from "./dom.js";
import { choose } from "./local.js";
import { newest } from "./scene.js";
import { fetched } from "./server.js";

/** The guide and the story change only with these. */
export function edition() {
  const state = newest?.stage === "no_campaign" ? null : newest;
  return JSON.stringify([state?.game, state?.stage, state?.packets, state?.round, state?.for_good]);
}

export const guide = () => fetched("", "rules", edition()).value ?? [];

/** @param {string} id */
export const itemsOf = (id) => guide().find((each) => each.id === id)?.items ?? [];

/** @param {(item: Item) => boolean} wanted */
export const itemsWhere = (wanted) => guide().flatMap(({ items }) => items.filter(wanted));

/** Whether an item is about a rule, or one of its steps. @param {Item} item @param {string} rule */
export const isAbout = ({ about }, rule) => about.some((name) => `${name}.`.startsWith(`${rule}.`));

/** @param {Item} item */
export function guideItem({ sign, label, text }) {
  return h("span", label && h("b", sign && `${sign} `, h("bdi", label), ": "), text);
}

/** What scores is a table. @param {Section} section */
export function guideSection({ id, title, items }) {
  const isTable = id === "scoring";
  const rows = items.map((item) =>
    isTable && item.label ? [h("span", item.label), h("b", item.text)] : guideItem(item),
  );
  return h("section.rules", title && h("h2", title), list(isTable ? "ul.rows" : "ul", rows));
}

/**
 * Something to tap, to learn what it is.
 * @param {import("./patch.js").Child} face @param {string} text @param {(item: Item) => boolean} explains
 */
export function term(face, text, explains) {
  /** @param {Event} event */
  const learn = (event) => {
    event.stopPropagation();
    choose({ note: { text, explains } });
  };
  return button(face, learn, { class: "term", key: "term" });
}
