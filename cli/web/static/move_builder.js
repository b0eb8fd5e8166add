// Puts a move together from taps. It knows no rule: the server says what may come next.
//
// A tap on the map names no verb, so every move that fits the taps so far stays a candidate.

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./types.js").Field} Field */
/** @typedef {import("./types.js").Move} Move */
/** @typedef {{move: Move, field: Field | null}} Candidate With no `field`, the move is whole. */

/** @param {Candidate} candidate @param {{kind: string, id: string}} wanted */
export function offers(candidate, wanted) {
  return (
    candidate.field?.choices?.some((each) => each.kind === wanted.kind && each.id === wanted.id) ?? false
  );
}

export class MoveBuilder {
  /** @type {Choice[]} */
  picks = [];
  /** @type {Choice[]} The items of a list that is not finished. */
  ticked = [];
  /** @type {Record<string, number>} */
  odds = {};
  /** Whether the player has named the verb. */
  hasVerb = false;

  /** @param {import("./server.js").Server} server @param {Move[]} moves */
  constructor(server, moves) {
    this.server = server;
    this.moves = moves;
    /** @type {Candidate[]} */
    this.candidates = moves.map((move) => ({ move, field: move.field }));
  }

  get isUntouched() {
    return !this.hasVerb && this.picks.length === 0 && this.ticked.length === 0;
  }

  /** @param {Move} move */
  withVerb(move) {
    return Object.assign(new MoveBuilder(this.server, [move]), { moves: this.moves, hasVerb: true });
  }

  /** The choices of one kind that can come next, each once. @param {string | null} kind */
  choices(kind) {
    const all = this.candidates
      .flatMap((each) => each.field?.choices ?? [])
      .filter((each) => each.kind === kind);
    return [...new Map(all.map((each) => [each.id, each])).values()];
  }

  /** @param {Choice} choice @param {Candidate[]} candidates Those that take it. */
  async withPick(choice, candidates) {
    const next = new MoveBuilder(this.server, this.moves);
    next.hasVerb = this.hasVerb;
    next.odds = this.picks.length > 0 ? this.odds : {};
    next.picks = [...this.picks, choice];
    const words = next.picks.map((each) => ["word", each.word]);
    next.candidates = await Promise.all(
      candidates.map(async ({ move, field }) => ({
        move,
        field: field?.is_last ? null : await this.server.get("field", [["verb", move.verb], ...words]),
      })),
    );
    return next;
  }

  /** @param {Choice} choice */
  toggle(choice) {
    const others = this.ticked.filter((each) => each.word !== choice.word);
    this.ticked = others.length < this.ticked.length ? others : [...others, choice];
  }

  /** Fetches the odds against each target of the place that was picked first. */
  async loadOdds() {
    const [origin, ...more] = this.picks;
    const fights = this.moves.some((move) => move.has_odds && offers({ move, field: move.field }, origin));
    if (fights && more.length === 0)
      Object.assign(this.odds, await this.server.get("odds", [["from", origin.id]]));
  }

  /** @param {Move} move @param {string[]} rest */
  line(move, ...rest) {
    return [move.verb, [...this.picks.map((each) => each.word), ...rest].join(", ")].join(" ").trim();
  }
}
