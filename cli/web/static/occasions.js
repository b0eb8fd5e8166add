// The great moments of a campaign: a story begins, a packet opens, and the story ends.

import { button, h, icon, list, sentence } from "./dom.js";
import { edition, guide, guideItem, guideSection, itemsOf, itemsWhere } from "./guide.js";
import { forThisLink, recall, remember } from "./local.js";
import { pastGame } from "./pages.js";
import { nameOf } from "./players.js";
import { ofThisGame } from "./scene.js";
import { fetched } from "./server.js";
import { t } from "./text.js";

const UNATTENDED_MILLISECONDS = 25_000; // Nobody is there to close it on a television.
const LETTERS_OF_A_STORY = 200; // An opening that is shorter than this is left to the log.

/**
 * Shows each packet of this game until it is closed, also to a player who was away when it opened.
 * While the game is being set up, the same goes for its opening card.
 * @param {import("./scene.js").Scene} scene
 */
export function occasion(scene) {
  const { own } = scene;
  const items = ofThisGame(scene);
  const packets = items.filter(({ kind, data }) => kind === "packet" && !data.is_house_rule).map(packet);
  const setting = forThisLink("occasions seen");
  const seen = () => recall(setting, /** @type {string[]} */ ([]));
  const isBeginning = own.stage === "playing" && own.round === null && !seen().includes(`game ${own.game}`);
  const all = [...packets, isBeginning && opening(scene, items)];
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
    eyebrow && h("div.flap", h("span.seal", icon("star"))),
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

/**
 * What the rules said before the set-up. Then, for a newcomer, how to win. For others, what is new to them.
 * @param {import("./scene.js").Scene} scene @param {NewsItem[]} items
 */
function opening({ own, here }, items) {
  const end = items.findIndex(({ kind }) => kind === "setup");
  const said = items.filter(({ kind }, index) => kind === "sentence" && index < end).map(({ text }) => text);
  const games = fetched("", "story", edition()).value?.games;
  if (!games || guide().length === 0) return null;
  const you = here.length === 1 && nameOf(own, here[0].id);
  const last = games.findLastIndex(({ standings }) => standings.some(({ name }) => !you || name === you));
  const since = last < 0 ? [] : games.slice(last);
  const scoring = guide().filter(({ id }) => id === "scoring");
  const basics = [itemsOf("winning").slice(0, 1).map(guideItem), scoring.map(guideSection)];
  const opened = since.flatMap((each) => each.packets);
  const rules = itemsWhere(({ packets }) => packets.some((name) => opened.includes(name))).map(guideItem);
  const heading = h("h3", t("New since you last played"));
  const body = last < 0 ? basics : [heading, list("ul.rows", since.map(pastGame)), list("ul", rules)];
  const title = t("Game {game} begins", { game: own.game });
  const story = said.join("").length >= LETTERS_OF_A_STORY && said.map((line) => h("p.hint.story", line));
  return { key: `game ${own.game}`, label: title, eyebrow: "", title, body: [story, body] };
}
