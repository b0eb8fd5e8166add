// The menu's page on which players write to the table, or to one of them.

import { button, form, h, icon, input, select } from "./dom.js";
import { choose, forThisLink, local, recall, remember } from "./local.js";
import { playerName } from "./players.js";
import { attempt, fetched, post } from "./server.js";
import { moment, t } from "./text.js";

/** @import { Scene, View } from "./scene.js" */

/** @param {View} view */
const setting = (view) => forThisLink(`talk read ${view.you}`);

/** It has a dot while something is unread. @param {Scene} scene */
export function talkButton({ state, isShared }) {
  const people = state.players.filter(({ id, is_seated }) => is_seated && !state.bots.includes(id));
  const isUnread = state.last_remark > recall(setting(state), 0);
  const label = isUnread ? t("Talk, with something new") : t("Talk");
  const look = { class: `quiet square ${isUnread ? "unread" : ""}`, "aria-label": label, title: label };
  const isOfUse = state.last_remark > 0 || (people.length > 1 && !isShared && state.role !== "watch");
  return isOfUse && button(icon("talk"), () => choose({ tab: "talk", note: null }), look);
}

/** @param {Scene} scene */
export function talkPage({ state }) {
  const remarks = fetched(state.link, "talk", state.last_remark).value;
  if (state.last_remark > recall(setting(state), 0)) remember(setting(state), state.last_remark);
  const others = state.players.filter(({ id, is_seated }) => is_seated && id !== state.you);
  const listeners = [
    ["", t("To everyone")],
    ...others.map(({ id, name }) => [id, t("Only to {player}", { player: name })]),
  ];
  const to = state.you && others.some(({ id }) => id === local.talkingTo) ? local.talkingTo : "";
  /** @param {FormData} fields */
  const write = (fields) =>
    attempt(async () => {
      await post(state, "talk", { text: `${fields.get("text")}`, to: to || null });
      document.querySelector("form.talk input")?.closest("form")?.reset();
      choose({ talkingTo: to });
    });
  return [
    state.role !== "watch" &&
      form(
        "talk",
        write,
        state.you && select(t("To whom"), listeners, to, (talkingTo) => choose({ talkingTo })),
        h(
          "div.row",
          input(t("Write something"), { name: "text", maxlength: 500 }),
          h("button.primary", t("Send")),
        ),
      ),
    remarks?.length === 0 && h("p.hint", t("Nobody has written anything yet.")),
    h("ol.remarks", { "aria-live": "polite" }, remarks?.map((each) => remark(state, each)).reverse()),
  ];
}

/** @param {View} state @param {Remark} remark */
function remark(state, { between: [from, to], words, time }) {
  return h(
    "li.card",
    { key: time, class: to && "private" },
    h(
      "p.hint",
      from ? playerName(state, from) : h("b", t("Host")),
      to && [` ${t("only to")} `, playerName(state, to)],
      ` · ${moment(time)}`,
    ),
    h("p", { dir: "auto" }, words),
  );
}
