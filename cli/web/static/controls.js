// A player's controls. All of them come from the legal moves, so a packet's new move needs no code here.

import { h, replace } from "./dom.js";
import { MoveBuilder, offers } from "./move_builder.js";
import { MoveForms } from "./move_forms.js";
import { Refusal } from "./server.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./move_builder.js").Candidate} Candidate */

const FEW_PLACES = 12; // On a map with more, a finger can miss.
const DOUBLE_TAP_MILLISECONDS = 250;

export class Controls {
  element = h("div", { class: "controls" });
  /** @type {import("./device.js").Viewpoint | null} */
  #seat = null;
  /** @type {MoveBuilder | null} */
  #builder = null;
  #position = "";
  hidesSecrets = false;
  #waits = 0;
  /** @type {Choice[]} The two places of the last contest, so that the player can press on. */
  #front = [];
  /** @type {MoveBuilder | null} The move whose number has been counted up by taps on the map. */
  #counted = null;
  /** @type {string | null} The place whose tap sent that move. It is picked next. */
  #nextPlace = null;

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
    const wasHiding = this.hidesSecrets;
    this.#seat = seat;
    this.hidesSecrets = hidesSecrets;
    if (position !== this.#position) {
      this.#position = position;
      this.restart();
      const next = this.#nextPlace;
      this.#nextPlace = null;
      if (state?.moves.length && !state.question) {
        // Nobody asked for this pick, so nobody is told if the game has moved on meanwhile.
        (next ? this.#startAgainAt(next) : this.#returnToTheFront()).catch((failure) => {
          if (!(failure instanceof Refusal)) throw failure;
        });
      }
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
    // A second tap on the same place adds one, or confirms.
    const again = this.element.querySelectorAll("[data-again]");
    if (next) {
      this.pick(next);
    } else if (
      builder.picks.length === 1 &&
      builder.picks[0].id === id &&
      again.length === 1 &&
      builder.candidates.length === 1
    ) {
      /** @type {HTMLElement} */ (again[0]).click();
      this.#counted = builder;
    } else if (this.#counted === builder && id !== null && this.#startsTheSameMove(builder, id)) {
      this.#nextPlace = id;
      this.element.querySelector("form")?.requestSubmit();
    } else if (!builder.isUntouched) {
      const wasFirst = builder.picks[0]?.id === id;
      this.restart();
      return wasFirst || this.tapPlace(id);
    }
    return Boolean(next) || !builder.isUntouched;
  }

  /** @param {MoveBuilder} builder @param {string} id */
  #startsTheSameMove({ candidates: [{ move }] }, id) {
    return offers({ move, field: move.field }, { kind: this.#placeKind ?? "", id });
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

  /**
   * One tap is enough for an answer, and for the only thing that there is to do on the map.
   * @param {MoveBuilder} builder
   * @param {Choice} choice
   */
  #needsConfirming(builder, choice) {
    if (!choice.kind) return false; // It came from a form, which has its own button.
    if (choice.kind !== this.#placeKind) return !this.#seat?.state.question;
    const isCrowded = Object.keys(this.#seat?.state.board?.places ?? {}).length > FEW_PLACES;
    if (isCrowded && matchMedia("(pointer: coarse)").matches) return true;
    return builder.picks.length > 0 || builder.moves.filter((move) => !move.gives_up).length > 1;
  }

  /** @param {MoveBuilder} builder @param {Choice} choice @param {Candidate[]} candidates */
  async #extend(builder, choice, candidates) {
    const next = await this.#whileBusy(builder.withPick(choice, candidates));
    if (this.#builder !== builder) return;
    this.#use(next);
    await next.loadOdds();
    const hasOdds = next.picks.length === 1 && Object.keys(next.odds).length > 0;
    if (hasOdds && this.#builder?.odds === next.odds) this.#use(this.#builder);
  }

  /** Starts the move that was just sent again, from another place, if it is still open. @param {string} id */
  async #startAgainAt(id) {
    const [builder, verb] = [this.#builder, this.#counted?.candidates[0].move.verb];
    const place = builder?.choices(this.#placeKind).find((each) => each.id === id);
    const same =
      place && builder?.candidates.filter((each) => each.move.verb === verb && offers(each, place));
    if (builder && place && same?.length) await this.#extend(builder, place, same);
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
    const isContest = builder.picks.length > 1 && Object.hasOwn(builder.odds, builder.picks[1].id);
    if (isContest) this.#front = builder.picks.slice(0, 2);
    const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MILLISECONDS));
    const sent = this.screen.attempt(async () => {
      await postMove(seat, line);
      if (this.#builder === builder) this.restart();
    });
    await this.#whileBusy(Promise.all([sent, settled]));
  }

  get #isBusy() {
    return this.#waits > 0;
  }

  /** No tap is taken until the work is done. @template T @param {Promise<T>} work */
  async #whileBusy(work) {
    this.#waits += 1;
    this.element.setAttribute("aria-busy", "true");
    try {
      return await work;
    } finally {
      this.#waits -= 1;
      this.element.setAttribute("aria-busy", `${this.#isBusy}`);
    }
  }

  /** @param {import("./types.js").Move} move */
  chooseVerb(move) {
    this.#use(this.#builder?.withVerb(move) ?? null);
  }

  restart() {
    const seat = this.#seat;
    this.#use(seat?.state.moves.length ? new MoveBuilder(seat.server, seat.state.moves) : null);
  }

  /** @param {MoveBuilder | null} builder */
  #use(builder) {
    this.#builder = builder;
    replace(this.element, builder && this.#seat && new MoveForms(this, builder, this.#seat.state).draw());
    this.screen.onPicksChanged();
  }
}

/**
 * When several players are asked together, another's answer may get there first. Then this one is sent again.
 * @param {import("./device.js").Viewpoint} seat
 * @param {string} line
 */
export async function postMove({ server, state }, line) {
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
