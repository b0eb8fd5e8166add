// The card that says who must do what now, and the cards round it: an undo request, and a player's secrets.

import { button, form, h, icon, input, list } from "./dom.js";
import { chip } from "./fields.js";
import { guideItem, isAbout, itemsOf, itemsWhere, term } from "./guide.js";
import { choose, local } from "./local.js";
import { offers, play } from "./move.js";
import { controls } from "./move_forms.js";
import { newsList, note, prompt } from "./news.js";
import { factList, nameOf } from "./players.js";
import { awaited, receive } from "./scene.js";
import { attempt, fetched, insist, send } from "./server.js";
import { listing, NUMERIC, number, numberIn, t } from "./text.js";

/** @import { MoveSoFar } from "./move.js" @import { Scene, View } from "./scene.js" */

/** @param {State} state @param {string[]} ids */
const names = (state, ids) => listing(ids.map((id) => nameOf(state, id)));

/** @param {string | null} [player] Whose secrets a shared screen shows. */
function reveal(player) {
  choose({ revealedFor: player, note: null });
  receive();
}

/** @param {Scene} scene */
function headline({ state, seat, isShared }) {
  if (state.stage !== "playing")
    return state.game ? t("Game {number} is over.", { number: state.game }) : t("The table is being set.");
  if (seat?.moves.length && isShared) return t("{player}, your move", { player: nameOf(state, seat.you) });
  if (seat?.moves.length) return state.question ? t("Your answer") : t("Your turn");
  const players = names(state, awaited(state));
  if (players && !state.question) return t("{player} is playing", { player: players });
  return t("Waiting for {players}", { players: players || "…" });
}

/** @param {Scene} scene @param {MoveSoFar | null} soFar @param {string} [victory] Who has won this game. */
export function turnCard(scene, soFar, victory) {
  const { own, state, seat, hidesSecrets } = scene;
  const mover = state.players.find(({ id }) => id === (soFar ? seat?.you : state.mover));
  const hidden = (soFar && hidesSecrets && seat?.own?.private_moves) || [];
  const usual = soFar?.moves.find((move) => move.is_default);
  const seconds = usual && seat?.question?.countdown;
  const heading = h(
    "h2",
    {
      key: headline(scene),
      onappear: (event) => soFar && event.currentTarget.closest(".panel")?.scroll(0, 0),
    },
    headline(scene),
  );
  return h(
    "section.card.turn",
    { class: soFar && "own", "--owner": mover?.style.colour ?? "transparent" },
    h(
      "div",
      { "aria-live": "polite" },
      soFar && victory && h("p.victory", icon("score"), victory),
      h("div.headline", heading, state.phase && !state.question && h("span.phase", state.phase)),
      soFar && !state.question && !state.is_decided && factList(state.facts[seat?.you ?? ""] ?? []),
      state.question?.prompt && prompt(state.question),
      state.stage !== "playing" && own.role !== "host" && h("p", t("The host will begin the next game.")),
    ),
    !!seconds &&
      h(
        "p.countdown.hint",
        { key: seat.question?.key, "--seconds": `${seconds}s` },
        t("{answer} again in a moment. Tap here to wait.", { answer: usual.label }),
      ),
    soFar && controls(soFar),
    soFar && state.game === 1 && state.round === 1 && !state.question && firstTurn(soFar),
    hidden.length > 0 &&
      button(
        t("Show your secrets to choose: {moves}.", { moves: listing(hidden) }),
        () => reveal(seat?.you),
        { class: "small" },
      ),
    !local.tab && note(),
    seat && local.hintAt === seat.revision && hint(seat, hidesSecrets),
    usual && !usual.field && declineForAll(scene, usual),
    seat?.you &&
      own.bots.includes(seat.you) &&
      h("p", t("A bot plays for you. Take your seat back under Options.")),
    own.is_paused && [
      h("p", t("The game has stopped, and waits for the host.")),
      h("ol.news", newsList(own.news.filter((item) => item.kind === "problems").slice(-1), own)),
    ],
    own.dice && realDice(own, own.dice),
    h("div.row.wrap.shortcuts", shortcuts(scene, soFar)),
  );
}

/** In a campaign's first round, the guide stands beside the moves. @param {MoveSoFar} soFar */
function firstTurn({ candidates }) {
  const items = itemsWhere((item) => candidates.some(({ move }) => isAbout(item, move.verb)));
  return list("ul.hint", items.map(guideItem));
}

/** @param {Scene} scene @param {MoveSoFar | null} soFar */
function shortcuts({ own, seat }, soFar) {
  /** @param {string} label @param {() => unknown} click */
  const shortcut = (label, click) => button(label, click, { class: "quiet small" });
  const always = soFar && standingAnswer(soFar);
  const isSetup = seat?.own && own.stage === "playing" && own.round === null;
  return [
    isSetup && seat.own?.is_on_auto && shortcut(t("Let me set up"), () => send(seat, "stop-auto", {})),
    always && shortcut(always.label, () => send(soFar.seat, "always", { line: always.line })),
    isSetup &&
      !seat.own?.is_on_auto &&
      !own.question &&
      shortcut(t("Set up for me"), () => send(seat, "auto", {})),
    own.bot_is_playing && own.role !== "watch" && shortcut(t("Skip ahead"), () => send(own, "skip", {})),
    soFar && !own.question && shortcut(t("Hint"), () => choose({ hintAt: soFar.seat.revision })),
    own.is_paused && own.role === "host" && button(t("Go on"), () => send(own, "resume-bots", {})),
  ];
}

/**
 * The number that is dialled, or else the usual answer. None, once another has been begun.
 * @param {MoveSoFar} soFar
 */
function standingAnswer({ seat, draft, moves, isUntouched }) {
  const usual = moves.find((move) => move.is_default) ?? (moves.length === 1 ? moves[0] : undefined);
  const move = draft.dialled ? moves.find(({ verb }) => verb === draft.dialled?.verb) : usual;
  if (!seat.question || !move || !isUntouched) return null;
  const { verb, label, field } = move;
  if (move.is_default && !draft.dialled)
    return { line: verb, label: t("Always {answer}", { answer: label }) };
  if (field?.type !== "number" || !field.is_last) return null;
  if (!draft.dialled)
    return { line: `${verb} max`, label: t("Always {answer} with the most", { answer: label }) };
  const value = numberIn(draft.dialled.text || NaN);
  const isAllowed =
    field.only?.includes(value) ?? (value >= (field.least ?? value) && value <= (field.most ?? value));
  const answer = `${label} ${number(value)}`;
  return isAllowed ? { line: `${verb} ${value}`, label: t("Always {answer}", { answer }) } : null;
}

/** @param {View} seat @param {boolean} hidesSecrets A hint may name what the player holds. */
function hint(seat, hidesSecrets) {
  if (hidesSecrets) return h("p.note", t("Show your secrets to see the hint."));
  const { value, refusal } = fetched(seat.link, "hint", seat.revision);
  if (!value) return refusal && h("p.note", refusal.message);
  return h(
    "p.note",
    t("A bot would choose {move}.", { move: value.text }),
    " ",
    button(t("Do that"), () => play(seat, value.line), { class: "small" }),
  );
}

/** @param {Scene} scene @param {Move} usual */
function declineForAll({ own, here }, usual) {
  const players = here.map(({ id }) => id).filter((id) => own.question?.players.includes(id));
  const decline = () => attempt(() => insist(own, "decline", { players }, (state) => state.question?.key));
  return (
    players.length > 1 &&
    h("div.row", button(t("{answer}, for everyone here", { answer: usual.label }), decline))
  );
}

/** @param {View} own @param {Dice} dice */
function realDice(own, { sides, mistake }) {
  if (own.role === "watch") return h("p", t("The dice are being rolled."));
  // The key gives each roll empty fields.
  const fields = sides.map((most, index) =>
    input(t("Die {number}", { number: index + 1 }), {
      ...NUMERIC,
      key: `${own.revision} ${index}`,
      name: "die",
      placeholder: `${number(1)}–${number(most)}`,
    }),
  );
  const rollForMe = button(t("Roll for me"), () => send(own, "roll", { results: null }));
  return form(
    "request",
    (typed) => send(own, "roll", { results: typed.getAll("die").map(numberIn) }),
    h("p", mistake ?? t("Roll the dice, and type what they show.")),
    h("div.row", fields),
    h("div.row", h("button.primary", t("Done")), rollForMe),
  );
}

/** @param {View} own @param {UndoRequest} request */
export function undoRequest(own, { id, player, text, others, saw_chance, waiting_for }) {
  /** @param {string} label @param {boolean} agrees */
  const reply = (label, agrees) => button(label, () => send(own, "answer-undo", { id, agrees }));
  const asking = { player: nameOf(own, player), move: text };
  return h(
    "div.request",
    { role: "alert", key: id, onappear: (event) => event.currentTarget.scrollIntoView({ block: "nearest" }) },
    h("p", t("{player} asks to go back to before {move}.", asking)),
    others.length > 0 &&
      h("p", t("That also takes back the moves of {players}.", { players: listing(others) })),
    saw_chance && h("p", t("Dice or cards have been seen since.")),
    own.role === "host" || waiting_for.includes(own.you ?? "")
      ? h("div.row", reply(t("Agree"), true), reply(t("Refuse"), false))
      : h("p.hint", t("Waiting for {players}", { players: names(own, waiting_for) })),
    player === own.you && reply(t("Withdraw"), false),
  );
}

/** @param {Scene} scene @param {MoveSoFar | null} soFar */
export function secrets({ seat, state, isShared, hidesSecrets }, soFar) {
  const toggle = () => reveal(hidesSecrets ? seat?.you : null);
  const player = nameOf(state, seat?.you ?? null);
  const label = hidesSecrets ? t("Show what only {player} may see", { player }) : t("Hide my secrets");
  /** @param {Choice} item */
  const card = (item) =>
    chip(item, !!soFar?.candidates.some(({ field }) => offers(field, item)) && (() => soFar?.pick(item)));
  const held = (state.own?.secrets ?? []).map(({ holder, name, about, items }) => {
    const label = holder ? t("{holder}: {secret}", { holder, secret: name }) : name;
    /** @param {Item} item */
    const explains = (item) => isAbout(item, about);
    const worth = itemsOf("scoring").find(explains);
    const heading = h("h3", term([label, worth && [" ", icon("score"), worth.text]], "", explains));
    return items.length > 0 && h("div.secret", heading, h("div.chips", items.map(card)));
  });
  const look = { class: "small", key: "reveal", "aria-expanded": !hidesSecrets };
  return h(
    "section.secrets",
    { "aria-label": t("Your secrets") },
    seat && isShared && button(label, toggle, look),
    held,
  );
}
