// The campaign's pace: its deadline, and the answers that players give before they are asked.

import { h, select } from "./dom.js";
import { nameOf } from "./players.js";
import { fetched, send } from "./server.js";
import { language, moment, t } from "./text.js";

/** @import { Scene, View } from "./scene.js" @typedef {{pace: State["pace"], deadline: string}} Pace */

const PACES = Object.entries({ live: t("Live, all together"), days: t("Over days") });
const DAY = 86_400;
const DEADLINES = [120, 600, 3_600, DAY / 2, DAY, 2 * DAY, 3 * DAY, 7 * DAY];
const UNITS = Object.entries({ day: DAY, hour: 3_600, minute: 60 });

/** @param {number} seconds */
function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(language.code, { style: "unit", unit, unitDisplay: "long" });
}

/** @param {Pace} chosen @param {(chosen: Pace) => unknown} change */
export function paceChooser({ pace, deadline }, change) {
  const times = [...new Set([...DEADLINES, Number.parseFloat(deadline) || DAY])].sort((a, b) => a - b);
  const deadlines = [["off", t("None")], ...times.map((seconds) => [`${seconds}s`, duration(seconds)])];
  /** @param {string} name */
  const setPace = (name) =>
    change(name === "days" ? { pace: name, deadline: `${2 * DAY}s` } : { pace: "live", deadline: "off" });
  return [
    h("label.row", t("Pace"), select(t("Pace"), PACES, pace, setPace)),
    pace === "days" &&
      h("p.hint", t("The land is dealt, everyone sets up at once, and no attack waits for the defender.")),
    h(
      "label.row",
      t("Deadline"),
      select(t("Deadline"), deadlines, deadline, (deadline) => change({ pace, deadline })),
    ),
    deadline !== "off" && h("p.hint", t("After the deadline, a bot makes that one turn.")),
  ];
}

/** @param {Scene} scene */
export function deadlineLine({ state }) {
  if (!state.due) return null;
  const player = nameOf(state, state.due.player);
  return h("p.hint", t("Deadline for {player}: {time}", { player, time: moment(state.due.time) }));
}

/** A row for each question that has a default. @param {View} seat */
export function presetRows(seat) {
  const questions = fetched(seat.link, "questions", seat.revision).value ?? [];
  const rows = questions.map(({ id: question, details, choices, chosen }) => {
    const name = details.join(" / ");
    const list = select(name, Object.entries(choices), chosen, (line) =>
      send(seat, "preset", { question, line }),
    );
    return [h("span", name), list];
  });
  const about =
    seat.pace === "days" && h("p.hint", t("In another player's turn, these are given without asking you."));
  return [rows.length > 0 && about, ...rows];
}
