// The sheet that opens over the table, with a tab for everything that is not needed at every move.

import { campaignChooser } from "./campaigns.js";
import { button, h, iconButton, replace } from "./dom.js";
import { hostTools, linksPage } from "./host.js";
import { historyPage, optionsPage, packetsPage, playersPage, rulesPage, storyPage } from "./pages.js";
import { t } from "./text.js";

/** @typedef {import("./table.js").TableScreen} TableScreen */

/**
 * @typedef {object} Tab
 * @property {string} label
 * @property {(screen: TableScreen) => import("./dom.js").Child | Promise<import("./dom.js").Child>} draw
 * @property {(state: import("./types.js").State) => unknown} [follows] It is drawn again when this changes.
 * @property {boolean} [isForTheHost]
 */

/** @returns {Record<string, Tab>} */
function tabs() {
  return {
    players: { label: t("Players"), draw: playersPage, follows: (state) => state.revision },
    history: { label: t("History"), draw: historyPage },
    packets: { label: t("Packets"), draw: packetsPage, follows: (state) => state.packets },
    story: { label: t("Story"), draw: storyPage },
    rules: { label: t("Rules"), draw: rulesPage },
    options: { label: t("Options"), draw: optionsPage, follows: (state) => state.own?.standing },
    links: {
      label: t("Invite"),
      draw: linksPage,
      follows: (state) => [state.game, state.bots],
      isForTheHost: true,
    },
    tools: { label: t("Host"), draw: hostTools, isForTheHost: true },
    campaigns: {
      label: t("Campaigns"),
      draw: (screen) => campaignChooser(screen.server),
      isForTheHost: true,
    },
  };
}

export class Menu {
  #tabs = h("nav");
  #page = h("div", { class: "sheet-page", tabindex: 0 });
  note = h("p", { class: "note", role: "alert" });
  element = h("dialog", { class: "sheet", "aria-label": t("Menu") });
  #current = "players";
  #drawnFrom = "";

  /** @param {TableScreen} screen */
  constructor(screen) {
    this.screen = screen;
    const close = iconButton("close", t("Close"), () => this.element.close());
    this.element.append(h("header", {}, this.#tabs, close), this.note, this.#page);
    this.element.addEventListener("click", (event) => event.target === this.element && this.element.close());
  }

  /** @param {string} [name] */
  open(name = this.#current) {
    const offered = Object.entries(tabs()).filter(
      ([, tab]) => !tab.isForTheHost || this.screen.state.role === "host",
    );
    this.#current = name;
    replace(
      this.#tabs,
      offered.map(([key, tab]) =>
        button(tab.label, () => this.open(key), {
          class: "quiet",
          "aria-current": key === name,
          "data-key": key,
        }),
      ),
    );
    replace(this.#page);
    if (!this.element.open) this.element.showModal();
    this.#tabs.querySelector("[aria-current=true]")?.scrollIntoView({ inline: "nearest", block: "nearest" });
    this.draw();
  }

  refresh() {
    if (this.element.open && this.#followed() !== this.#drawnFrom) this.draw();
  }

  draw() {
    const name = this.#current;
    this.#drawnFrom = this.#followed();
    return this.screen.attempt(async () => {
      const content = await tabs()[name].draw(this.screen);
      if (name === this.#current) replace(this.#page, content);
    });
  }

  #followed() {
    const state = this.screen.seat?.state ?? this.screen.state;
    return JSON.stringify(tabs()[this.#current].follows?.(state) ?? null);
  }
}
