// Draws a move as far as it is put together, and the controls for what may come next.

import { button, h, iconButton, name, sentence } from "./dom.js";
import { chip, fewNumbers, labelOf, plainChoice, stepper, textField } from "./fields.js";
import { offers } from "./move_builder.js";
import { number, percent, t } from "./text.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./types.js").Field} Field */
/** @typedef {import("./types.js").Move} Move */
/** @typedef {import("./move_builder.js").Candidate} Candidate */

const PLACES_LISTED = 8; // A longer list is folded, since the map is the better way to pick.

/** @param {Move} move */
function explanation(move) {
  return move.sentence && h("p", { class: "hint" }, sentence(move.sentence));
}

/** @param {Move} move @param {boolean} isPrimary */
function verbAttributes(move, isPrimary) {
  return { class: isPrimary && "primary", "data-key": move.verb, "data-verb": move.verb };
}

export class MoveForms {
  /**
   * @param {import("./controls.js").Controls} controls
   * @param {import("./move_builder.js").MoveBuilder} builder
   * @param {import("./types.js").State} state
   */
  constructor(controls, builder, state) {
    this.controls = controls;
    this.builder = builder;
    this.state = state;
  }

  draw() {
    return this.builder.isUntouched ? this.#beforeTheFirstTap() : this.#afterIt();
  }

  #beforeTheFirstTap() {
    const usual = this.builder.candidates.filter(({ move }) => !move.gives_up);
    const onTheMap = usual.filter(({ field }) => field?.type === "place");
    const others = usual.filter(({ field }) => field && field.type !== "place");
    // An answer shows its field at once, and so does a move that has no rival.
    const unfolded = this.state.question || usual.length === 1 ? others : [];
    const folded = [...(onTheMap.length > 1 ? onTheMap : []), ...others].filter(
      (each) => !unfolded.includes(each),
    );
    const verbs = folded.map(({ move }) =>
      button(move.label, () => this.controls.chooseVerb(move), {
        ...verbAttributes(move, false),
        title: move.sentence,
      }),
    );
    // A reward is chosen once in a game, so each is explained.
    if (this.state.is_decided && folded.length === onTheMap.length + others.length) {
      const rows = verbs.map((verb, at) =>
        h("div", { class: "row whole" }, verb, explanation(folded[at].move)),
      );
      return [rows, this.#wholeMoves()];
    }
    return [
      onTheMap.length === 1 && h("p", {}, sentence(onTheMap[0].move.sentence)),
      onTheMap.length > 0 && this.#places(),
      unfolded.map((each) => this.#candidate(each)),
      h("div", { class: "row wrap" }, verbs),
      this.#wholeMoves(),
    ];
  }

  #afterIt() {
    const { picks, odds, hasVerb, candidates } = this.builder;
    const onTheMap = candidates.filter(({ field }) => field?.type === "place");
    const picked = [...(hasVerb ? [candidates[0].move.label] : []), ...picks.map(labelOf)];
    const chance = picks.length > 1 ? odds[picks[1].id] : undefined;
    return [
      h(
        "div",
        { class: "picks" },
        h(
          "ol",
          {},
          picked.map((label) => h("li", {}, name(label))),
        ),
        chance !== undefined &&
          h("span", { class: "odds" }, t("{chance} if fought to the end", { chance: percent(chance) })),
        iconButton("close", t("Cancel"), () => this.controls.restart()),
      ),
      hasVerb && onTheMap.length > 0 && explanation(onTheMap[0].move),
      onTheMap.length > 0 && this.#places(),
      candidates.filter((each) => !onTheMap.includes(each)).map((each) => this.#candidate(each)),
      !hasVerb && onTheMap.length === candidates.length && this.#wholeMoves(),
    ];
  }

  /** The moves that take no argument, each beside its sentence. */
  #wholeMoves() {
    const moves = this.builder.moves.filter((move) => !move.field && !move.gives_up);
    return moves.map((move) =>
      h(
        "div",
        { class: "row whole" },
        button(
          move.label,
          () => this.controls.send(move.verb),
          verbAttributes(move, move.is_default || (moves.length === 1 && !this.state.is_decided)),
        ),
        explanation(move),
      ),
    );
  }

  /** The places that the map offers too. The best odds come first. */
  #places() {
    const { picks, odds } = this.builder;
    const places = this.builder.choices(this.state.board?.kind ?? null);
    const chances = picks.length === 1 ? odds : {};
    places.sort((a, b) => (chances[b.id] ?? -1) - (chances[a.id] ?? -1) || a.label.localeCompare(b.label));
    const chips = places.map((place) => {
      const facts = Object.hasOwn(chances, place.id) ? [percent(chances[place.id])] : [];
      return chip({ ...place, facts }, () => this.controls.pick(place), {
        class: facts.length ? "chip foe" : "chip",
      });
    });
    const list = h("div", { class: "chips" }, chips);
    if (picks.length > 0 && places.length <= PLACES_LISTED) return list;
    return h(
      "details",
      {},
      h("summary", { "data-key": "places" }, t("Tap the map, or pick from a list")),
      list,
    );
  }

  /** @param {Candidate} candidate */
  #candidate(candidate) {
    const { move, field } = candidate;
    const attributes = verbAttributes(move, true);
    const send = () => this.controls.send(this.builder.line(move));
    const control = field
      ? this.#field(candidate, field, h("button", attributes, field.is_last ? move.label : t("Next")))
      : h("div", { class: "row" }, button(move.label, send, { ...attributes, "data-again": true }));
    return h("div", { class: "candidate" }, control, explanation(move));
  }

  /** @param {Candidate} candidate @param {Field} field @param {HTMLButtonElement} submit */
  #field(candidate, field, submit) {
    /** @param {Choice} choice */
    const pick = (choice) => this.controls.pick(choice, [candidate]);
    if (field.type === "text") return textField(field, submit, pick);
    if (field.type === "number") return this.#number(candidate.move, field, submit, pick);

    const secrets = this.state.own?.secrets.flatMap((each) => each.items) ?? [];
    if (this.controls.hidesSecrets && secrets.some((each) => offers(candidate, each))) {
      return h("p", {}, t("Show your secrets to choose."));
    }
    const { ticked, hasVerb } = this.builder;
    const isList = field.type === "list";
    const chips = (field.choices ?? []).map((each) =>
      chip(each, () => pick(each), {
        "aria-pressed": isList ? ticked.some(({ word }) => word === each.word) : null,
      }),
    );
    if (isList) {
      const list = plainChoice(
        `[${ticked.map((each) => each.word).join(", ")}]`,
        ticked.map(labelOf).join(", "),
      );
      submit.disabled = !field.sizes?.includes(ticked.length);
      submit.addEventListener("click", () => pick(list));
    }
    return h(
      "div",
      { class: "chips" },
      !hasVerb && h("b", {}, candidate.move.label),
      chips,
      isList && submit,
    );
  }

  /** @param {Move} move @param {Field} field @param {HTMLButtonElement} submit @param {(choice: Choice) => unknown} pick */
  #number(move, field, submit, pick) {
    const isAnswer = Boolean(this.state.question);
    // Of what they have picked, players mostly want all. Of a bare number, such as a bid, they do not.
    const start =
      field.default ?? (isAnswer || this.builder.picks.length > 0 ? field.most : field.least) ?? 0;
    const few = isAnswer && fewNumbers(field);
    if (!few) return stepper(field, start, submit, pick);
    const buttons = few.map((each) =>
      button(
        `${move.label} ${number(each)}`,
        () => pick(plainChoice(`${each}`, number(each))),
        verbAttributes(move, each === start),
      ),
    );
    return h("div", { class: "row wrap" }, buttons);
  }
}
