// Talks to the server through one link.

import { inLanguage, t } from "./text.js";

/** @typedef {import("./types.js").State} State */

const RETRY_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 40_000; // The server sends a heartbeat well within this.

export class Refusal extends Error {
  /** @param {number} status @param {string} message @param {string[]} [notes] */
  constructor(status, message, notes = []) {
    super(message);
    this.status = status;
    this.inFull = [message, ...notes].join(" ");
  }
}

export class Server {
  /** @param {string} [base] Another link of the same table. */
  constructor(base = "") {
    this.base = base;
  }

  /** @param {string} route @param {string[][]} [query] */
  get(route, query) {
    return this.#request(inLanguage(route, query), {});
  }

  /** @param {string} route @param {object} [body] */
  post(route, body = {}) {
    const headers = { "Content-Type": "application/json" };
    return this.#request(inLanguage(route), { method: "POST", headers, body: JSON.stringify(body) });
  }

  /** @param {string} route @param {RequestInit} options @returns {Promise<any>} */
  async #request(route, options) {
    let response;
    let body;
    try {
      response = await fetch(this.base + route, options);
      body = await response.json();
    } catch {
      throw new Refusal(0, t("The table cannot be reached."));
    }
    if (!response.ok) throw new Refusal(response.status, body.message, body.notes);
    return body;
  }
}

/** Follows the table's state. It connects again by itself, also after a phone has slept. */
export class Stream {
  /** @type {EventSource | undefined} */
  #source;
  #timer = 0;

  /**
   * @param {object} listener
   * @param {() => number} listener.pace
   * @param {(state: State, isFirst: boolean) => void} listener.onState
   * @param {(isGone: boolean) => void} listener.onLost With `isGone`, the link no longer works.
   */
  constructor(listener) {
    this.listener = listener;
    document.addEventListener("visibilitychange", () => this.connect());
    window.addEventListener("online", () => this.connect());
  }

  connect() {
    this.#source?.close();
    // Bots need not wait for a page that nobody looks at.
    const source = new EventSource(
      inLanguage("events", [["pace", `${document.hidden ? 0 : this.listener.pace()}`]]),
    );
    let isFirst = true;
    this.#source = source;
    this.#connectIn(SILENCE_MILLISECONDS);
    source.addEventListener("heartbeat", () => this.#connectIn(SILENCE_MILLISECONDS));
    source.addEventListener("message", (event) => {
      this.#connectIn(SILENCE_MILLISECONDS);
      this.listener.onState(JSON.parse(event.data), isFirst);
      isFirst = false;
    });
    source.addEventListener("error", async () => {
      source.close();
      this.#connectIn(RETRY_MILLISECONDS);
      const status = await new Server().get("state").then(
        () => 200,
        (refusal) => refusal.status,
      );
      if (source !== this.#source) return;
      if (status === 404) clearTimeout(this.#timer);
      this.listener.onLost(status === 404);
    });
  }

  /** @param {number} milliseconds */
  #connectIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.connect(), milliseconds);
  }
}
