// The sheet that opens over the table, with a tab for everything that is not needed at every move.

import { campaignPage } from "./campaigns.js";
import { packetsAndDesk } from "./desk.js";
import { button, h, iconButton } from "./dom.js";
import { hostTools, linksPage } from "./host.js";
import { choose } from "./local.js";
import { note } from "./news.js";
import { optionsPage } from "./options.js";
import { historyPage, playersPage, rulesPage, storyPage } from "./pages.js";
import { talkPage } from "./talk.js";
import { t } from "./text.js";

const FOR_EVERYONE = [
  { name: "players", label: t("Players"), draw: playersPage },
  { name: "talk", label: t("Talk"), draw: talkPage },
  { name: "history", label: t("History"), draw: historyPage },
  { name: "packets", label: t("Packets"), draw: packetsAndDesk },
  { name: "story", label: t("Story"), draw: storyPage },
  { name: "rules", label: t("Rules"), draw: rulesPage },
  { name: "options", label: t("Options"), draw: optionsPage },
];
const FOR_THE_HOST = [
  { name: "links", label: t("Invite"), draw: linksPage },
  { name: "tools", label: t("Host"), draw: hostTools },
  { name: "campaign", label: t("Campaign"), draw: campaignPage },
];

/** @param {import("./scene.js").Scene} scene @param {string} open */
export function menu(scene, open) {
  const tabs = [...FOR_EVERYONE, ...(scene.own.role === "host" ? FOR_THE_HOST : [])];
  const buttons = tabs.map(({ name, label }) =>
    button(label, () => choose({ tab: name, note: null }), { class: "quiet", "aria-current": name === open }),
  );
  const close = () => choose({ tab: null, note: null });
  return h(
    "dialog.sheet",
    {
      "aria-label": t("Menu"),
      onappear: (event) => event.currentTarget.showModal(),
      onclose: (event) => event.currentTarget.isConnected && close(),
      onclick: (event) => void (event.target === event.currentTarget && close()),
    },
    h("header", h("nav", buttons), iconButton("close", t("Close"), close)),
    note(),
    h("div.sheet-page", { tabindex: 0, key: open }, tabs.find(({ name }) => name === open)?.draw(scene)),
  );
}
