// Draws a move as far as it is put together, and the controls for what may come next.
// All of them come from the legal moves, so a packet's new move needs no code here.

import { button, h, iconButton, list, sentence } from "./dom.js";
import { chip, control, labelOf } from "./fields.js";
import { local } from "./local.js";
import { play } from "./move.js";
import { fetched } from "./server.js";
import { numberIn, percent, t } from "./text.js";

/** @import { Candidate, MoveSoFar } from "./move.js" */

const CHANGES_TOLD = 4;
const PLACES_LISTED = 8; // A longer list is folded, since the map is the better way to pick.

/**
 * With the `rest` of its words, a move is whole, and the server can tell what it will do.
 * @param {MoveSoFar} soFar @param {Move} move @param {string[] | false} [rest]
 */
function explanation(soFar, move, rest) {
  const { link, revision } = soFar.seat;
  const query = rest && Object.entries({ line: soFar.line(move, rest), public: `${soFar.hidesSecrets}` });
  const changes = (query && fetched(link, "preview", revision, query).value) || [];
  const told = changes
    .slice(0, CHANGES_TOLD)
    .join(" | ")
    .replace(/-(?=\p{N})/gu, "−");
  const preview = told && h("b.preview", told, changes.length > CHANGES_TOLD && " …");
  return (preview || move.sentence) && h("p.hint", preview, preview && h("br"), sentence(move.sentence));
}

/** @param {MoveSoFar} soFar */
export function controls(soFar) {
  const { candidates, isUntouched, seat, draft } = soFar;
  const onTheMap = candidates.filter(({ field }) => field?.type === "place");
  const others = candidates.filter((each) => !onTheMap.includes(each) && (each.field || !isUntouched));
  // An answer shows its field at once, and so does a move that has no rival.
  const unfolded = !isUntouched || seat.question || candidates.length === 1 ? others : [];
  // A reward is chosen once in a game, so each is explained.
  const isReward = isUntouched && seat.is_decided && unfolded.length === 0;
  const named = isUntouched && (onTheMap.length > 1 || isReward || seat.question) ? onTheMap : [];
  const verbs = [...named, ...others.filter((each) => !unfolded.includes(each))].map(({ move }) => {
    const look = { "data-verb": move.verb, title: move.sentence };
    const verb = button(move.label, () => soFar.edit({ verb: move.verb }), look);
    return isReward ? h("div.row.whole", verb, explanation(soFar, move)) : verb;
  });
  const [alone] = onTheMap.length === 1 && !isReward && (isUntouched || draft.verb) ? onTheMap : [];
  return h(
    "div.controls",
    { key: seat.you },
    !isUntouched && picksSoFar(soFar),
    alone && h("p", { class: draft.verb && "hint" }, sentence(alone.move.sentence)),
    onTheMap.length > 0 && !isReward && places(soFar),
    unfolded.map((each) => candidate(soFar, each)),
    isReward ? verbs : h("div.row.wrap", verbs),
    (isUntouched || (!draft.verb && others.length === 0)) && wholeMoves(soFar),
    soFar.refusal?.message && h("p.note.refusal", { role: "alert" }, sentence(soFar.refusal.message)),
  );
}

/** @param {MoveSoFar} soFar */
function picksSoFar(soFar) {
  const { picks, odds, draft, candidates } = soFar;
  const labels = [...(draft.verb ? [candidates[0].move.label] : []), ...picks.map(labelOf)];
  const chance = Object.hasOwn(odds, picks[1]?.id) && percent(odds[picks[1].id]);
  return h(
    "div.picks",
    list(
      "ol",
      labels.map((label) => h("bdi", label)),
    ),
    chance && h("span.odds", t("{chance} if fought to the end", { chance })),
    iconButton("close", t("Cancel"), () => soFar.restart()),
  );
}

/**
 * A move that may cost something is the primary button only if the player has named it.
 * @param {MoveSoFar} soFar @param {Move} move
 */
function lookOf({ draft, moves, seat }, move) {
  const isTheOnlyAnswer = seat.question && moves.length === 1;
  const isPrimary = move.only_adds || move.has_odds || move.is_default || isTheOnlyAnswer || draft.verb;
  return { class: isPrimary ? "primary" : null, "data-verb": move.verb };
}

/** The moves that take no argument, each beside its sentence. @param {MoveSoFar} soFar */
function wholeMoves(soFar) {
  return soFar.moves
    .filter((move) => !move.field)
    .map((move) => {
      const verb = button(move.label, () => play(soFar.seat, move.verb), lookOf(soFar, move));
      return h("div.row.whole", { key: move.verb }, verb, explanation(soFar, move, soFar.isUntouched && []));
    });
}

/** The places that the map offers too. The best odds come first. @param {MoveSoFar} soFar */
function places(soFar) {
  const { picks, odds } = soFar;
  /** @param {Choice} place */
  const chance = ({ id }) => (picks.length === 1 && Object.hasOwn(odds, id) ? odds[id] : -1);
  const chips = soFar.places
    .sort((a, b) => chance(b) - chance(a) || a.label.localeCompare(b.label))
    .map((place) => {
      const facts = chance(place) < 0 ? [] : [percent(chance(place))];
      return chip({ ...place, facts }, () => soFar.pick(place), { class: facts.length > 0 && "foe" });
    });
  if (picks.length > 0 && chips.length <= PLACES_LISTED) return h("div.chips", chips);
  return h("details", h("summary", t("Tap the map, or pick from a list")), h("div.chips", chips));
}

/** @param {MoveSoFar} soFar @param {Candidate} candidate */
function candidate(soFar, { move, field }) {
  // After a roll, the keyboard is back on the button that made it.
  const isResumed = local.resume?.verb === move.verb && local.draft !== soFar.draft;
  // An answer's numbers may be a button each.
  const isDialled = field?.type === "number" && field.is_last && !soFar.seat.question;
  /** @type {import("./patch.js").Attributes} */
  const look = {
    ...lookOf(soFar, move),
    onappear: (event) => isResumed && document.activeElement === document.body && event.currentTarget.focus(),
  };
  return h(
    "div.candidate",
    { key: `${move.verb} ${soFar.picks.length}` },
    field
      ? control(soFar, move, field, look)
      : h(
          "div.row",
          button(move.label, () => soFar.send(move), look),
        ),
    explanation(soFar, move, field ? isDialled && [`${numberIn(soFar.dialled(move, field))}`] : []),
  );
}
