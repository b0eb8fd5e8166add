// Connects to the table, and shows the screen that its state calls for.

import { campaignChooser } from "./campaigns.js";
import { h, replace } from "./dom.js";
import { languageChooser } from "./languages.js";
import { Server, Stream } from "./server.js";
import { applyTheme, pace } from "./settings.js";
import { TableScreen } from "./table.js";
import { t } from "./text.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));

/** @type {TableScreen | null} */
let table = null;
let isChoosing = false;

/** @param {string} text */
function showNotice(text) {
  replace(page, h("main", { class: "front" }, h("h1", {}, "riskctl"), h("p", {}, text)));
}

const stream = new Stream({
  pace,
  async onState(state, isFirst) {
    offline.hidden = true;
    if (state.stage !== "no_campaign") {
      if (!table) {
        table = new TableScreen(new Server(), () => stream.connect());
        replace(page, table.element);
      }
      table.receive(state, isFirst);
    } else if (table) {
      location.reload();
    } else if (state.role !== "host") {
      showNotice(t("The host is choosing a campaign."));
    } else if (!isChoosing) {
      isChoosing = true;
      const heading = [
        h("h1", {}, "riskctl"),
        h("p", { class: "lead" }, t("Every game leaves its mark.")),
        h("p", {}, languageChooser()),
      ];
      replace(page, h("main", { class: "front" }, heading, await campaignChooser(new Server())));
    }
  },
  onLost(isGone) {
    offline.textContent = t("The table cannot be reached. Trying again…");
    offline.hidden = isGone;
    if (isGone) {
      table = null;
      showNotice(t("This link no longer works. Ask the host for a new one."));
    }
  },
});

// A field for a number takes only Latin digits, and a Persian keyboard types others.
document.addEventListener("beforeinput", (event) => {
  const typed = event.data ?? "";
  const latin = typed.replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`);
  if (latin !== typed && event.target instanceof HTMLInputElement && event.target.type === "number") {
    event.preventDefault();
    document.execCommand("insertText", false, latin);
  }
});

applyTheme();
stream.connect();
