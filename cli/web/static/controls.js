// A player's controls. All of them come from the legal moves, so a packet's new move needs no code here.

import { button, h, iconButton, name, replace, sentence } from "./dom.js";
import { chip, fewNumbers, labelOf, plainChoice, stepper, textField } from "./fields.js";
import { MoveBuilder, offers } from "./move_builder.js";
import { Refusal } from "./server.js";
import { number, percent, t } from "./text.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./types.js").Field} Field */
/** @typedef {import("./move_builder.js").Candidate} Candidate */

const PLACES_LISTED = 8; // A longer list is folded, since the map is the better way to pick.
const DOUBLE_TAP_MILLISECONDS = 250;

export class Controls {
  element = h("div", { class: "controls" });
  /** @type {import("./device.js").Viewpoint | null} */
  #seat = null;
  /** @type {MoveBuilder | null} */
  #builder = null;
  #position = "";
  #hidesSecrets = false;
  #isBusy = false;
  /** @type {Choice[]} The two places of the last contest, so that the player can press on. */
  #front = [];

  /**
   * @param {object} screen
   * @param {() => void} screen.onPicksChanged
   * @param {(work: () => Promise<unknown>) => Promise<void>} screen.attempt Shows a refusal.
   */
  constructor(screen) {
    this.screen = screen;
  }

  /** @param {import("./device.js").Viewpoint | null} seat @param {boolean} hidesSecrets */
  show(seat, hidesSecrets) {
    const state = seat?.state;
    const position = JSON.stringify([state?.you, state?.moves, state?.question?.key, state?.own?.last_entry]);
    const wasHiding = this.#hidesSecrets;
    this.#seat = seat;
    this.#hidesSecrets = hidesSecrets;
    if (position !== this.#position) {
      this.#position = position;
      this.#restart();
      if (state?.moves.length && !state.question) this.screen.attempt(() => this.#returnToTheFront());
    } else if (wasHiding !== hidesSecrets) {
      this.#use(this.#builder);
    }
  }

  /** What the map should mark. */
  get marks() {
    const builder = this.#builder;
    const kind = this.#placeKind;
    const picked = builder?.picks.filter((each) => each.kind === kind).map((each) => each.id) ?? [];
    const choices = builder?.choices(kind).map((each) => each.id) ?? [];
    const ticked = builder?.ticked.filter((each) => each.kind === kind).map((each) => each.id) ?? [];
    return { picked, choices, ticked, odds: builder?.odds ?? {} };
  }

  get #placeKind() {
    return this.#seat?.state.board?.kind ?? null;
  }

  /** Whether a tap on this card, or other thing, would be taken. @param {Choice} choice */
  takes(choice) {
    return this.#builder?.candidates.some((each) => offers(each, choice)) ?? false;
  }

  /**
   * A tap on the map, or with null, beside it.
   * @param {string | null} id
   * @returns {boolean} Whether it was part of a move.
   */
  tapPlace(id) {
    const builder = this.#builder;
    if (!builder || this.#isBusy) return true;
    const next = builder.choices(this.#placeKind).find((each) => each.id === id);
    const more = this.element.querySelectorAll("[data-more]");
    if (next) {
      this.pick(next);
    } else if (builder.picks.length === 1 && builder.picks[0].id === id && more.length === 1) {
      /** @type {HTMLElement} */ (more[0]).click();
    } else if (!builder.isUntouched) {
      const wasFirst = builder.picks[0]?.id === id;
      this.#restart();
      return wasFirst || this.tapPlace(id);
    }
    return Boolean(next) || !builder.isUntouched;
  }

  /** @param {Choice} choice @param {Candidate[]} [candidates] */
  pick(choice, candidates = this.#builder?.candidates.filter((each) => offers(each, choice)) ?? []) {
    const builder = this.#builder;
    if (!builder || this.#isBusy || candidates.length === 0) return;
    const [{ move, field }] = candidates;
    if (field?.type === "list" && choice.kind) {
      builder.toggle(choice);
      builder.candidates = candidates;
      this.#use(builder);
    } else if (candidates.length === 1 && field?.is_last && !this.#needsConfirming(builder, choice)) {
      this.send(builder.line(move, choice.word));
    } else {
      this.screen.attempt(() => this.#extend(builder, choice, candidates));
    }
  }

  /** One tap is enough for an answer, and for the only thing that there is to do on the map. @param {MoveBuilder} builder @param {Choice} choice */
  #needsConfirming(builder, choice) {
    if (!choice.kind) return false; // It came from a form, which has its own button.
    if (choice.kind !== this.#placeKind) return !this.#seat?.state.question;
    return builder.picks.length > 0 || builder.moves.filter((move) => !move.gives_up).length > 1;
  }

  /** @param {MoveBuilder} builder @param {Choice} choice @param {Candidate[]} candidates */
  async #extend(builder, choice, candidates) {
    const next = await builder.withPick(choice, candidates);
    if (this.#builder !== builder) return;
    this.#use(next);
    await next.loadOdds();
    if (next.picks.length === 1 && this.#builder?.odds === next.odds && Object.keys(next.odds).length)
      this.#use(this.#builder);
  }

  /** After a roll, the same two places are picked again. After a capture, the place that was taken is. */
  async #returnToTheFront() {
    const [from, to] = this.#front.splice(0);
    /** @param {Choice | undefined} place */
    const pickIfItFights = async (place) => {
      const builder = this.#builder;
      const candidates = (place && builder?.candidates.filter((each) => offers(each, place))) || [];
      const fights = candidates.some((each) => each.move.has_odds);
      if (builder && place && fights) await this.#extend(builder, place, candidates);
      return fights;
    };
    const state = this.#seat?.state;
    if (to && state?.board?.places[to.id]?.owner === state?.you) await pickIfItFights(to);
    else if (await pickIfItFights(from)) await pickIfItFights(to);
  }

  /** @param {string} line */
  async send(line) {
    const [seat, builder] = [this.#seat, this.#builder];
    if (!seat || !builder || this.#isBusy) return;
    if (builder.picks.length > 1 && builder.picks[1].id in builder.odds)
      this.#front = builder.picks.slice(0, 2);
    this.#setBusy(true);
    const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MILLISECONDS));
    await this.screen.attempt(async () => {
      await post(seat, line);
      if (this.#builder === builder) this.#restart();
    });
    await settled;
    this.#setBusy(false);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.#isBusy = isBusy;
    this.element.setAttribute("aria-busy", `${isBusy}`);
  }

  #restart() {
    const seat = this.#seat;
    this.#use(seat?.state.moves.length ? new MoveBuilder(seat.server, seat.state.moves) : null);
  }

  /** @param {MoveBuilder | null} builder */
  #use(builder) {
    this.#builder = builder;
    replace(this.element, builder && (builder.isUntouched ? this.#verbs(builder) : this.#steps(builder)));
    this.screen.onPicksChanged();
  }

  // Drawing

  /** Before the first tap. An answer shows its field at once. @param {MoveBuilder} builder */
  #verbs(builder) {
    const isQuestion = Boolean(this.#seat?.state.question);
    const usual = builder.candidates.filter((each) => !each.move.gives_up);
    const direct = usual.filter(
      ({ field }) => field && field.type !== "place" && (isQuestion || usual.length === 1),
    );
    const onTheMap = usual.filter(({ field }) => field?.type === "place");
    const isOnlyOnTheMap = onTheMap.length === 1;
    const buttons = usual
      .filter((each) => !direct.includes(each) && !(isOnlyOnTheMap && each === onTheMap[0]))
      .map(({ move, field }) => {
        const tap = () => (field ? this.#use(builder.withVerb(move)) : this.send(move.verb));
        const look = move.is_default || (!field && !isQuestion && onTheMap.length !== 1) ? "primary" : "";
        return button(move.label, tap, {
          class: look,
          title: move.sentence,
          "data-key": move.verb,
          "data-verb": move.verb,
        });
      });
    const wordless = isQuestion ? [] : usual.filter(({ field }) => !field);
    return [
      isOnlyOnTheMap && h("p", {}, sentence(onTheMap[0].move.sentence)),
      onTheMap.length > 0 && this.#places(builder, t("Tap the map, or pick from a list")),
      direct.map((each) => this.#candidate(builder, each)),
      h("div", { class: "row wrap" }, buttons),
      wordless.map(
        ({ move }) =>
          move.sentence && h("p", { class: "hint" }, h("b", {}, move.label), " ", sentence(move.sentence)),
      ),
    ];
  }

  /** After it: what has been picked, and what may follow. @param {MoveBuilder} builder */
  #steps(builder) {
    const target = builder.picks[1]?.id;
    const picked = builder.picks.map((each) => h("li", {}, name(labelOf(each))));
    const onTheMap = builder.candidates.filter(({ field }) => field?.type === "place");
    return [
      h(
        "div",
        { class: "picks" },
        h("ol", {}, builder.hasVerb && h("li", {}, builder.candidates[0].move.label), picked),
        target in builder.odds &&
          h("span", { class: "odds" }, t("{chance} to win", { chance: percent(builder.odds[target]) })),
        iconButton("close", t("Cancel"), () => this.#restart()),
      ),
      builder.hasVerb &&
        onTheMap.length > 0 &&
        h("p", { class: "hint" }, sentence(onTheMap[0].move.sentence)),
      onTheMap.length > 0 && this.#places(builder, t("Tap the map, or pick from a list")),
      builder.candidates
        .filter((each) => !onTheMap.includes(each))
        .map((each) => this.#candidate(builder, each)),
    ];
  }

  /** @param {MoveBuilder} builder @param {string} summary */
  #places(builder, summary) {
    const places = builder.choices(this.#placeKind);
    const chips = places.map((place) => {
      const facts =
        builder.picks.length === 1 && place.id in builder.odds ? [percent(builder.odds[place.id])] : [];
      return chip({ ...place, facts }, () => this.pick(place), { class: facts.length ? "chip foe" : "chip" });
    });
    const list = h("div", { class: "chips" }, chips);
    return builder.picks.length > 0 && places.length <= PLACES_LISTED
      ? list
      : h("details", {}, h("summary", {}, summary), list);
  }

  /** @param {MoveBuilder} builder @param {Candidate} candidate */
  #candidate(builder, candidate) {
    const { move, field } = candidate;
    const attributes = { class: "primary", "data-key": move.verb, "data-verb": move.verb };
    const control = field
      ? this.#field(
          builder,
          candidate,
          field,
          h("button", attributes, field.is_last ? move.label : t("Next")),
        )
      : h(
          "div",
          { class: "row" },
          button(move.label, () => this.send(builder.line(move)), attributes),
        );
    return h(
      "div",
      { class: "candidate" },
      control,
      move.sentence && h("p", { class: "hint" }, sentence(move.sentence)),
    );
  }

  /** @param {MoveBuilder} builder @param {Candidate} candidate @param {Field} field @param {HTMLButtonElement} submit */
  #field(builder, candidate, field, submit) {
    /** @param {Choice} choice */
    const pick = (choice) => this.pick(choice, [candidate]);
    const isAnswer = Boolean(this.#seat?.state.question);
    if (field.type === "text") return textField(field, submit, pick);
    if (field.type === "number") {
      const few = isAnswer && fewNumbers(field);
      // Of what is already picked, a player mostly wants all. Of a bare number, such as a bid, they do not.
      const start = field.default ?? (isAnswer || builder.picks.length > 0 ? field.most : field.least) ?? 0;
      if (!few) return stepper(field, start, submit, pick);
      const buttons = few.map((each) =>
        button(`${candidate.move.label} ${number(each)}`, () => pick(plainChoice(`${each}`, number(each))), {
          class: each === start ? "primary" : "",
          "data-verb": candidate.move.verb,
        }),
      );
      return h("div", { class: "row wrap" }, buttons);
    }
    const choices = field.choices ?? [];
    const secrets = this.#seat?.state.own?.secrets.flatMap((each) => each.items) ?? [];
    if (this.#hidesSecrets && secrets.some((each) => offers(candidate, each))) {
      return h("p", {}, t("Show your secrets to choose."));
    }
    const isList = field.type === "list";
    const chips = choices.map((each) =>
      chip(
        each,
        () => pick(each),
        isList ? { "aria-pressed": builder.ticked.some(({ word }) => word === each.word) } : {},
      ),
    );
    if (isList) {
      const word = `[${builder.ticked.map((each) => each.word).join(", ")}]`;
      submit.disabled = !field.sizes?.includes(builder.ticked.length);
      submit.addEventListener("click", () => pick(plainChoice(word, builder.ticked.map(labelOf).join(", "))));
    }
    return h(
      "div",
      { class: "chips" },
      !builder.hasVerb && h("b", {}, candidate.move.label),
      chips,
      isList && submit,
    );
  }
}

/**
 * When several players are asked together, another's answer may get there first. Then this one is sent again.
 * @param {import("./device.js").Viewpoint} seat
 * @param {string} line
 */
async function post({ server, state }, line) {
  for (let { revision } = state; ; ) {
    try {
      return await server.post("move", { line, revision });
    } catch (refusal) {
      if (!(refusal instanceof Refusal && refusal.status === 409 && state.question)) throw refusal;
      const now = await server.get("state");
      if (now.question?.key !== state.question.key || now.moves.length === 0) throw refusal;
      revision = now.revision;
    }
  }
}
