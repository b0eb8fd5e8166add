// The players, with their scores and whatever else the rules keep for them.

import { h, icon } from "./dom.js";
import { badge } from "./map.js";
import { awaited } from "./scene.js";
import { number, t } from "./text.js";

/** @param {State} state @param {string | null} id */
export const nameOf = (state, id) => state.players.find((each) => each.id === id)?.name ?? id ?? "";

/**
 * A line of a transcript, with names in place of ids, and with no signer.
 * @param {State} state @param {string} line
 */
export function readable({ board }, line) {
  /** @param {string} word */
  const named = (word) => (board && Object.hasOwn(board.looks, word) ? board.looks[word].name : word);
  const unsigned = line.replace(/^("[^"]*"|\S+): /, "");
  return unsigned.replace(/"([^"]*)"|\w+/g, (word, quoted) => quoted ?? named(word)).replaceAll("_", " ");
}

/** The name, after the mark that the player has on the map. @param {State} state @param {string} id */
export function playerName(state, id) {
  const player = state.players.find((each) => each.id === id);
  return h("span.player-name", player && badge(player.style), h("bdi", nameOf(state, id)));
}

/** @param {Fact[]} facts */
export function factList(facts) {
  const items = facts.map(({ name, value, details, top, cards }) => {
    const text = typeof value !== "boolean" && number(value) + (top === null ? "" : `/${number(top)}`);
    const shown = text && cards.length === 0 && [" ", h("b", h("bdi", text))];
    const track = top !== null && h("progress", { value: `${value}`, max: top, "aria-hidden": true });
    const faces = cards.map(({ label, facts }) =>
      h("span.chip", h("strong", label), h("small", facts.join(" "))),
    );
    return h("li", { title: details.join(" ") || null }, name, shown, track, faces);
  });
  return items.length > 0 && h("ul.facts", items);
}

/**
 * @param {"star" | "flag" | "shield"} sign
 * @param {string | undefined} label @param {Player["score"]} value
 */
function figure(sign, label, value) {
  const attributes = { class: sign, title: label, role: "img", "aria-label": `${label}: ${number(value)}` };
  return value !== null && h("span.figure", attributes, icon(sign), number(value));
}

/** @param {State} state */
export function playerList(state) {
  const shown = state.players.filter((player) => player.is_seated || player.held);
  return shown.map(({ id, style, is_playing, score, held, strength }) => {
    const remarks = [
      id === state.you && t("you"),
      state.bots.includes(id) && t("bot"),
      !is_playing && t("out"),
    ];
    const figures = [
      figure("star", state.words.score?.name, score),
      figure("flag", t("Held"), held),
      figure("shield", state.words.strength?.name, strength),
    ];
    return h(
      "li.player",
      { class: !is_playing && "out", "aria-current": awaited(state).includes(id), "--owner": style.colour },
      h(
        "span.who",
        playerName(state, id),
        remarks.map((remark) => remark && h("small", remark)),
      ),
      h("span.figures", figures),
      factList(state.facts[id] ?? []),
    );
  });
}

/** @param {State} state @param {NewsItem} item */
export function standings(state, { text, data }) {
  const labels = new Map(Object.values(state.words).map((each) => [each?.id, each?.name]));
  const head = Object.keys(data.columns).map((word) => h("th", labels.get(word) ?? t("Held")));
  const rows = data.players.map((/** @type {string} */ id, /** @type {number} */ place) => {
    const figures = Object.values(data.columns).map((column) => h("td", number(column[place])));
    return h("tr", h("td", number(place + 1)), h("th", playerName(state, id)), figures);
  });
  return h(
    "section.card.standings",
    h("h2", text),
    rows.length > 0 && h("table", h("tr", h("td"), h("td"), head), rows),
  );
}
