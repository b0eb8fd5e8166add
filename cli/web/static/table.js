// The table's screen. It lays out the parts, and hands each new state to them.

import { BoardView } from "./board.js";
import { Controls, postMove } from "./controls.js";
import { Device } from "./device.js";
import { button, h, iconButton, replace, sentence, update } from "./dom.js";
import { chip, face } from "./fields.js";
import { lobby } from "./lobby.js";
import { Menu } from "./menu.js";
import { History, newsList } from "./news.js";
import { announce, epilogue } from "./occasions.js";
import { factList, nameOf, playerList, readable, standings } from "./players.js";
import { Refusal } from "./server.js";
import { t } from "./text.js";
import { RunOn, turnExtras, turnHeading, undoRequest } from "./turn.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./device.js").Viewpoint} Viewpoint */

const NEWS_IN_SIGHT = 40;

export class TableScreen {
  #bar = h("header", { class: "bar" });
  #players = h("ul", { class: "players", "aria-label": t("Players") });
  #signs = h("div");
  #heading = h("div", { "aria-live": "polite" });
  #note = h("p", { class: "note", role: "alert" });
  #extras = h("div");
  #secrets = h("section", { class: "secrets", "aria-label": t("Your secrets") });
  #panel = h("div", { class: "panel" });
  #undo = h("div");
  #missed = h("div");
  #result = h("div");
  #lobby = h("div");
  #log = h("ol", { class: "news log", "aria-label": t("Latest moves") });
  #turn = h("section", { class: "card turn" });
  #runOn = new RunOn(this.#turn);

  /** @type {Map<string, History>} By link. */
  #histories = new Map();
  /** @type {State | null} The newest state of the page's own link. */
  #state = null;
  /** @type {Viewpoint | null} */
  seat = null;
  /** @type {Viewpoint | null} What is on the screen. On a shared device, that is what everyone may see. */
  shown = null;
  #isShared = false;
  /** @type {string | null} On a shared device, the player who has asked to see their secrets. */
  #revealedFor = null;
  #isDrawing = false;
  #mustDrawAgain = false;
  #hasBeenAway = true;
  #lobbyIsFor = "";

  /** @param {import("./server.js").Server} server @param {() => void} reconnect */
  constructor(server, reconnect) {
    this.server = server;
    this.reconnect = reconnect;
    this.device = new Device(server);
    this.menu = new Menu(this);
    this.board = new BoardView((id) => this.#tap(id));
    this.controls = new Controls({
      onPicksChanged: () => this.#drawPicks(),
      attempt: (work) => this.attempt(work),
    });
    this.#turn.append(this.#heading, this.controls.element, this.#runOn.element, this.#note, this.#extras);
    this.#panel.append(
      this.#signs,
      this.#undo,
      this.#missed,
      this.#turn,
      this.#secrets,
      this.#result,
      this.#lobby,
      this.#log,
    );
    this.element = h(
      "main",
      { class: "table" },
      this.#bar,
      this.#players,
      this.board.element,
      this.#panel,
      this.menu.element,
    );
    this.#players.addEventListener("click", () => this.menu.open("players"));
  }

  /** @param {State} state @param {boolean} isFirst Whether the connection is new. */
  receive(state, isFirst) {
    if (isFirst) {
      this.#histories.clear(); // A server that has started again numbers its news anew.
      this.#hasBeenAway = true;
    }
    this.#state = state;
    this.draw();
  }

  get state() {
    return /** @type {State} */ (this.#state);
  }

  get history() {
    const link = this.shown?.server.base ?? "";
    const history = this.#histories.get(link) ?? new History();
    this.#histories.set(link, history);
    return history;
  }

  /** Runs something that the server may refuse, and then shows why. @param {() => Promise<unknown>} work */
  async attempt(work) {
    const note = this.menu.element.open ? this.menu.note : this.#note;
    replace(note);
    try {
      await work();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      note.classList.add("refusal");
      replace(note, sentence(refusal.inFull));
      note.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {string} route @param {object} [body] */
  post = (route, body) =>
    this.attempt(() => this.server.post(route, { ...body, revision: this.state.revision }));

  /** @param {string} route @param {object} [body] */
  postAsSeat = (route, body) =>
    this.attempt(async () => this.seat?.server.post(route, { ...body, revision: this.seat.state.revision }));

  /**
   * Gives the open question's default answer for all who are asked it on this device.
   * @param {boolean} onlyIfUsual Leaves out those who answered otherwise at the roll before.
   */
  declineForAll(onlyIfUsual) {
    const key = this.state.question?.key;
    return this.attempt(async () => {
      for (const server of this.device.askedHere(this.state)) {
        /** @type {State} */
        const state = await server.get("state");
        const usual = state.moves.find((move) => move.is_default);
        const isWanted = state.question?.key === key && (state.question?.runs_on || !onlyIfUsual);
        if (usual && isWanted) await postMove({ server, state }, usual.verb);
      }
    });
  }

  showHint() {
    return this.attempt(async () => {
      const { seat } = this;
      const hint = await seat?.server.get("hint");
      if (seat?.state.revision !== this.seat?.state.revision) return;
      this.#note.classList.remove("refusal");
      replace(
        this.#note,
        sentence(t("A bot would play `{line}`.", { line: readable(this.state, hint.as_typed) })),
        " ",
        button(t("Do that"), () => this.controls.send(hint.line), { class: "small" }),
      );
    });
  }

  /** Drawing may wait for the server, so states that come meanwhile are drawn together afterwards. */
  async draw() {
    this.#mustDrawAgain = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#mustDrawAgain) {
      this.#mustDrawAgain = false;
      try {
        await this.#drawState(this.state);
      } catch (failure) {
        if (failure instanceof Refusal) setTimeout(() => this.draw(), 1000);
        else reportError(failure);
      }
    }
    this.#isDrawing = false;
  }

  /** @param {State} own */
  async #drawState(own) {
    const { seat, isShared } = await this.device.seatToShow(own);
    if (seat?.state.you !== this.#revealedFor) this.#revealedFor = null;
    const hidesSecrets = isShared && !this.#revealedFor;
    const shown = seat && !hidesSecrets ? seat : { state: own, server: this.server };
    const { state } = shown;
    [this.seat, this.shown, this.#isShared] = [seat, shown, isShared];

    const fresh = await this.history.catchUp(shown);
    await this.board.show(shown, fresh);
    if (this.element.dataset.revision !== `${own.revision}`) replace(this.#note);
    this.controls.show(seat, hidesSecrets);
    this.#runOn.show(seat?.state, (line) => (isShared ? this.declineForAll(true) : this.controls.send(line)));
    this.#drawPicks();
    this.#drawBar(own);
    this.#drawTurn(own, state);
    this.#drawNews(state, fresh.length > 0);
    update(this.#players, playerList(state, state.you));
    update(this.#signs, factList(state.game_facts.filter((fact) => fact.sign)));
    this.#drawLobby(own);
    this.menu.refresh();
    this.element.dataset.role = own.role;
    this.element.dataset.stage = own.stage;
    this.element.dataset.revision = `${own.revision}`;
  }

  /** @param {State} own */
  #drawBar(own) {
    const { game, round, role } = own;
    const isPlaying = own.stage === "playing";
    const playing =
      round === null
        ? t("Game {game} · Set-up", { game })
        : t("Game {game} · Round {round}", { game, round });
    const where = isPlaying ? playing : game ? t("After game {game}", { game }) : t("A new campaign");
    const seat = this.seat?.state;
    const isNeeded = seat?.you && (seat.moves.length > 0 || seat.undo?.waiting_for.includes(seat.you));
    const who = seat?.you ? nameOf(own, seat.you) : "riskctl";
    document.title = isNeeded ? `● ${t("Your turn")} · ${who}` : `${where} · ${who}`;

    const mayUndo = role === "host" ? game > 0 : seat?.own?.last_entry != null;
    const undo = () => {
      if (role !== "host") this.postAsSeat("ask-to-undo");
      else if (this.device.seats.length < 2 || confirm(t("Take back the last move that a person made?")))
        this.post("move", { line: "undo" });
    };
    update(this.#bar, [
      h("h1", {}, where),
      mayUndo && iconButton("undo", t("Undo"), undo),
      role === "host" && iconButton("invite", t("Invite"), () => this.menu.open("links")),
      iconButton("packet", t("Packets"), () => this.menu.open("packets")),
      iconButton("history", t("History"), () => this.menu.open("history")),
      iconButton("menu", t("Menu"), () => this.menu.open()),
    ]);
  }

  /** @param {State} own @param {State} state */
  #drawTurn(own, state) {
    const seat = this.seat?.state;
    const mover = state.players.find((each) => each.id === (seat?.moves.length ? seat.you : state.mover));
    this.#turn.style.setProperty("--owner", mover?.style.colour ?? "transparent");
    this.#turn.classList.toggle("own", Boolean(seat?.moves.length));
    this.#turn.hidden = Boolean(own.lobby || own.epilogue);
    const isNewlyAsked = update(this.#undo, undoRequest(own, this.post));
    const hasNewHeading = update(
      this.#heading,
      turnHeading(state, seat, this.#isShared, this.#resultOf(state)?.text),
    );
    if (isNewlyAsked || (hasNewHeading && seat?.moves.length)) this.#panel.scrollTop = 0;
    update(this.#extras, turnExtras(own, seat, this));
  }

  /** @param {State} state */
  #resultOf(state) {
    return this.history.ofThisGame(state).findLast((item) => item.kind === "standings");
  }

  /** The host may be typing names, so it is drawn only once for each game. @param {State} own */
  #drawLobby(own) {
    const offer = JSON.stringify([own.lobby, own.game]);
    if (offer !== this.#lobbyIsFor) replace(this.#lobby, own.lobby && lobby(own.lobby, own.game + 1, this));
    this.#lobbyIsFor = offer;
  }

  /** @param {State} state @param {boolean} hasNews */
  #drawNews(state, hasNews) {
    const items = this.history.ofThisGame(state);
    const latest = this.history.items.slice(-NEWS_IN_SIGHT);
    update(this.#log, newsList(latest, state).reverse());
    const result = this.#resultOf(state);
    update(this.#result, [state.epilogue && epilogue(state.epilogue), result && standings(state, result)]);
    announce(items, this.state);

    const lastOwn = state.own?.last_entry;
    const missed =
      lastOwn == null ? [] : items.filter((item) => item.entry > lastOwn && item.kind !== "move");
    if (this.#hasBeenAway && missed.some((item) => item.text)) {
      const summary = h("summary", {}, t("Since your last move"));
      const list = h("ol", { class: "news" }, newsList(missed, state));
      replace(this.#missed, h("details", { class: "card missed", open: true }, summary, list));
      list.scrollTop = list.scrollHeight;
    } else if (hasNews && missed.length === 0) {
      replace(this.#missed);
    }
    // A question must not wait below the edge of a small screen.
    if (state.question && state.moves.length > 0)
      this.#missed.querySelector("details")?.removeAttribute("open");
    this.#hasBeenAway = false;
  }

  #drawPicks() {
    const { marks } = this.controls;
    this.board.mark(marks);
    if (marks.picked.length > 0) this.#missed.querySelector("details")?.removeAttribute("open");
    const seat = this.seat?.state;
    const secrets = seat?.own?.secrets.filter((each) => each.items.length > 0) ?? [];
    const toggle = () => {
      this.#revealedFor = this.#revealedFor ? null : (this.seat?.state.you ?? null);
      this.draw();
    };
    const isOpen = !this.#isShared || Boolean(this.#revealedFor);
    update(this.#secrets, [
      seat &&
        this.#isShared &&
        button(
          isOpen
            ? t("Hide my secrets")
            : t("Show what only {player} may see", { player: nameOf(seat, seat.you) }),
          toggle,
          { class: "small", "data-key": "reveal", "aria-expanded": isOpen },
        ),
      ...(isOpen ? secrets : []).map(({ holder, name, items }) =>
        h(
          "div",
          { class: "secret" },
          h("h3", {}, holder ? t("{holder}: {secret}", { holder, secret: name }) : name),
          h(
            "div",
            { class: "chips" },
            items.map((item) =>
              this.controls.takes(item)
                ? chip(item, () => this.controls.pick(item))
                : h("span", { class: "chip" }, ...face(item)),
            ),
          ),
        ),
      ),
    ]);
  }

  /** A tap that is not part of a move tells about the place. @param {string | null} id */
  #tap(id) {
    const isTaken = Boolean(this.seat?.state.moves.length) && this.controls.tapPlace(id);
    this.#note.classList.remove("refusal");
    replace(this.#note, !isTaken && id && this.shown?.state.board?.looks[id]?.tip);
  }
}
