// Gathers what the page is drawn from. A seat's page has one player. The host's can play for any of them.

import { choose, forThisLink, local, recall, remember } from "./local.js";
import { get, Refusal } from "./server.js";
import { sound } from "./sound.js";

/**
 * @typedef {State & {link: string}} View What one link is sent.
 * @typedef {NewsItem & {isUndone?: boolean}} News
 * @typedef {object} Scene
 * @property {View} own That of the page's own link.
 * @property {View | null} seat That of the player whom the controls are for.
 * @property {View} state The one that is shown. While secrets are hidden, it is `own`.
 * @property {boolean} isShared Whether several players look at this screen.
 * @property {boolean} hidesSecrets
 * @property {{id: string, link: string}[]} here The people who play on this screen.
 * @property {Links | null} links Only the host has them.
 * @property {News[]} news Of this game and the one before.
 * @property {Geometry | null} geometry
 */

/** @type {Scene | null} Null while there is no campaign. */
export let scene = null;
/** @type {State | NoCampaign | null} */
export let newest = null;
let gathering = Promise.resolve();
/** @type {Map<string, NewsItem[]>} By link. */
const histories = new Map();

/** The ids of the players who can move or answer now. @param {State} state */
export const awaited = (state) => state.question?.players ?? (state.mover ? [state.mover] : []);

/** What stands of this game. @param {Scene} scene */
export const ofThisGame = ({ news, state }) =>
  news.filter((item) => item.game === state.game && !item.isUndone);

/** Gathering may wait for the server. Of the states that come meanwhile, only the last is gathered. */
export function receive(state = newest, isBack = false) {
  const stays = local.note?.explains || [newest?.revision, local.note?.revision].includes(state?.revision);
  if (!stays) choose({ note: null });
  newest = state;
  gathering = gathering.then(async () => {
    try {
      const before = scene;
      if (state !== newest && !isBack) return;
      scene = state && state.stage !== "no_campaign" ? await gather({ ...state, link: "" }) : null;
      if (scene) noteAbsence(scene, isBack ? undefined : before?.state);
      if (scene && before?.state.link === scene.state.link) sound(scene, before);
      choose({ connection: "open" });
    } catch (failure) {
      if (failure instanceof Refusal) choose({ connection: "lost" });
      else reportError(failure);
    }
  });
  return gathering;
}

/** @param {View} own @returns {Promise<Scene>} */
async function gather(own) {
  // Bots may move many times a second, and change no link.
  const mayBeKept =
    own.bot_is_playing &&
    own.game === scene?.own.game &&
    own.revision !== scene.own.revision &&
    local.connection === "open";
  const links = own.role === "host" ? (mayBeKept && scene?.links) || (await get("", "links")) : null;
  const here = links ? peopleHere(links) : own.you ? [{ id: own.you, link: "" }] : [];
  const isShared = here.length > 1;
  const needed = [...(own.undo?.waiting_for ?? []), ...awaited(own)].filter((id) => !own.bots.includes(id));
  const [who] = isShared ? needed.flatMap((id) => here.filter((each) => each.id === id)) : here;
  const seat = who?.link
    ? { .../** @type {State} */ (await get(who.link, "state")), link: who.link }
    : who && own;
  if (seat?.you !== local.revealedFor) choose({ revealedFor: null });
  const hidesSecrets = isShared && !local.revealedFor;
  const state = seat && !hidesSecrets ? seat : own;
  const hasTheMap = !state.board || state.board.key === scene?.geometry?.key;
  const geometry = hasTheMap ? (scene?.geometry ?? null) : await get(state.link, "map");
  return { own, seat, state, isShared, hidesSecrets, here, links, news: await newsOf(state), geometry };
}

/** Until the host says otherwise, people play here if they can play nowhere else. @param {Links} links */
function peopleHere({ links, is_for_this_computer_only: isLocal }) {
  const seats = links.flatMap(({ player, key }) => (player ? [{ id: player, link: `../${key}/` }] : []));
  return seats.filter(({ id }) => recall(forThisLink(`plays here ${id}`), isLocal || seats.length === 1));
}

/**
 * A state holds the last few items. If they do not join those that are known, all are fetched.
 * @param {View} view
 */
async function newsOf({ link, news, game }) {
  const known = histories.get(link) ?? [];
  const at = known.findIndex((item) => item.number === news[0]?.number);
  const joins = JSON.stringify(known[at]) === JSON.stringify(news[0]);
  const earlier = joins ? known : await get(link, "history");
  const items = [
    ...earlier.filter((item) => item.game >= game - 1 && item.number < news[0]?.number),
    ...news,
  ];
  histories.set(link, items);
  const undos = items.filter((item) => "undone_from" in item.data);
  /** @type {(item: NewsItem, undo: NewsItem) => boolean} */
  const undoes = (item, { game, number, data }) =>
    item.kind !== "notice" && item.game === game && item.number < number && item.entry >= data.undone_from;
  return items.map((item) => ({ ...item, isUndone: undos.some((undo) => undoes(item, undo)) }));
}

/** The server counts a bot's moves as the seat's, so the page keeps the player's own. @param {State} state */
export function lastOwnMove({ game, own }) {
  const [inGame, entry] = recall(forThisLink("last move"), [0, 0]);
  return inGame === game ? entry : (own?.last_entry ?? null);
}

/**
 * A player is away while the page is closed, hidden or cut off, or a bot plays.
 * @param {Scene} scene @param {State} [before]
 */
function noteAbsence({ state, isShared }, before) {
  if (isShared || !state.own) return;
  const isAway =
    !before || document.hidden || local.connection === "lost" || before.bots.includes(state.you ?? "");
  const hasMoved = !isAway && before.own?.last_entry !== state.own.last_entry;
  remember(forThisLink("last move"), [state.game, hasMoved ? state.own.last_entry : lastOwnMove(state)]);
  if (isAway || hasMoved) choose({ missedUpTo: isAway ? state.news.at(-1)?.number : null });
}
