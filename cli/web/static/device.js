// Who plays on this device. A seat's page has one player. The host's page can play for any of them.

import { Server } from "./server.js";
import { forThisLink, recall, remember } from "./settings.js";

/** @typedef {import("./types.js").State} State */

/**
 * @typedef {object} Viewpoint
 * @property {State} state
 * @property {Server} server
 */

/** The ids of the players who can move or answer now. @param {State} state */
export function awaited(state) {
  return state.question?.players ?? (state.mover ? [state.mover] : []);
}

export class Device {
  /** @type {import("./types.js").Links} */
  links = { is_for_this_computer_only: false, links: [] };
  #linksAreFor = "";

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
  }

  get seats() {
    return this.links.links.filter((link) => link.role === "seat");
  }

  /** Until the host says otherwise, people play here if they can play nowhere else. @param {string} id */
  playsHere(id) {
    const usual = this.links.is_for_this_computer_only || this.seats.length === 1;
    return recall(forThisLink(`plays here ${id}`), usual);
  }

  /** @param {string} id @param {boolean} playsHere */
  setPlaysHere(id, playsHere) {
    remember(forThisLink(`plays here ${id}`), playsHere);
  }

  async loadLinks() {
    this.links = await this.server.get("links");
  }

  /** The links of the people on this device who are asked the open question. @param {State} state */
  askedHere(state) {
    const asked = state.role === "host" ? (state.question?.players ?? []) : [];
    return this.seats
      .filter(({ player }) => player && asked.includes(player) && this.playsHere(player))
      .map((link) => new Server(`../${link.key}/`));
  }

  /**
   * The seat to show controls for, and whether other players look at this screen too.
   * @param {State} state
   * @returns {Promise<{seat: Viewpoint | null, isShared: boolean}>}
   */
  async seatToShow(state) {
    if (state.role !== "host")
      return { seat: state.you ? { state, server: this.server } : null, isShared: false };
    const players = state.players.map((player) => player.id).join();
    if (players !== this.#linksAreFor) await this.loadLinks();
    this.#linksAreFor = players;

    const here = this.seats.filter((link) => this.playsHere(link.player ?? ""));
    const needed = state.undo?.waiting_for ?? awaited(state).filter((id) => !state.bots.includes(id));
    const link =
      here.length === 1 ? here[0] : needed.map((id) => here.find((each) => each.player === id)).find(Boolean);
    const server = link && new Server(`../${link.key}/`);
    try {
      return {
        seat: server ? { state: await server.get("state"), server } : null,
        isShared: here.length > 1,
      };
    } catch (refusal) {
      this.#linksAreFor = ""; // The link may have been replaced.
      throw refusal;
    }
  }
}
