// The players, with their scores and whatever else the rules keep for them.

import { h, icon } from "./dom.js";
import { isAbout, term } from "./guide.js";
import { badge } from "./map.js";
import { awaited } from "./scene.js";
import { number, t } from "./text.js";

/** @param {State} state @param {string | null} id */
export const nameOf = (state, id) => state.players.find((each) => each.id === id)?.name ?? id ?? "";

/** The name, after the mark that the player has on the map. @param {State} state @param {string} id */
export function playerName(state, id) {
  const player = state.players.find((each) => each.id === id);
  return h("span.player-name", player && badge(player.style), h("bdi", nameOf(state, id)));
}

/** @param {Fact[]} facts */
export function factList(facts) {
  const items = facts.map(({ name, value, about, sentence, details, top, cards }) => {
    const text = typeof value !== "boolean" && number(value) + (top === null ? "" : `/${number(top)}`);
    const shown = text && cards.length === 0 && [" ", h("b", h("bdi", text))];
    const track = top !== null && h("progress", { value: `${value}`, max: top, "aria-hidden": true });
    const faces = cards.map(({ label, facts }) =>
      h("span.chip", h("strong", label), h("small", facts.join(" "))),
    );
    // A thing says itself what it does, so the guide's lines on the others of its kind are left out.
    const told = details.length > 0 ? [`${value}:`, ...details].join(" ") : sentence;
    /** @param {Item} item */
    const explains = (item) => isAbout(item, about) && !(details.length > 0 && item.label);
    return h("li", term([name, shown], told, explains), track, faces);
  });
  return items.length > 0 && h("ul.facts", items);
}

/**
 * @param {"score" | "flag" | "shield"} sign
 * @param {string | undefined} label @param {Player["score"]} value @param {number | null} [target]
 */
function figure(sign, label, value, target) {
  const outOf = !!target && h("span.target", t("of {target}", { target }));
  const attributes = { class: sign, title: label, role: "img", "aria-label": `${label}: ${number(value)}` };
  return value !== null && h("span.figure", attributes, icon(sign), number(value), outOf);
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
      figure("score", state.words.score?.name, score, state.target),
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
