// The control for one argument of a move: a stepper, a text field, or things to pick from.

import { button, form, h, input } from "./dom.js";
import { entered, open } from "./move.js";
import { digits, NUMERIC, number, numberIn, quoted, t } from "./text.js";

/** @import { MoveSoFar } from "./move.js" @import { Attributes, Child } from "./patch.js" */

const FEW_NUMBERS = 3;

/** @param {Choice} choice */
export function labelOf({ kind, word, label }) {
  return kind !== "flag" ? label : word === "true" ? t("Yes") : t("No");
}

/**
 * A thing with what is printed on it.
 * @param {Choice} choice @param {(() => unknown) | false} pick @param {Attributes} [more]
 */
export function chip(choice, pick, more = {}) {
  const face = [
    h("strong", h("bdi", labelOf(choice))),
    choice.facts.map((fact) => h("small", h("bdi", fact))),
  ];
  return pick
    ? h("button.chip", { type: "button", key: choice.word, onclick: pick, ...more }, face)
    : h("span.chip", face);
}

/** All of a field's numbers, if there are few enough for a button each. @param {Field} field */
function fewNumbers({ least, most, only }) {
  if (least === null || most === null) return null;
  const count = only?.length ?? most - least + 1;
  return count > FEW_NUMBERS ? null : (only ?? Array.from({ length: count }, (_, index) => least + index));
}

/**
 * @param {MoveSoFar} soFar
 * @param {Move} move @param {Field} field @param {Attributes} look That of its button.
 */
export function control(soFar, move, field, look) {
  const { ticked, verb } = soFar.draft;
  /** @param {Choice} choice */
  const pick = (choice) => soFar.pick(choice, { move, field });
  /** @param {Attributes} [more] */
  const submit = (more) => h("button", { ...look, ...more }, field.is_last ? move.label : t("Next"));
  if (field.type === "text") {
    /** @param {string} text */
    const pickText = (text) => pick(entered(quoted(text), text));
    return form(
      "row",
      (fields) => pickText(`${fields.get("text")}`.trim()),
      input(field.name, { name: "text" }),
      submit(),
    );
  }
  if (field.type === "number") {
    /** @param {number} value */
    const pickNumber = (value) => pick(entered(`${value}`, number(value)));
    const buttons = fewNumbers(field)?.map((each) => {
      const isUsual = each === soFar.usualNumber(field);
      return button(`${move.label} ${number(each)}`, () => pickNumber(each), {
        ...look,
        class: isUsual && look.class,
      });
    });
    if (buttons && soFar.seat.question) return h("div.row.wrap", buttons);
    return form(
      "row",
      () => pickNumber(numberIn(soFar.dialled(move, field))),
      stepper(soFar, move, field),
      submit(),
    );
  }
  const isList = field.type === "list";
  const words = ticked.map(({ word }) => word);
  const chips = open(field, ticked).map((each) => {
    const place = words.indexOf(each.word) + 1;
    const label = field.is_ordered && place > 0 ? `${number(place)}. ${each.label}` : each.label;
    return chip({ ...each, label }, () => pick(each), { "aria-pressed": isList ? place > 0 : null });
  });
  const isWhole = field.lists?.some((list) => `${list}` === `${words}`) ?? field.sizes.includes(words.length);
  const whole = entered(`[${words.join(", ")}]`, ticked.map(labelOf).join(", "));
  const finish = submit({ disabled: !isWhole, onclick: () => pick(whole) });
  return h("div.chips", !verb && h("b", move.label), chips, isList && finish);
}

/** @param {MoveSoFar} soFar @param {Move} move @param {Field} field @returns {Child} */
function stepper(soFar, move, field) {
  const { least, most, name } = field;
  /** @param {string} text */
  const dial = (text) => soFar.edit({ dialled: { verb: move.verb, text } });
  /** @param {string} sign @param {string} label @param {1 | -1} by */
  const step = (sign, label, by) =>
    button(sign, () => dial(soFar.stepped(move, field, by)), {
      "aria-label": label,
      disabled: least !== null && least === most,
    });
  const typed = input(name, {
    ...NUMERIC,
    placeholder: null,
    value: digits(soFar.dialled(move, field)),
    oninput: (event) => dial(event.currentTarget.value),
  });
  // The jump goes to the end that the stepper does not start at.
  const [far, label] = soFar.usualNumber(field) === most ? [least, t("Min")] : [most, t("Max")];
  const addsAll = move.only_adds && field.is_last && far === most;
  const jump = addsAll
    ? button(t("All {count}", { count: far ?? 0 }), () => soFar.send(move, [`${far}`]))
    : button(label, () => dial(`${far}`), { class: "quiet small" });
  return [
    h("div.stepper", step("−", t("Fewer"), -1), h("label", typed, h("small", name)), step("+", t("More"), 1)),
    far !== null && (addsAll || !fewNumbers(field)) && jump,
  ];
}
