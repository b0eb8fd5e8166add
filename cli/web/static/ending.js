// The end of a game: who won, where the points came from, what has changed for good, and what comes next.

import { h, icon, list } from "./dom.js";
import { nameOf, playerName } from "./players.js";
import { awaited, ofThisGame } from "./scene.js";
import { listing, number, t } from "./text.js";

const [WIDTH, HEIGHT] = [300, 64];

/** @param {NewsItem[]} scores */
const total = (scores) => scores.reduce((sum, { data }) => sum + data.points, 0);

/** A line for each player. @param {State} state @param {NewsItem[]} news */
function graph({ players, target }, news) {
  const starts = news.filter(({ kind }) => kind === "turn");
  const rounds = [...new Set(starts.map(({ data }) => data.round))];
  const ends = rounds.map((round) => starts.find(({ data }) => data.round > round)?.number ?? Infinity);
  const lines = players.flatMap(({ id, score, style }) => {
    const own = news.filter(({ kind, data }) => kind === "score" && data.player === id);
    const before = ends.slice(0, -1).map((end) => total(own.filter((item) => item.number < end)));
    return typeof score === "number" ? { style, points: [0, ...before, score] } : [];
  });
  const all = [target ?? 1, ...lines.flatMap(({ points }) => points)];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  /** @type {(points: number, round: number) => string} */
  const at = (points, round) =>
    `${(round / rounds.length) * WIDTH},${((high - points) / (high - low)) * HEIGHT}`;
  return (
    rounds.length > 0 &&
    lines.length > 0 &&
    h(
      "svg.graph",
      { viewBox: `-6 -4 ${WIDTH + 14} ${HEIGHT + 18}`, role: "img", "aria-label": t("Points by round") },
      !!target && h("polyline.goal", { points: `${at(target, 0)} ${at(target, rounds.length)}` }),
      lines.map(({ style, points }) =>
        h("polyline", { stroke: style.colour, points: points.map(at).join(" ") }),
      ),
      rounds.map((round, index) =>
        h("text", { x: ((index + 1) / rounds.length) * WIDTH, y: HEIGHT + 12 }, number(round)),
      ),
    )
  );
}

/** @param {import("./scene.js").Scene} scene @param {NewsItem} result */
export function ending(scene, { text, data }) {
  const { own, state } = scene;
  const news = ofThisGame(scene);
  const rows = data.players.map((/** @type {string} */ id, /** @type {number} */ place) => {
    const scores = news.filter(
      (item) => item.kind === "score" && item.data.player === id && item.data.points,
    );
    const sources = [...new Set(scores.map((item) => item.data.label))]
      .map((reason) => ({ reason, points: total(scores.filter((item) => item.data.label === reason)) }))
      .sort((a, b) => b.points - a.points)
      .map((source) => t("{points} for {reason}", source));
    const [figures] = Object.values(data.columns);
    return [
      playerName(state, id),
      h("span.hint", listing(sources)),
      h("b", number(figures?.[place] ?? null)),
    ];
  });
  const choosing = awaited(state).map((id) => nameOf(state, id));
  const opened = news.flatMap(({ kind, data }) =>
    kind === "packet" && !data.is_house_rule ? data.title : [],
  );
  const changes = state.for_good.concat(
    opened.length > 0 ? t("Opened: {packets}", { packets: listing(opened) }) : [],
  );
  return h(
    "section.card.standings",
    h("h2.victory", icon("score"), text),
    own.lobby && h("button.primary", { form: "lobby" }, t("Next game, with the players below")),
    own.over && !own.lobby && !own.epilogue && h("p.hint", t("The host will begin the next game.")),
    !own.over && h("p.hint", t("Waiting for {players}", { players: listing(choosing) })),
    graph(state, news),
    list("ol.rows", rows),
    changes.length > 0 && h("p.hint", h("b", t("Changed for good")), ": ", changes.join(" | ")),
  );
}
