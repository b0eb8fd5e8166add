// Every text of the page goes through `t`, and every number through `number`.

import { recall } from "./local.js";

/** @type {Language} */
export const language = await fetch(`language?${new URLSearchParams({ language: recall("language", "") })}`)
  .then((response) => (response.ok ? response.json() : Promise.reject()))
  .catch(() => ({ code: "en", codes: ["en"], direction: "ltr", texts: {} }));

/** Unicode's isolate marks do for plain text what <bdi> does for an element. @param {unknown} text */
export const isolated = (text) => `\u2068${text}\u2069`;

/**
 * @param {string} template Literal English, with {holes}.
 * @param {Record<string, string | number>} [values]
 */
export function t(template, values = {}) {
  return (language.texts[template]?.[0] ?? template).replace(/(`?)\{(\w+)\}/g, (_, backtick, name) => {
    const value = values[name];
    return backtick + (typeof value === "number" || backtick ? number(value) : isolated(value));
  });
}

/** @param {string | number | null} value */
export function number(value) {
  return typeof value === "number" ? value.toLocaleString(language.code) : (value ?? "");
}

/** The digits of a text, as this language writes them. @param {string} text */
export const digits = (text) => text.replace(/\d/g, (digit) => number(Number(digit)));

/** A Persian keyboard types other digits. @param {unknown} typed */
export const numberIn = (typed) => Number(`${typed}`.replace(/[٠-٩۰-۹]/g, (d) => `${d.charCodeAt(0) % 16}`));

/** A field of the type `number` would show and take only Latin digits. */
export const NUMERIC = { inputmode: "numeric", pattern: "-?[0-9٠-٩۰-۹]{1,15}", dir: null };

/** A chance that is not certain never reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  const shown = chance <= 0 || chance >= 1 ? chance : Math.min(Math.max(chance, 0.01), 0.99);
  return shown.toLocaleString(language.code, { style: "percent" });
}

/** @param {number} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(language.code, { dateStyle: "medium", timeStyle: "short" });

/** @param {string[]} names */
export const listing = (names) => new Intl.ListFormat(language.code).format(names.map(isolated));

/** A text as one word of a move. @param {string} text */
export const quoted = (text) => `"${text.replace(/[\\"]/g, "\\$&")}"`;
