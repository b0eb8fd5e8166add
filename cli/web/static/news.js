// Draws what has happened at the table, and the page's own note.

import { h, icon, sentence } from "./dom.js";
import { local } from "./local.js";
import { playerName } from "./players.js";
import { number, t } from "./text.js";

// Where the pips of each face stand, in a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number[]} values @param {string} side */
function dice(values, side) {
  const faces = values.map((value) => {
    const pips = PIPS[value - 1];
    const face = pips
      ? Array.from({ length: 9 }, (_, cell) => h("i", { class: pips.includes(cell) && "pip" }))
      : number(value);
    return h("span.die", { class: side, role: "img", "aria-label": number(value) }, face);
  });
  return h("span", faces);
}

/** @param {NewsItem} item @param {State} state */
function content({ kind, text, data }, state) {
  const words = text && h("span", sentence(text));
  switch (kind) {
    case "turn":
      return [playerName(state, data.player), h("span", t("Round {round}", { round: data.round }))];
    case "setup":
      return t("Set-up: {phase}", { phase: data.phase });
    case "dice":
      return [h("span.dice", dice(data.red, "red"), dice(data.blue, "blue")), words];
    case "score":
    case "standings":
      return [icon("star"), words];
    case "packet":
      return [
        icon("packet"),
        data.is_house_rule ? t("House rule: {title}", data) : t("A packet opens: {title}", data),
      ];
    case "game_over":
      return t("Game {number} is over.", { number: data.number });
    case "output":
    case "problems":
      return h("span", sentence(data.lines.join("\n")));
    case "move":
      return data.has_arguments && words;
    default:
      return words;
  }
}

/** @param {import("./scene.js").News[]} items @param {State} state */
export function newsList(items, state) {
  return items.flatMap((item) => {
    const parts = content(item, state);
    return parts
      ? [h(`li.news-${item.kind}`, { key: item.number, class: item.isUndone && "undone" }, parts)]
      : [];
  });
}

export function note() {
  const { text, isRefusal } = local.note ?? {};
  /** @type {import("./patch.js").Listener} */
  const onappear = (event) => isRefusal && event.currentTarget.scrollIntoView({ block: "nearest" });
  return (
    text && h("p.note", { key: text, role: "alert", class: isRefusal && "refusal", onappear }, sentence(text))
  );
}
