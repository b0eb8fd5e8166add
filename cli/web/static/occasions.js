// The great moments of a campaign: a story begins, a packet opens, and the story ends.

import { button, h, icon, list, sentence } from "./dom.js";
import { forThisLink, recall, remember } from "./local.js";
import { ofThisGame } from "./scene.js";
import { t } from "./text.js";

const UNATTENDED_MILLISECONDS = 25_000; // Nobody is there to close it on a television.
const LETTERS_OF_A_STORY = 200; // An opening that is shorter than this is left to the log.

/**
 * Shows each packet of this game until it is closed, also to a player who was away when it opened.
 * While the game is being set up, the same goes for a story that it begins with.
 * @param {import("./scene.js").Scene} scene
 */
export function occasion(scene) {
  const { own } = scene;
  const items = ofThisGame(scene);
  const packets = items.filter(({ kind, data }) => kind === "packet" && !data.is_house_rule).map(packet);
  const setting = forThisLink("occasions seen");
  const seen = () => recall(setting, /** @type {string[]} */ ([]));
  const all = [...packets, own.round === null && opening(items, own.game)];
  const next = all.find((each) => each && !seen().includes(each.key));
  if (!next) return null;
  const { key, label, eyebrow, title, body } = next;
  const close = () => remember(setting, [...new Set([...seen(), key])]);
  /** @param {{currentTarget: HTMLDialogElement}} event */
  const onappear = (event) => {
    event.currentTarget.showModal();
    if (own.role === "watch") setTimeout(close, UNATTENDED_MILLISECONDS);
  };
  const heading = [eyebrow && h("p.eyebrow", eyebrow), h("h2", { tabindex: -1, autofocus: true }, title)];
  return h(
    "dialog.occasion",
    { key, "aria-label": label, onappear, onclose: close },
    h("div.flap", h("span.seal", icon("star"))),
    h("div.letter", heading, body, button(t("Play on"), close, { class: "primary" })),
  );
}

/** @param {NewsItem} item */
function packet({ data: { name, title, label, story, effects, changes } }) {
  const lines = list("ul", [...effects, ...changes].map(sentence));
  const body = [
    label && h("p.hint", label),
    story && h("p.story", story),
    lines && [h("h3", t("What changes")), lines],
  ];
  return {
    key: name,
    label: t("A packet opens: {title}", { title }),
    eyebrow: t("A packet opens"),
    title,
    body,
  };
}

/** What the rules said before the set-up's first phase. @param {NewsItem[]} items @param {number} game */
function opening(items, game) {
  const end = items.findIndex(({ kind }) => kind === "setup");
  const lines = items
    .slice(0, Math.max(end, 0))
    .flatMap(({ kind, text }) => (kind === "sentence" ? text : []));
  if (lines.join("").length < LETTERS_OF_A_STORY) return null;
  const title = t("Game {game} begins", { game });
  return {
    key: `game ${game}`,
    label: title,
    eyebrow: "",
    title,
    body: lines.map((line) => h("p.story", line)),
  };
}

/** @param {string[]} lines */
export function epilogue(lines) {
  const story = lines.map((line) => h("p.story", line));
  return h("section.card.epilogue", h("h2", t("The campaign has ended")), story);
}
