// The menu's pages to read, which every link has.

import { h, icon, list } from "./dom.js";
import { edition, guide, guideSection } from "./guide.js";
import { newsList } from "./news.js";
import { factList, playerList, playerName } from "./players.js";
import { fetched } from "./server.js";
import { isolated, language, listing, number, t } from "./text.js";

/** @import { Scene } from "./scene.js" */

/** @param {string} heading @param {import("./patch.js").Child[]} rows */
export function section(heading, rows) {
  return rows.some(Boolean) && h("section", h("h2", heading), list("ul.rows", rows));
}

/** @param {Scene} scene */
export function playersPage({ state }) {
  const groups = (state.board?.groups ?? []).map(({ name, worth, holder, signs }) => [
    h("bdi", name),
    signs && h("bdi", signs),
    holder && playerName(state, holder),
    h("b", number(worth)),
  ]);
  const signs = guide().filter(({ id }) => id === "signs");
  const explained = [...Object.values(state.facts).flat(), ...state.game_facts].map(
    ({ value, details }) => details.length > 0 && h("span", h("b", isolated(value)), " ", details.join(" ")),
  );
  return [
    h("ul.players", playerList(state)),
    factList(state.game_facts),
    section(t("In play"), explained),
    section(t("Bonuses"), groups),
    signs.map(guideSection),
  ];
}

/** @param {Scene} scene */
export function historyPage({ news, state }) {
  const items = newsList(news, state).reverse();
  const about = items.length > 0 ? t("The newest comes first.") : t("Nothing has happened yet.");
  return [h("p.hint", about), h("ol.news", items)];
}

/** @param {Scene} scene */
export function packetsPage({ state }) {
  const { open, sealed } = state.packets;
  if (open.length + sealed.length === 0) return h("p", t("There are no packets in the box."));
  const opened = open.map(({ title, story, is_repealed }) =>
    h(
      "article.card",
      h("h3", title),
      is_repealed && h("p.hint", t("It no longer holds.")),
      h("p.story", story),
    ),
  );
  const envelopes = sealed.map((label) =>
    h("article.envelope", h("span.seal", icon("star")), h("p", label || t("It has no label."))),
  );
  return [
    envelopes.length > 0 && [h("h2", t("Sealed")), h("div.grid", envelopes)],
    opened.length > 0 && [h("h2", t("Opened")), h("div.grid", opened)],
  ];
}

/** @param {PastGame} game */
export function pastGame({ winners, standings, opened, rewards, ended, ...game }) {
  const who = { number: game.number, players: listing(winners) };
  const told = [
    h(
      "b",
      winners.length > 0 ? t("Game {number}: won by {players}", who) : t("Game {number}: no winner", who),
    ),
    h("p.hint", listing(standings.map(({ name, score }) => `${isolated(name)} ${number(score)}`.trim()))),
    opened.length > 0 && h("p", t("Opened: {packets}", { packets: listing(opened) })),
    rewards.map((reward) => h("p", reward)),
  ];
  const date = new Date(`${ended}T12:00`).toLocaleDateString(language.code, { dateStyle: "medium" });
  return [h("div", told), h("time.hint", date)];
}

/** A table that was loaded between games has no news of the last one, so the story tells of it. */
export function lastResult() {
  const game = fetched("", "story", edition()).value?.games.at(-1);
  return game && h("section.card.standings", pastGame(game));
}

/** @param {Scene} scene */
export function storyPage({ own }) {
  const story = fetched("", "story", edition()).value;
  const games =
    story && (section(t("Games"), story.games.map(pastGame)) || h("p", t("No game has ended yet.")));
  const today = guide().filter(({ id }) => id === "today");
  return [own.epilogue && epilogue(own.epilogue), games, today.map(guideSection)];
}

export const rulesPage = () => guide().map(guideSection);

/** @param {string[]} lines */
export function epilogue(lines) {
  const story = lines.map((line) => h("p.story", line));
  return h("section.card.epilogue", h("h2", t("The campaign has ended")), story);
}
