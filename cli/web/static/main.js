// Draws the whole page from the server's state and the local choices, whenever either changes.

import { showMap } from "./board.js";
import { campaignChooser } from "./campaigns.js";
import { follow } from "./connection.js";
import { h } from "./dom.js";
import { local, recall } from "./local.js";
import { MoveSoFar } from "./move.js";
import { note } from "./news.js";
import { keepAwake } from "./notices.js";
import { languageChooser } from "./options.js";
import { patch } from "./patch.js";
import { newest, scene } from "./scene.js";
import { tidyReplies } from "./server.js";
import { table, title } from "./table.js";
import { language, t } from "./text.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));

/** What stands in place of the table. */
function front() {
  if (local.connection === "gone") return h("p", t("This link no longer works. Ask the host for a new one."));
  if (newest?.stage !== "no_campaign") return null;
  if (newest.role !== "host") return h("p", t("The host is choosing a campaign."));
  return [
    h("p.lead", t("Every game leaves its mark.")),
    h("p", languageChooser()),
    campaignChooser(),
    note(),
  ];
}

function draw() {
  const shown = local.connection === "gone" ? null : scene;
  const soFar = shown?.seat?.moves.length ? new MoveSoFar(shown.seat, shown.hidesSecrets) : null;
  patch(page, [
    shown ? table(shown, soFar) : h("main.front", { key: "front" }, front() && h("h1", "riskctl"), front()),
    local.connection === "lost" &&
      h("p.offline", { role: "status" }, t("The table cannot be reached. Trying again…")),
  ]);
  if (shown) showMap(shown, soFar);
  keepAwake(shown);
  page.ariaBusy = `${tidyReplies() || local.isSending}`;
  page.classList.toggle("waits", local.isSending || !!soFar?.isLoading);
  document.title = shown ? title(shown) : "riskctl";
  document.documentElement.dataset.theme = recall("theme", "");
  document.onkeydown = ({ key }) => key !== "Escape" || document.querySelector("dialog") || soFar?.restart();
}

Object.assign(document.documentElement, { lang: language.code, dir: language.direction });
addEventListener("redraw", draw);
follow();
