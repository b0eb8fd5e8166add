// Every text of the page goes through `t`, and every number through `number`.

import { recall } from "./settings.js";

const HOLE = /\{(\w+)\}/g;

/** @type {{code: string, codes: string[], direction: string, texts: Record<string, string[]>}} */
export const language = await fetch(`language?${new URLSearchParams({ language: recall("language", "") })}`)
  .then((response) => (response.ok ? response.json() : Promise.reject()))
  .catch(() => ({ code: "en", codes: ["en"], direction: "ltr", texts: {} }));
document.documentElement.lang = language.code;
document.documentElement.dir = language.direction;

/** A route that answers in this page's language. @param {string} route @param {string[][]} [query] */
export function inLanguage(route, query = []) {
  return `${route}?${new URLSearchParams([...query, ["language", language.code]])}`;
}

/**
 * @param {string} template Literal English, with {holes}.
 * @param {Record<string, string | number>} [values]
 */
export function t(template, values = {}) {
  return (language.texts[template]?.[0] ?? template).replace(HOLE, (_, name) => {
    const value = values[name];
    // Unicode's isolate marks do for plain text what <bdi> does for an element.
    return typeof value === "number" ? number(value) : `\u2068${value}\u2069`;
  });
}

/** @param {import("./types.js").Figure} value */
export function number(value) {
  return typeof value === "number" ? value.toLocaleString(document.documentElement.lang) : (value ?? "");
}

/** The digits of a text, as this language writes them. @param {string} text */
export function digits(text) {
  return text.replace(/\d/g, (digit) => number(Number(digit)));
}

/** A chance that is not certain never reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  const shown = chance <= 0 || chance >= 1 ? chance : Math.min(Math.max(chance, 0.01), 0.99);
  return shown.toLocaleString(document.documentElement.lang, { style: "percent" });
}

/** @param {string[]} names */
export function listing(names) {
  return new Intl.ListFormat(document.documentElement.lang).format(
    names.map((name) => `\u2068${name}\u2069`),
  );
}

/** A text as one word of a move. @param {string} text */
export function quoted(text) {
  return `"${text.replace(/[\\"]/g, "\\$&")}"`;
}
