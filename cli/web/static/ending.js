// The end of a game: who won, where the points came from, what has changed for good, and what comes next.

import { h, icon, list } from "./dom.js";
import { nameOf, playerName } from "./players.js";
import { awaited, ofThisGame } from "./scene.js";
import { listing, number, t } from "./text.js";

const [WIDTH, HEIGHT] = [300, 64];

/** @param {NewsItem[]} scores */
const total = (scores) => scores.reduce((sum, { data }) => sum + data.points, 0);

/** @type {(id: string, news: NewsItem[]) => NewsItem[]} */
const scoresOf = (id, news) => news.filter(({ data }) => data.player === id && data.points);

/** The largest first. @param {NewsItem[]} scores */
function sources(scores) {
  const texts = [...new Set(scores.map(({ data }) => data.label))]
    .map((reason) => ({ reason, points: total(scores.filter(({ data }) => data.label === reason)) }))
    .sort((a, b) => b.points - a.points)
    .map((source) => t("{points} for {reason}", source));
  return h("span.hint", listing(texts));
}

/** A line for each player. @param {State} state @param {NewsItem[]} news */
function graph({ players, target }, news) {
  const starts = news.filter(({ kind }) => kind === "turn");
  const rounds = [...new Set(starts.map(({ data }) => data.round))];
  const ends = rounds.map((round) => starts.find(({ data }) => data.round > round)?.number ?? Infinity);
  const lines = players.flatMap(({ id, score, style }) => {
    const before = ends
      .slice(0, -1)
      .map((end) => total(scoresOf(id, news).filter((item) => item.number < end)));
    return typeof score === "number" ? { style, points: [0, ...before, score] } : [];
  });
  const all = [target ?? 1, ...lines.flatMap(({ points }) => points)];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const step = WIDTH / rounds.length;
  /** @type {(points: number, round: number) => string} */
  const at = (points, round) => `${step * round},${((high - points) / (high - low)) * HEIGHT}`;
  if (rounds.length === 0 || lines.length === 0) return null;
  return h(
    "svg.graph",
    { viewBox: `-6 -4 ${WIDTH + 14} ${HEIGHT + 18}`, role: "img", "aria-label": t("Points by round") },
    !!target && h("polyline.goal", { points: `${at(target, 0)} ${at(target, rounds.length)}` }),
    lines.map(({ style, points }) => h("polyline", { stroke: style.colour, points: points.map(at).join() })),
    rounds.map((round, index) => h("text", { x: step * (index + 1), y: HEIGHT + 12 }, number(round))),
  );
}

/** @param {import("./scene.js").Scene} scene @param {NewsItem} result */
export function ending(scene, { text, data }) {
  const { own, state } = scene;
  const news = ofThisGame(scene);
  const [best = []] = Object.values(data.columns);
  /** @type {(id: string, place: number) => import("./patch.js").Child} */
  const row = (id, place) => [
    playerName(state, id),
    sources(scoresOf(id, news)),
    h("b", number(best[place])),
  ];
  const choosing = awaited(state).map((id) => nameOf(state, id));
  const opened = news.filter(({ kind, data }) => kind === "packet" && !data.is_house_rule);
  const titles = opened.map(({ data }) => t("Opened: {packets}", { packets: data.title }));
  const changes = [...state.for_good, ...titles];
  return h(
    "section.card.standings",
    h("h2.victory", icon("score"), text),
    own.lobby && h("button.primary", { form: "lobby" }, t("Next game, with the players below")),
    own.over && !own.lobby && !own.epilogue && h("p.hint", t("The host will begin the next game.")),
    !own.over && h("p.hint", t("Waiting for {players}", { players: listing(choosing) })),
    graph(state, news),
    list("ol.rows", data.players.map(row)),
    changes.length > 0 && h("p.hint", h("b", t("Changed for good")), ": ", changes.join(" | ")),
  );
}
