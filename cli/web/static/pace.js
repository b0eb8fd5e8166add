// The campaign's pace: its deadline, and the answers that players give before they are asked.

import { h, select } from "./dom.js";
import { nameOf } from "./players.js";
import { fetched, send } from "./server.js";
import { language, t } from "./text.js";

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
  const isSoon = state.due.time * 1000 - Date.now() < DAY * 1000;
  const time = new Date(state.due.time * 1000).toLocaleString(language.code, {
    ...(isSoon ? {} : { month: "short", day: "numeric" }),
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  return h(
    "p.hint.due",
    t("Deadline for {player}: {time}", { player: nameOf(state, state.due.player), time }),
  );
}

/** @param {Preset} preset */
function presetLabel({ label: answer, extreme }) {
  if (!extreme) return t("Always {answer}", { answer });
  return extreme === "max"
    ? t("Always {answer} with the most", { answer })
    : t("Always {answer} with the fewest", { answer });
}

/** A row for each question that has a default. @param {View} seat */
export function presetRows(seat) {
  const isDays = seat.pace === "days";
  const rows = (fetched(seat.link, "questions", seat.revision).value ?? []).map(
    ({ id, details, presets, chosen, as_typed, is_asked }) => {
      const isListed = !chosen || presets.some(({ line }) => line === chosen);
      const options = [
        ["", isDays ? t("The usual answer") : t("Ask me")],
        ...(isDays ? [["?", t("Ask me")]] : []),
        ...presets.map((preset) => [preset.line, presetLabel(preset)]),
        ...(isListed ? [] : [[chosen, t("Always {answer}", { answer: as_typed })]]),
      ];
      /** @param {string} line */
      const set = (line) =>
        send(seat, "preset", { question: id, line: line === "?" ? "" : line, is_asked: line === "?" });
      const name = details.join(" / ");
      return [h("span", name), select(name, options, chosen || (isDays && is_asked ? "?" : ""), set)];
    },
  );
  const about = isDays && h("p.hint", t("In another player's turn, these are given without asking you."));
  return [rows.length > 0 && about, ...rows];
}
