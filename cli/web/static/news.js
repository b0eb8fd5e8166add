// Draws what has happened at the table, and the page's own note.

import { h, icon, iconButton, list, sentence } from "./dom.js";
import { guideItem, itemsWhere } from "./guide.js";
import { choose, local } from "./local.js";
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

/** A question's words, with the rolls that they name drawn as dice. @param {Question} question */
export function prompt({ prompt, dice: rolls }) {
  let rest = prompt;
  const drawn = rolls.map((roll, index) => {
    const [before, ...after] = rest.split(roll.map(number).join(" "));
    rest = after.join(roll.map(number).join(" "));
    return [before, after.length > 0 && h("span.dice", dice(roll, index ? "blue" : "red"))];
  });
  return h("p.prompt", drawn, sentence(rest));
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
      return [icon("score"), words];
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
  if (!local.note) return null;
  const { text, isRefusal, explains } = local.note;
  /** @type {import("./patch.js").Listener} */
  const onappear = (event) => isRefusal && event.currentTarget.scrollIntoView({ block: "nearest" });
  const look = { key: text, role: "alert", class: isRefusal && "refusal", onappear };
  if (!explains) return h("p.note", look, sentence(text));
  const close = iconButton("close", t("Close"), () => choose({ note: null }));
  return h("div.note.explained", look, close, text, list("ul", itemsWhere(explains).map(guideItem)));
}
