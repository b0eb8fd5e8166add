// The players, with their scores and whatever else the rules keep for them.

import { awaited } from "./device.js";
import { h, icon, name } from "./dom.js";
import { badge } from "./map.js";
import { number, t } from "./text.js";

/** @typedef {import("./types.js").State} State */

/** @param {State} state @param {string | null} id */
export function nameOf(state, id) {
  return state.players.find((each) => each.id === id)?.name ?? id ?? "";
}

/** A line of a transcript, with names in place of ids. @param {State} state @param {string} line */
export function readable(state, line) {
  const names = state.board?.looks ?? {};
  return line
    .replace(
      /"([^"]*)"|\w+/g,
      (word, quoted) => quoted ?? (Object.hasOwn(names, word) ? names[word].name : word),
    )
    .replaceAll("_", " ");
}

/** The name, after the mark that the player has on the map. @param {State} state @param {string} id */
export function playerName(state, id) {
  const player = state.players.find((each) => each.id === id);
  return h("span", { class: "player-name" }, player && badge(player.style), name(nameOf(state, id)));
}

/** @param {import("./types.js").Fact[]} facts */
export function factList(facts) {
  const items = facts.map(({ name: label, value, details }) => {
    const shown = typeof value === "number" ? number(value) : value;
    return h(
      "li",
      { title: details.join(" ") || null },
      label,
      typeof shown === "string" && [" ", h("b", {}, name(shown))],
    );
  });
  return items.length > 0 && h("ul", { class: "facts" }, items);
}

/** @param {"star" | "flag" | "shield"} sign @param {string | undefined} label @param {import("./types.js").Figure} value */
function figure(sign, label, value) {
  return (
    value !== null &&
    h(
      "span",
      { class: `figure ${sign}`, title: label, role: "img", "aria-label": `${label}: ${number(value)}` },
      icon(sign),
      number(value),
    )
  );
}

/** @param {State} state @param {string | null} you */
export function playerList(state, you) {
  const shown = state.players.filter((player) => player.is_seated || player.held);
  return shown.map((player) =>
    h(
      "li",
      {
        class: player.is_playing ? "player" : "player out",
        "aria-current": awaited(state).includes(player.id),
        "--owner": player.style.colour,
      },
      h(
        "span",
        { class: "who" },
        playerName(state, player.id),
        player.id === you && h("small", {}, t("you")),
        state.bots.includes(player.id) && h("small", {}, t("bot")),
        !player.is_playing && h("small", {}, t("out")),
      ),
      h(
        "span",
        { class: "figures" },
        figure("star", state.words.score?.label, player.score),
        figure("flag", t("Held"), player.held),
        figure("shield", state.words.strength?.label, player.strength),
      ),
      factList(state.facts[player.id] ?? []),
    ),
  );
}

/** @param {State} state @param {import("./types.js").Item} item */
export function standings(state, { text, data }) {
  const columns = Object.entries(/** @type {Record<string, import("./types.js").Figure[]>} */ (data.columns));
  const labels = new Map(Object.values(state.words).map((each) => [each?.word, each?.label]));
  const head = columns.map(([word]) => h("th", {}, labels.get(word) ?? t("Held")));
  const rows = data.players.map((/** @type {string} */ id, /** @type {number} */ place) =>
    h(
      "tr",
      {},
      h("td", {}, number(place + 1)),
      h("th", {}, playerName(state, id)),
      columns.map(([, figures]) => h("td", {}, number(figures[place]))),
    ),
  );
  return h(
    "section",
    { class: "card standings" },
    h("h2", {}, text),
    h("table", {}, h("tr", {}, h("td"), h("td"), head), rows),
  );
}
