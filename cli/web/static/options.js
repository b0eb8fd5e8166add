// The menu's page for this screen's settings, and for the seats of those who play on it.

import { connect } from "./connection.js";
import { button, h, select } from "./dom.js";
import { choose, pace, recall, remember } from "./local.js";
import { noticeSwitch } from "./notices.js";
import { presetRows } from "./pace.js";
import { section } from "./pages.js";
import { nameOf, playerName } from "./players.js";
import { attempt, insist, post, send } from "./server.js";
import { language, t } from "./text.js";

/** @import { Scene, View } from "./scene.js" */

const THEMES = Object.entries({ "": t("As this device"), light: t("Light"), dark: t("Dark") });
const SOUNDS = Object.entries({ true: t("On"), false: t("Off") });
const PACES = Object.entries({ 0: t("At once"), 300: t("Quick"), 800: t("Steady"), 1500: t("Slow") });

/** Each language is listed under its own name for itself. */
export function languageChooser() {
  const names = language.codes.map((code) => [
    code,
    new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code,
  ]);
  return select(t("Language"), names, language.code, (code) => {
    remember("language", code);
    location.reload();
  });
}

/** @param {Scene} scene */
export function optionsPage(scene) {
  const { own, seat, state, here } = scene;
  const paces = select(t("Pace of the bots"), PACES, pace(), (milliseconds) => {
    remember("pace", Number(milliseconds));
    connect();
  });
  const standing = !!seat?.own?.standing.length && [
    h(
      "span",
      state.own?.standing_in_words.map((words) => h("span.chip", words)),
    ),
    button(t("Ask me again"), () => send(seat, "always", { line: "" })),
  ];
  const playing = here.filter(({ id }) => own.players.some((each) => each.id === id && each.is_playing));
  return [
    section(t("This screen"), [
      [t("Language"), languageChooser()],
      [t("Colours"), select(t("Colours"), THEMES, recall("theme", ""), (theme) => remember("theme", theme))],
      [t("Pace of the bots"), paces],
      [
        t("Sound"),
        select(t("Sound"), SOUNDS, `${recall("sound", true)}`, (on) => remember("sound", on === "true")),
      ],
    ]),
    section(t("Notices"), [noticeSwitch(scene)]),
    section(t("Your standing answers"), [...(seat?.own && state === seat ? presetRows(seat) : []), standing]),
    own.stage === "playing" &&
      section(
        t("Leave the game"),
        playing.map(({ id, link }) => leaving({ ...own, link }, id)),
      ),
  ];
}

/** @param {View} seat @param {string} id */
function leaving(seat, id) {
  const who = { player: nameOf(seat, id) };
  const isBot = seat.bots.includes(id);
  /** @param {string} question @param {() => Promise<unknown>} work */
  const confirmed = (question, work) => async () =>
    confirm(question) && (await attempt(work)) && choose({ tab: null });
  const setBot = confirmed(
    isBot ? t("Give the seat back to {player}?", who) : t("Let a bot play for {player}?", who),
    () => post(seat, "bot", { player: id, is_bot: !isBot }),
  );
  const giveUp = confirmed(
    t("{player} leaves this game for good, now or when their turn comes. Go on?", who),
    () => insist(seat, "give-up", {}, (state) => state.game),
  );
  const buttons = [
    button(isBot ? t("Take the seat back") : t("Let a bot play"), setBot),
    seat.words.concession && button(seat.words.concession.name, giveUp, { class: "danger" }),
  ];
  return [playerName(seat, id), h("div.row.wrap", buttons)];
}
