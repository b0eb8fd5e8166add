// The control for one argument of a move: a stepper, a text field, or things to pick from.

import { button, form, h, name } from "./dom.js";
import { number, quoted, t } from "./text.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./types.js").Field} Field */

const FEW_NUMBERS = 3;

/** @param {string} word @param {string} label @returns {Choice} */
export function plainChoice(word, label) {
  return { word, kind: "", id: word, label, facts: [] };
}

/** @param {Choice} choice */
export function labelOf(choice) {
  if (choice.kind !== "flag") return choice.label;
  return choice.word === "true" ? t("Yes") : t("No");
}

/** A thing with what is printed on it. @param {Choice} choice */
export function face(choice) {
  return [h("strong", {}, name(labelOf(choice))), choice.facts.map((fact) => h("small", {}, name(fact)))];
}

/** @param {Choice} choice @param {() => unknown} pick @param {Record<string, any>} [attributes] */
export function chip(choice, pick, attributes = {}) {
  return h(
    "button",
    { type: "button", class: "chip", "data-key": `pick ${choice.word}`, click: pick, ...attributes },
    ...face(choice),
  );
}

/** All of a field's numbers, if there are few enough for a button each. @param {Field} field */
export function fewNumbers({ least, most, only }) {
  if (least == null || most == null) return null;
  const count = only?.length ?? most - least + 1;
  return count > FEW_NUMBERS ? null : (only ?? Array.from({ length: count }, (_, index) => least + index));
}

/**
 * @param {Field} field
 * @param {number} start
 * @param {HTMLElement} submit
 * @param {(choice: Choice) => unknown} pick
 */
export function stepper(field, start, submit, pick) {
  const least = field.least ?? -Infinity;
  const most = field.most ?? Infinity;
  const input = h("input", {
    type: "number",
    inputmode: "numeric",
    required: true,
    "aria-label": field.name,
    min: field.least,
    max: field.most,
    value: start,
  });

  /** @param {number} value */
  const set = (value) => {
    input.valueAsNumber = Math.min(Math.max(value, least), most);
  };
  /** @param {1 | -1} step */
  const move = (step) => {
    const now = input.valueAsNumber || 0;
    const beyond = field.only?.filter((each) => (each - now) * step > 0);
    set(beyond ? (beyond.at(step > 0 ? 0 : -1) ?? now) : now + step);
  };
  /** @param {number} value @param {string} label */
  const jump = (value, label) =>
    Number.isFinite(value) && !fewNumbers(field) && button(label, () => set(value), { class: "quiet small" });

  const control = h(
    "div",
    { class: "stepper" },
    button("−", () => move(-1), { "aria-label": t("Fewer"), disabled: least === most }),
    h("label", {}, input, h("small", {}, field.name)),
    button("+", () => move(1), { "aria-label": t("More"), "data-again": true, disabled: least === most }),
  );
  // The jump goes to the end that the stepper does not start at.
  const farEnd = start === most ? jump(least, t("Min")) : jump(most, t("Max"));
  const send = () => pick(plainChoice(String(input.valueAsNumber), number(input.valueAsNumber)));
  return form(send, { class: "row" }, control, farEnd, submit);
}

/** @param {Field} field @param {HTMLElement} submit @param {(choice: Choice) => unknown} pick */
export function textField(field, submit, pick) {
  const input = h("input", {
    type: "text",
    dir: "auto",
    required: true,
    autocomplete: "off",
    "aria-label": field.name,
    placeholder: field.name,
  });
  return form(
    () => pick(plainChoice(quoted(input.value.trim()), input.value)),
    { class: "row" },
    input,
    submit,
  );
}
