// Puts a move together from taps. It knows no rule: the server says what may come next.
// A tap on the map names no verb, so every move that fits the taps so far stays a candidate.

import { choose, local } from "./local.js";
import { attempt, fetched, insist, post } from "./server.js";
import { numberIn } from "./text.js";

/**
 * @import { Scene, View } from "./scene.js"
 * @typedef {{move: Move, field: Field | null}} Candidate With no `field`, the move is whole.
 * @typedef {object} Draft
 * @property {string} position It holds only while the player has the same moves.
 * @property {string | null} verb
 * @property {Choice[]} picks
 * @property {Choice[]} ticked The items of a list that is not finished.
 * @property {{verb: string, text: string, isByTaps?: boolean} | null} dialled The last number changed.
 */

const FEW_PLACES = 12; // On a map with more, a finger can miss.
const BLANK = { verb: null, picks: [], ticked: [], dialled: null };

/** @param {Field | null} field @param {{kind: string | null, id: string}} wanted */
export const offers = (field, { kind, id }) =>
  field?.choices.find((each) => each.kind === kind && each.id === id);

/** A number, a text or a list, which comes from a form. @type {(word: string, label: string) => Choice} */
export const entered = (word, label) => ({ word, kind: "", id: word, label, facts: [] });

/** It is worked out anew from the state and the draft. Its methods change only the draft. */
export class MoveSoFar {
  /** @type {Choice[]} Those of the draft that are known to lead somewhere. */
  picks = [];
  isLoading = false;

  /** @param {View} seat @param {boolean} hidesSecrets */
  constructor(seat, hidesSecrets) {
    this.seat = seat;
    this.hidesSecrets = hidesSecrets;
    this.moves = seat.moves.filter((move) => !move.gives_up && !(hidesSecrets && move.is_private));
    const position = JSON.stringify([seat.you, this.moves, seat.question?.key, seat.own?.last_entry]);
    /** @type {Draft} */
    this.draft =
      local.draft?.position === position ? local.draft : { ...BLANK, position, picks: this.#resumed() };
    const named = this.moves.filter(({ verb }) => verb === (this.draft.verb ?? verb));
    /** @type {Candidate[]} */
    this.candidates = named.map((move) => ({ move, field: move.field }));
    for (const pick of this.draft.picks) {
      const words = [...this.picks, pick].map(({ word }) => ["word", word]);
      const takers = this.candidates.filter(({ field }) =>
        pick.kind ? field?.type !== "list" && offers(field, pick) : field,
      );
      const next = takers.map(({ move, field }) => {
        const query = [["verb", move.verb], ...words];
        const reply = field?.is_last ? { value: null } : fetched(seat.link, "field", seat.revision, query);
        return {
          move,
          field: reply.value ?? null,
          isKnown: reply.value !== undefined,
          refusal: reply.refusal,
        };
      });
      const going = next.filter(({ refusal }) => !refusal);
      this.refusal = going.length === 0 ? next[0]?.refusal : undefined;
      this.isLoading = going.some(({ isKnown }) => !isKnown);
      if (this.isLoading || going.length === 0) break;
      this.picks.push(pick);
      this.candidates = going;
    }
    const [origin] = this.picks;
    const fights = origin && this.moves.some((move) => move.has_odds && offers(move.field, origin));
    /** @type {Record<string, number>} The chance against each target of the first pick. */
    this.odds = (fights && fetched(seat.link, "odds", seat.revision, [["from", origin.id]]).value) || {};
  }

  /** After a roll, the same two places are picked again. After a capture, the place that was taken is. */
  #resumed() {
    const { you, question, board } = this.seat;
    if (question || local.resume?.you !== you) return [];
    const { verb, places, isOrigin } = local.resume;
    const picks = places[1] && board?.places[places[1].id]?.owner === you ? places.slice(1) : places;
    const again = this.moves.filter((move) => (isOrigin ? move.has_odds : move.verb === verb));
    return again.some((move) => offers(move.field, picks[0])) ? picks : [];
  }

  /** The kind of what has this id on the map. @param {string} id */
  #kindOf(id) {
    const { board } = this.seat;
    return board && (Object.hasOwn(board.links, id) ? board.links[id] : board.kind);
  }

  /** @param {Choice} choice */
  isOnTheMap({ kind, id }) {
    return this.#kindOf(id) === kind;
  }

  get isUntouched() {
    return !this.draft.verb && this.picks.length === 0;
  }

  /** The places that can come next, each once. */
  get places() {
    const all = this.candidates.flatMap(({ field }) => (field ? open(field, this.draft.ticked) : []));
    return [...new Map(all.filter((each) => this.isOnTheMap(each)).map((each) => [each.id, each])).values()];
  }

  /**
   * Of what they have picked, players mostly want all. Of a bare number, such as a bid, they do not.
   * @param {Field} field
   */
  usualNumber(field) {
    return field.default ?? (this.seat.question || this.picks.length > 0 ? field.most : field.least) ?? 0;
  }

  /** What the stepper of a move shows. @param {Move} move @param {Field} field */
  dialled({ verb }, field) {
    return this.draft.dialled?.verb === verb ? this.draft.dialled.text : `${this.usualNumber(field)}`;
  }

  /**
   * The next number that is allowed, up or down.
   * @param {Move} move @param {Field} field @param {1 | -1} step
   */
  stepped(move, field, step) {
    const now = numberIn(this.dialled(move, field)) || 0;
    const beyond = field.only?.filter((each) => (each - now) * step > 0);
    const next = beyond ? (beyond.at(step > 0 ? 0 : -1) ?? now) : now + step;
    return `${Math.min(Math.max(next, field.least ?? -Infinity), field.most ?? Infinity)}`;
  }

  /** @param {Partial<Draft>} changes */
  edit(changes) {
    choose({ draft: { ...this.draft, picks: this.picks, ...changes }, note: null });
  }

  /** @param {Choice[]} [picks] */
  restart(picks = []) {
    this.edit({ ...BLANK, picks });
  }

  /**
   * A pick only selects, unless there is nothing else that it could mean.
   * @param {Choice} choice @param {Candidate} [chosen]
   */
  pick(choice, chosen) {
    const { move, field } = chosen ?? this.candidates.filter((each) => offers(each.field, choice))[0];
    const { ticked } = this.draft;
    const isCrowded = Object.keys(this.seat.board?.places ?? {}).length > FEW_PLACES;
    const isSafe =
      move.only_adds && this.moves.length === 1 && this.picks.length === 0 && this.isOnTheMap(choice);
    if (field?.type === "list" && choice.kind) {
      // In a list with an order, what was ticked later goes too.
      const at = ticked.findIndex(({ word }) => word === choice.word);
      const others = field.is_ordered ? ticked.slice(0, at) : ticked.toSpliced(at, 1);
      this.edit({ verb: move.verb, ticked: at < 0 ? [...ticked, choice] : others });
    } else if (
      field?.is_last &&
      (!choice.kind || (isSafe && !(isCrowded && matchMedia("(pointer: coarse)").matches)))
    ) {
      this.send(move, [choice.word]);
    } else {
      this.edit({ ...BLANK, verb: chosen ? move.verb : this.draft.verb, picks: [...this.picks, choice] });
    }
  }

  /** Says whether a tap on the map was part of a move. @param {string | null} id Null for the sea. */
  tap(id) {
    if (local.isSending || this.isLoading) return true;
    const tapped = { kind: this.#kindOf(id ?? ""), id: id ?? "" };
    const next = this.places.find((place) => place.id === id);
    const isAgain = this.picks[0]?.id === id;
    // Only a move that does nothing but add pieces is ever counted up, or made, by taps.
    const adding = this.picks.length === 1 ? this.candidates.filter(({ move }) => move.only_adds) : [];
    const { move, field } = (adding.length === 1 && adding[0]) || {};
    const elsewhere = move && this.draft.dialled?.isByTaps && offers(move.field, tapped);
    if (next) this.pick(next);
    else if (isAgain && move && field?.type === "number" && field.is_last)
      this.edit({ dialled: { verb: move.verb, text: this.stepped(move, field, 1), isByTaps: true } });
    else if (isAgain && move && !field && this.moves.length === 1) this.send(move);
    else if (elsewhere && field) this.send(move, [this.dialled(move, field)], [elsewhere]);
    else {
      const starts = this.moves.flatMap(
        ({ field }) => (field?.type === "place" && offers(field, tapped)) || [],
      );
      this.restart(isAgain ? [] : starts.slice(0, 1));
      return isAgain || starts.length > 0;
    }
    return true;
  }

  /**
   * @param {Move} move
   * @param {string[]} [rest] The words after the picks. @param {Choice[]} [places] To pick next.
   */
  send(
    { verb, only_adds },
    rest = [],
    places = Object.hasOwn(this.odds, this.picks[1]?.id) ? this.picks.slice(0, 2) : [],
  ) {
    const { you, question } = this.seat;
    if (local.isSending) return;
    this.edit({});
    const isOrigin = only_adds && places.length === 0; // A contest most often starts where pieces were added.
    const next = isOrigin ? this.picks.slice(0, 1) : places;
    if (!question) choose({ resume: next.length > 0 ? { you, verb, places: next, isOrigin } : null });
    play(this.seat, this.line({ verb }, rest));
  }

  /** @param {{verb: string}} move @param {string[]} rest */
  line({ verb }, rest) {
    return `${verb} ${[...this.picks.map(({ word }) => word), ...rest].join(", ")}`.trim();
  }
}

/**
 * When several are asked together, another's answer may get there first.
 * @param {View} seat @param {string} line
 */
export function play(seat, line) {
  return attempt(async () => {
    // In a set-up, others may be moving at the same time.
    /** @param {State} state */
    const stand = (state) =>
      state.round ? state.revision : [state.game, state.phase, state.own?.last_entry];
    await insist(seat, "move", { line }, (state) => state.question?.key ?? stand(state));
    choose({ draft: null, missedUpTo: null });
  });
}

/**
 * A touch stops the countdown to a default. If that is too late, the next state says so.
 * @param {Scene} scene
 */
export function hold({ seat }) {
  if (seat?.question?.countdown) post(seat, "hold", {}).catch(() => {});
}

/**
 * A field's choices. If its lists are known: those ticked, and those that can come next.
 * @param {Field} field @param {Choice[]} ticked
 */
export function open({ choices, lists }, ticked) {
  if (!lists) return choices;
  const going = lists.filter((list) => ticked.every(({ word }, index) => list[index] === word));
  const next = new Set(going.map((list) => list[ticked.length]));
  return [...ticked, ...choices.filter(({ word }) => next.has(word))];
}
