// Every text of the page goes through `t`, and every number through `number`.

const HOLE = /\{(\w+)\}/g;

/**
 * @param {string} template Literal English, with {holes}.
 * @param {Record<string, string | number>} [values]
 */
export function t(template, values = {}) {
  return template.replace(HOLE, (_, name) => {
    const value = values[name];
    // Unicode's isolate marks do for plain text what <bdi> does for an element.
    return typeof value === "number" ? number(value) : `\u2068${value}\u2069`;
  });
}

/** @param {import("./types.js").Figure} value */
export function number(value) {
  return typeof value === "number" ? value.toLocaleString(document.documentElement.lang) : (value ?? "");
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
