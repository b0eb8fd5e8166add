// The table's screen: it lays out the parts.

import { board } from "./board.js";
import { h, iconButton } from "./dom.js";
import { ending } from "./ending.js";
import { lobby } from "./lobby.js";
import { choose, local } from "./local.js";
import { menu } from "./menu.js";
import { hold } from "./move.js";
import { newsList, note } from "./news.js";
import { noticeOffer } from "./notices.js";
import { occasion } from "./occasions.js";
import { deadlineLine } from "./pace.js";
import { epilogue, lastResult } from "./pages.js";
import { factList, nameOf, playerList } from "./players.js";
import { lastOwnMove, ofThisGame } from "./scene.js";
import { attempt, insist, send } from "./server.js";
import { talkButton } from "./talk.js";
import { t } from "./text.js";
import { secrets, turnCard, undoRequest } from "./turn.js";

/** @import { MoveSoFar } from "./move.js" @import { Scene } from "./scene.js" */

const NEWS_IN_SIGHT = 40;
const DOUBLE_CLICK_MILLISECONDS = 500;

/** @param {string} tab */
const opens = (tab) => () => choose({ tab, note: null });

/** @param {State} state */
function stand({ game, round, stage }) {
  if (stage !== "playing") return game ? t("After game {game}", { game }) : t("A new campaign");
  return round === null
    ? t("Game {game} · Set-up", { game })
    : t("Game {game} · Round {round}", { game, round });
}

/** @param {Scene} scene */
export function title({ own, seat }) {
  const isNeeded = seat?.you && (seat.moves.length > 0 || seat.undo?.waiting_for.includes(seat.you));
  return `${isNeeded ? `● ${t("Your turn")}` : stand(own)} · ${seat?.you ? nameOf(own, seat.you) : "riskctl"}`;
}

/** @param {Scene} scene @param {MoveSoFar | null} soFar */
export function table(scene, soFar) {
  const { own, state, news } = scene;
  const result = ofThisGame(scene).findLast((item) => item.kind === "standings");
  const touch = { onpointerdown: () => hold(scene), onkeydown: () => hold(scene) };
  const panel = h(
    "div.panel",
    !result && factList(state.game_facts.filter((fact) => fact.sign)),
    state.epilogue && epilogue(state.epilogue),
    !soFar && result && ending(scene, result),
    !result && own.stage === "between_games" && own.game > 0 && lastResult(),
    own.undo && undoRequest(own, own.undo),
    missed(scene, soFar),
    own.epilogue || (own.over && result)
      ? !local.tab && !own.lobby && note()
      : !own.lobby && turnCard(scene, soFar, result?.text),
    deadlineLine(scene),
    noticeOffer(scene),
    soFar && result && ending(scene, result),
    (!result || state.question) && secrets(scene, soFar),
    own.lobby && lobby(own, own.lobby),
    h(
      "ol.news.log",
      { "aria-label": t("Latest moves") },
      newsList(news.slice(-NEWS_IN_SIGHT), state).reverse(),
    ),
  );
  return h(
    result && !soFar ? "main.table.ended" : "main.table",
    { "data-role": own.role, "data-stage": own.stage, "data-revision": own.revision, ...touch },
    bar(scene),
    h("ul.players", { "aria-label": t("Players"), onclick: opens("players") }, playerList(state)),
    state.board && board(scene),
    panel,
    local.tab && menu(scene, local.tab),
    occasion(scene),
  );
}

/** @param {Scene} scene */
function bar(scene) {
  const { own } = scene;
  const mayUndo = own.role === "host" ? own.game > 0 : own.own?.last_entry != null;
  return h(
    "header.bar",
    h("h1", stand(own)),
    mayUndo && iconButton("undo", t("Undo"), (event) => undo(scene, event)),
    own.role === "host" && iconButton("invite", t("Invite"), opens("links")),
    talkButton(scene),
    iconButton("packet", t("Packets"), opens("packets")),
    iconButton("history", t("History"), opens("history")),
    iconButton("menu", t("Menu"), opens("players")),
  );
}

/** @param {Scene} scene @param {UIEvent} click */
function undo({ own, links }, click) {
  // The second half of a double click would take back another move. Not every phone counts its taps.
  if (click.detail > 1 || click.timeStamp - local.undoAt < DOUBLE_CLICK_MILLISECONDS) return;
  choose({ undoAt: click.timeStamp });
  const hasOthers = (links?.links.filter((link) => link.player).length ?? 0) > 1;
  const warnings = [
    (own.is_decided || own.over) && t("The game has ended. This may open it again."),
    own.undo_passes_chance && t("Dice or cards have been seen since."),
  ].filter(Boolean);
  const question = links ? t("Take back the last move that a person made?") : t("Take back your last move?");
  if ((hasOthers || warnings.length > 0) && !confirm([question, ...warnings].join("\n"))) return;
  if (links) send(own, "move", { line: "undo" });
  else
    attempt(() =>
      insist(own, "ask-to-undo", {}, (now) => [
        now.game,
        now.own?.last_entry,
        now.is_decided,
        now.undo_passes_chance,
      ]),
    );
}

/**
 * What has happened since the player's last move, if they were away for any of it.
 * @param {Scene} scene @param {MoveSoFar | null} soFar
 */
function missed(scene, soFar) {
  const { state, isShared } = scene;
  const since = lastOwnMove(state) ?? Infinity;
  const items = ofThisGame(scene).filter((item) => item.entry > since && item.kind !== "move");
  const wasAway = items.some((item) => item.text && item.number <= (local.missedUpTo ?? 0));
  if (!wasAway || !state.own || isShared || state.stage !== "playing") return null;
  return h(
    "details.card.missed",
    // A move must not wait below the edge of a small screen.
    { open: !soFar || (soFar.isUntouched && !state.question) },
    h("summary", t("Since your last move")),
    h(
      "ol.news",
      { key: items.length, onappear: (event) => event.currentTarget.scroll(0, 1e6) },
      newsList(items, state),
    ),
  );
}
