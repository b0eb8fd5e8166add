// The card that says who must do what now, with all that is not a move: undo, standing answers, real dice.

import { awaited } from "./device.js";
import { button, form, h, icon, sentence } from "./dom.js";
import { newsList } from "./news.js";
import { factList, nameOf, readable } from "./players.js";
import { listing, t } from "./text.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {(route: string, body?: object) => unknown} Post Sends with the revision, and shows a refusal. */

/** @param {State} state @param {State | undefined} seat @param {boolean} isShared */
function headline(state, seat, isShared) {
  if (state.stage !== "playing")
    return state.game ? t("Game {number} is over.", { number: state.game }) : t("The table is being set.");
  if (seat?.moves.length) {
    if (isShared) return t("{player}, your move", { player: nameOf(state, seat.you) });
    return state.question ? t("Your answer") : t("Your turn");
  }
  const names = listing(awaited(state).map((id) => nameOf(state, id)));
  return state.question || !names
    ? t("Waiting for {players}", { players: names || "…" })
    : t("{player} is playing", { player: names });
}

/**
 * @param {State} state
 * @param {State | undefined} seat
 * @param {boolean} isShared
 * @param {string | undefined} victory Who has won this game.
 */
export function turnHeading(state, seat, isShared, victory) {
  const isOwnTurn = Boolean(seat?.you && seat.moves.length && !state.question && !state.is_decided);
  return [
    state.is_decided && victory && h("p", { class: "victory" }, icon("star"), victory),
    h(
      "div",
      { class: "headline" },
      h("h2", {}, headline(state, seat, isShared)),
      state.phase && h("span", { class: "phase" }, state.phase),
    ),
    isOwnTurn && factList(state.facts[seat?.you ?? ""] ?? []),
    state.question?.prompt && h("p", { class: "prompt" }, sentence(state.question.prompt)),
    state.stage !== "playing" &&
      !state.epilogue &&
      state.role !== "host" &&
      h("p", {}, t("The host will begin the next game.")),
  ];
}

/**
 * @param {State} state The page's own.
 * @param {State | undefined} seat
 * @param {import("./table.js").TableScreen} screen
 */
export function turnExtras(state, seat, screen) {
  const { post, postAsSeat } = screen;
  const standing = seat?.question?.standing;
  const always =
    standing &&
    (standing.is_most
      ? t("Always {answer} with the most", { answer: standing.label })
      : t("Always {answer}", { answer: standing.label }));
  const isSetup = state.stage === "playing" && state.round === null;
  const isOnAuto = seat?.own?.is_on_auto;
  const isOwnTurn = Boolean(seat?.moves.length) && seat?.you === state.mover && !state.question;
  /** @param {string} label @param {() => unknown} click */
  const shortcut = (label, click) => button(label, click, { class: "quiet small" });
  const usual = seat?.moves.find((move) => move.is_default && !move.field);
  const isForAll = usual && screen.device.askedHere(state).length > 1;
  const shortcuts = [
    isSetup && isOnAuto && shortcut(t("Let me set up"), () => postAsSeat("stop-auto")),
    standing && always && shortcut(always, () => postAsSeat("always", { line: standing.line })),
    isSetup && seat && !isOnAuto && !state.question && shortcut(t("Set up for me"), () => postAsSeat("auto")),
    state.bot_is_playing && state.role !== "watch" && shortcut(t("Skip ahead"), () => post("skip")),
    isOwnTurn && shortcut(t("Hint"), () => screen.showHint()),
    state.is_paused && state.role === "host" && button(t("Go on"), () => post("resume-bots")),
  ].filter(Boolean);
  return [
    isForAll &&
      h(
        "div",
        { class: "row" },
        button(t("{answer}, for everyone here", { answer: usual.label }), () => screen.declineForAll(false)),
      ),
    state.you &&
      state.bots.includes(state.you) &&
      h("p", {}, t("A bot plays for you. The host can give you your seat back.")),
    state.is_paused && h("p", {}, t("The game has stopped, and waits for the host.")),
    state.is_paused &&
      h(
        "ol",
        { class: "news" },
        newsList(state.news.filter((item) => item.kind === "problems").slice(-1), state),
      ),
    state.dice && realDice(state.dice, state.revision, state.role === "watch" ? null : post),
    shortcuts.length > 0 && h("div", { class: "row wrap shortcuts" }, shortcuts),
  ];
}

/** @param {State} state @param {Post} post */
export function undoRequest(state, post) {
  const { undo, you } = state;
  if (!undo) return null;
  const mayAnswer = state.role === "host" || undo.waiting_for.includes(you ?? "");
  /** @param {string} label @param {boolean} agrees */
  const answer = (label, agrees) =>
    button(label, () => post("answer-undo", { agrees }), { class: agrees && "primary" });
  const asking = { player: nameOf(state, undo.player), move: readable(state, undo.move) };
  return h(
    "div",
    { class: "request", role: "alert" },
    h("p", {}, sentence(t("{player} asks to go back to before `{move}`.", asking))),
    mayAnswer
      ? h("div", { class: "row" }, answer(t("Agree"), true), answer(t("Refuse"), false))
      : h(
          "p",
          { class: "hint" },
          t("Waiting for {players}", { players: listing(undo.waiting_for.map((id) => nameOf(state, id))) }),
        ),
    undo.player === you && answer(t("Withdraw"), false),
  );
}

/** @param {NonNullable<State["dice"]>} dice @param {number} revision @param {Post | null} post */
function realDice({ sides, mistake }, revision, post) {
  if (!post) return h("p", {}, t("The dice are being rolled."));
  const inputs = sides.map((max, index) =>
    h("input", {
      type: "number",
      inputmode: "numeric",
      required: true,
      min: 1,
      max,
      placeholder: `1–${max}`,
      "aria-label": t("Die {number}", { number: index + 1 }),
    }),
  );
  return form(
    () => post("roll", { results: inputs.map((input) => input.valueAsNumber) }),
    { class: "request", "data-revision": revision }, // So that each roll gets empty fields.
    h("p", {}, mistake ?? t("Roll the dice, and type what they show.")),
    h("div", { class: "row" }, inputs),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, t("Done")),
      button(t("Roll for me"), () => post("roll", { results: null })),
    ),
  );
}

// How long a run of rolls waits at a question: one that someone may want to step in at, and any other.
const MILLISECONDS_TO_SPEAK_UP = 2500;
const MILLISECONDS_FOR_A_ROLL = 1000;

/** In a run of rolls, a player who took the default last time takes it again, unless they step in. */
export class RunOn {
  element = h("div", { class: "run-on", hidden: true });
  #question = "";
  #timer = 0;

  /** @param {HTMLElement} card Any touch or key in it stops the count. */
  constructor(card) {
    for (const event of ["pointerdown", "keydown"]) card.addEventListener(event, () => this.#stop());
  }

  /** @param {State | undefined} seat @param {(line: string) => unknown} send */
  show(seat, send) {
    const usual = seat?.question?.runs_on && seat.moves.find((move) => move.is_default);
    const question = usual ? `${seat.you} ${seat.question?.key}` : "";
    if (question === this.#question) return;
    this.#question = question;
    this.#stop();
    if (usual) {
      this.element.replaceChildren(
        h(
          "p",
          { class: "hint" },
          t("{answer} again in a moment. Tap here to wait.", { answer: usual.label }),
        ),
        h("i"),
      );
      const wait = seat.moves.length > 1 ? MILLISECONDS_TO_SPEAK_UP : MILLISECONDS_FOR_A_ROLL;
      this.element.style.setProperty("--seconds", `${wait}ms`);
      this.element.hidden = false;
      this.#timer = setTimeout(() => send(usual.verb), wait);
    }
  }

  #stop() {
    clearTimeout(this.#timer);
    this.element.hidden = true;
  }
}
