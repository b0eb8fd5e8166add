// Describes the small pieces that every part of the page is made of.

/** @import { Attributes, Child, Description, Listener } from "./patch.js" */

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M9 6L4 11l5 5M4 11h10a5 5 0 0 1 5 5v2",
  history: "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  packet: "M3 6h18v13H3zM3 7l9 7 9-7",
  invite: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM20 14v2M14 20h2M19 19h1v1h-1z",
  talk: "M4 5h16v11H10l-4 4v-4H4z",
  up: "M6 14l6-6 6 6",
  star: "M12 3l2.7 5.9 6.3.7-4.7 4.3 1.3 6.3-5.6-3.2-5.6 3.2 1.3-6.3L3 9.6l6.3-.7z",
  score: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4v1a4 4 0 0 0 3 4M17 6h3v1a4 4 0 0 1-3 4M12 15v5M8 20h8",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
};

/**
 * `h("p.hint.small", "Text")` or `h("p", { role: "alert" }, "Text")`.
 * @type {(selector: string, first?: Attributes | Child, ...rest: Child[]) => Description}
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasAttributes = first?.constructor === Object && !Object.hasOwn(Object(first), "tag");
  const given = /** @type {Attributes} */ (hasAttributes ? first : {});
  const attributes = { ...given, class: [...classes, given.class].filter(Boolean).join(" ") || null };
  return { tag, attributes, children: hasAttributes ? rest : [/** @type {Child} */ (first), ...rest] };
}

/** @param {Child} label @param {Listener} onclick @param {Attributes} [attributes] */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
}

/** @param {keyof typeof ICONS} name @param {string} label @param {Listener} onclick */
export function iconButton(name, label, onclick, disabled = false) {
  return button(icon(name), onclick, { class: "quiet square", "aria-label": label, title: label, disabled });
}

/**
 * @param {string} label @param {string[][]} options Each one's value and text.
 * @param {string} value @param {(value: string) => unknown} change
 */
export function select(label, options, value, change) {
  const items = options.map(([value, text]) => h("option", { key: value, value }, text));
  return h("select", { "aria-label": label, value, oninput: (e) => change(e.currentTarget.value) }, items);
}

/** @param {string} label @param {Attributes} [attributes] */
export function input(label, attributes = {}) {
  const usual = { dir: "auto", required: true, autocomplete: "off", placeholder: label };
  return h("input", { "aria-label": label, ...usual, ...attributes });
}

/** @type {(classes: string, submit: (fields: FormData) => unknown, ...children: Child[]) => Description} */
export function form(classes, submit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(/** @type {HTMLFormElement} */ (event.target)));
  };
  return h("form", { class: classes, onsubmit }, children);
}

/** An element for each item, or nothing at all. @type {(selector: string, items: Child[]) => Child} */
export function list(selector, items) {
  const rows = items.filter(Boolean).map((item) => h("li", item));
  return rows.length > 0 && h(selector, rows);
}

/** Code stands between backticks. A Latin name at its start must not turn it round. @param {string} text */
export function sentence(text) {
  /** @param {string} part */
  const code = (part) => h("code", { dir: RIGHT_TO_LEFT.test(part) ? "rtl" : "ltr" }, part);
  return text.split("`").map((part, index) => (index % 2 ? code(part) : part));
}
