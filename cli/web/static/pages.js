// The menu's pages that every link has.

import { button, h, icon, name, select, sentence } from "./dom.js";
import { languageChooser } from "./languages.js";
import { newsList } from "./news.js";
import { factList, playerList, playerName } from "./players.js";
import { applyTheme, pace, recall, remember } from "./settings.js";
import { listing, number, t } from "./text.js";

/** @typedef {import("./table.js").TableScreen} TableScreen */

/** @param {TableScreen} screen */
function shown(screen) {
  return screen.shown?.state ?? screen.state;
}

/** @param {string} heading @param {import("./dom.js").Leaf[]} items */
function section(heading, items) {
  return items.length > 0 && h("section", {}, h("h2", {}, heading), h("ul", { class: "rows" }, items));
}

/** @param {TableScreen} screen */
export function playersPage(screen) {
  const state = shown(screen);
  const groups = (state.board?.groups ?? []).map(({ name: group, worth, holder, signs }) =>
    h(
      "li",
      {},
      name(group),
      signs && name(signs),
      holder && playerName(state, holder),
      h("b", {}, number(worth)),
    ),
  );
  const signs = (state.board?.legend ?? []).map(({ sign, meaning }) =>
    h("li", {}, meaning, h("b", {}, sign)),
  );
  const explained = Object.values(state.facts)
    .flat()
    .concat(state.game_facts)
    .filter((fact) => fact.details.length > 0)
    .map((fact) =>
      h("li", {}, h("span", {}, h("b", {}, name(`${fact.value}`)), " ", fact.details.join(" "))),
    );
  return [
    h("ul", { class: "players" }, playerList(state, state.you)),
    factList(state.game_facts),
    section(t("In play"), explained),
    section(t("Bonuses"), groups),
    section(t("Signs on the map"), signs),
  ];
}

/** @param {TableScreen} screen */
export function historyPage(screen) {
  const items = newsList(screen.history.items, shown(screen)).reverse();
  return [
    h(
      "p",
      { class: "hint" },
      items.length > 0 ? t("The newest comes first.") : t("Nothing has happened yet."),
    ),
    h("ol", { class: "news" }, items),
  ];
}

/** @param {TableScreen} screen */
export function packetsPage(screen) {
  const { open, sealed } = shown(screen).packets;
  if (open.length + sealed.length === 0) return h("p", {}, t("There are no packets in the box."));
  const opened = open.map((packet) =>
    h(
      "article",
      { class: "card" },
      h("h3", {}, packet.title),
      packet.is_repealed && h("p", { class: "hint" }, t("It no longer holds.")),
      h("p", { class: "story" }, packet.story),
    ),
  );
  const envelopes = sealed.map((label) =>
    h(
      "article",
      { class: "envelope" },
      h("span", { class: "seal" }, icon("star")),
      h("p", {}, label || t("It has no label.")),
    ),
  );
  return [
    envelopes.length > 0 && [h("h2", {}, t("Sealed")), h("div", { class: "grid" }, envelopes)],
    opened.length > 0 && [h("h2", {}, t("Opened")), h("div", { class: "grid" }, opened)],
  ];
}

/** @param {import("./types.js").Section[]} sections */
function ruleSections(sections) {
  return sections.map(({ title, text, items }) => {
    const rows = items.map(({ label, text, details }) =>
      h(
        "li",
        {},
        h("b", {}, name(label)),
        " ",
        sentence(text),
        details.map((line) => h("p", { class: "hint" }, sentence(line))),
      ),
    );
    return h(
      "section",
      { class: "rules" },
      h("h2", {}, title),
      text && h("p", {}, sentence(text)),
      h("ul", {}, rows),
    );
  });
}

/**
 * @typedef {object} PastGame
 * @property {number} number
 * @property {string} ended
 * @property {string[]} winners
 * @property {string[]} opened
 * @property {{name: string, score: number | null}[]} standings
 * @property {{player: string, move: string}[]} rewards
 */

/** @param {PastGame} game */
function pastGame(game) {
  const who = { number: game.number, players: listing(game.winners) };
  const result =
    game.winners.length > 0 ? t("Game {number}: won by {players}", who) : t("Game {number}: no winner", who);
  const places = game.standings.map((each) => `\u2068${each.name}\u2069 ${number(each.score)}`.trim());
  const date = new Date(`${game.ended}T12:00`).toLocaleDateString(document.documentElement.lang, {
    dateStyle: "medium",
  });
  const told = [
    h("b", {}, result),
    h("p", { class: "hint" }, listing(places)),
    game.opened.length > 0 && h("p", {}, t("Opened: {packets}", { packets: listing(game.opened) })),
    ...game.rewards.map((reward) => h("p", {}, sentence(t("{player} chose `{move}`.", reward)))),
  ];
  return h("li", {}, h("div", {}, told), h("time", { class: "hint" }, date));
}

/** @param {TableScreen} screen */
export async function storyPage(screen) {
  /** @type {{games: PastGame[], today: import("./types.js").Section[]}} */
  const story = await screen.server.get("story");
  return [
    section(t("Games"), story.games.map(pastGame)) || h("p", {}, t("No game has ended yet.")),
    ruleSections(story.today),
  ];
}

/** @param {TableScreen} screen */
export async function rulesPage(screen) {
  return ruleSections(await screen.server.get("rules"));
}

/** @param {TableScreen} screen */
export function optionsPage(screen) {
  const seat = screen.seat?.state;
  const themes = /** @type {[string, string][]} */ ([
    ["", t("As this device")],
    ["light", t("Light")],
    ["dark", t("Dark")],
  ]);
  const paces = /** @type {[string, string][]} */ ([
    ["1500", t("Slow")],
    ["800", t("Steady")],
    ["300", t("Quick")],
    ["0", t("At once")],
  ]);
  const setTheme = (/** @type {string} */ theme) => {
    remember("theme", theme);
    applyTheme();
  };
  const setPace = (/** @type {string} */ milliseconds) => {
    remember("pace", Number(milliseconds));
    screen.reconnect();
  };
  const standing = seat?.own?.standing ?? [];
  const givingUp = (seat?.moves ?? []).filter((move) => move.gives_up);
  return [
    section(t("This screen"), [
      h("li", {}, t("Language"), languageChooser()),
      h("li", {}, t("Colours"), select(t("Colours"), themes, recall("theme", ""), setTheme)),
      h("li", {}, t("Pace of the bots"), select(t("Pace of the bots"), paces, `${pace()}`, setPace)),
    ]),
    section(
      t("Your standing answers"),
      standing.length > 0
        ? [
            h(
              "li",
              {},
              h(
                "span",
                {},
                standing.map((line) => [h("code", {}, line), " "]),
              ),
              button(t("Ask me again"), () => screen.postAsSeat("always", { line: "" })),
            ),
          ]
        : [],
    ),
    section(
      t("Leave the game"),
      givingUp.map((move) => {
        const giveUp = () => {
          if (!confirm(`${move.label}? ${move.sentence}`)) return;
          screen.menu.element.close();
          screen.controls.send(move.verb);
        };
        return h(
          "li",
          {},
          h("span", {}, sentence(move.sentence)),
          button(move.label, giveUp, { class: "danger" }),
        );
      }),
    ),
  ];
}
