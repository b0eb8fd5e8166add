// The menu's pages for the host: the players' links, and fixing mistakes.

import { button, form, h, input, select, sentence } from "./dom.js";
import { choose, forThisLink, local, remember } from "./local.js";
import { playerName } from "./players.js";
import { receive } from "./scene.js";
import { attempt, post, send } from "./server.js";
import { digits, NUMERIC, numberIn, quoted, t } from "./text.js";

/** @import { Scene, View } from "./scene.js" */

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function checkbox(label, checked, change) {
  return h("label.check", h("input", { type: "checkbox", checked, oninput: () => change(!checked) }), label);
}

/**
 * Browsers offer `navigator.clipboard` only to pages that are encrypted or local.
 * @param {string} text @param {Node} from
 */
function copy(text, from) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  getSelection()?.selectAllChildren(from); // Safari copies only while something is selected.
  document.execCommand("copy");
}

/** @param {Links} links */
export const hostLink = ({ links }) => `../${links.find((link) => link.role === "host")?.key}/`;

/** @param {Scene} scene */
export function linksPage(scene) {
  const warning = t(
    "Only this computer can open these links. To let phones in, start `riskctl serve --host 0.0.0.0`.",
  );
  return [
    scene.links?.is_for_this_computer_only
      ? h("p.request", sentence(warning))
      : h("p.hint", t("Each player scans their own code. Whoever has a link can see that player's secrets.")),
    h(
      "div.grid",
      scene.links?.links.map((link) => linkCard(scene, link)),
    ),
  ];
}

/** @param {Scene} scene @param {LinkView} link */
function linkCard({ own, here }, { player, name, role, key, url }) {
  const who = { player: player ? name : role === "host" ? t("Host") : t("Television and watchers") };
  const code = [
    h("img", { src: `qr?key=${key}`, alt: t("QR code for {player}", who) }),
    input(t("Link for {player}", who), {
      readonly: true,
      value: url,
      onfocus: (e) => e.currentTarget.select(),
    }),
  ];
  const replace = async () => {
    if (!confirm(t("Replace this link? The old one will stop working."))) return;
    const links = await attempt(() => post(own, "replace-link", { key }));
    if (links && role === "host") location.replace(hostLink(links));
    else receive();
  };
  /** @param {boolean} playsHere */
  const setPlaysHere = (playsHere) => {
    remember(forThisLink(`plays here ${player}`), playsHere);
    receive();
  };
  return h(
    "article.card.link",
    h("h3", player ? playerName(own, player) : who.player),
    // The host's own code stays folded, since guests look at this page.
    role === "host" ? h("details", h("summary", t("Show my own link")), code) : code,
    h(
      "div.row.wrap",
      h("a.button.small", { href: `../${key}/`, target: "_blank", rel: "noreferrer" }, t("Open")),
      button(t("Copy"), (event) => copy(url, event.currentTarget), { class: "small" }),
      button(t("Replace"), replace, { class: "small" }),
    ),
    player && [
      checkbox(
        t("Plays on this device"),
        here.some(({ id }) => id === player),
        setPlaysHere,
      ),
      own.stage === "playing" &&
        checkbox(t("A bot plays for them"), own.bots.includes(player), (is_bot) =>
          send(own, "bot", { player, is_bot }),
        ),
    ],
  );
}

/** Sends a line of a transcript, and shows what came of it. @param {View} own @param {string} line */
async function sendLine(own, line) {
  const after = await attempt(() => post(own, "move", { line }));
  const fresh = after?.news.filter((item) => item.number > (own.news.at(-1)?.number ?? 0));
  const text = fresh?.flatMap((item) => item.data.lines ?? (item.text || [])).join("\n");
  if (after) choose({ note: { text: text || t("Done.") } });
}

/** @param {Scene} scene */
export function hostTools({ own }) {
  const example = "correct ana reserve=3";
  const line = input(t("Line"), {
    name: "line",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: example,
  });
  const finish = () => confirm(t("End the game after this round?")) && sendLine(own, "finish");
  return [
    correction(own),
    h(
      "section",
      h("h2", t("Any other correction")),
      h("p.hint", t("Type a line as in a transcript.")),
      form("row", (fields) => sendLine(own, `${fields.get("line")}`), line, h("button", t("Send"))),
    ),
    h("section", h("h2", t("Out of time?")), button(t("Make this round the last"), finish)),
  ];
}

/** @param {View} own */
function correction(own) {
  const { board, words, players } = own;
  if (!board || !words.owner) return null;
  const places = Object.keys(board.places).map((id) => [id, board.looks[id].name]);
  places.sort((a, b) => a[1].localeCompare(b[1]));
  const id = local.correction.id in board.places ? local.correction.id : places[0][0];
  // Only what the host has changed is sent. The rest follows the board.
  const { owner, strength } = local.correction;
  /** @param {Partial<typeof local.correction>} change */
  const edit = (change) => choose({ correction: { ...local.correction, id, ...change } });
  const correct = async () => {
    const settings = [
      owner !== undefined && `${words.owner?.id}=${owner ? quoted(owner) : "none"}`,
      strength !== undefined && `${words.strength?.id}=${numberIn(strength)}`,
    ];
    await sendLine(own, `correct ${quoted(id)} ${settings.filter(Boolean).join(" ")}`);
    if (!local.note?.isRefusal) choose({ correction: { id } });
  };
  const owners = [["", t("Nobody")], ...players.map(({ id, name }) => [id, name])];
  const fields = [
    select(t("Place"), places, id, (id) => choose({ correction: { id } })),
    select(words.owner.name, owners, owner ?? board.places[id].owner ?? "", (owner) => edit({ owner })),
    words.strength &&
      input(words.strength.name, {
        ...NUMERIC,
        required: strength !== undefined,
        value: strength ?? digits(`${board.places[id].strength ?? ""}`.replace("?", "")),
        oninput: (event) => edit({ strength: event.currentTarget.value }),
      }),
    h("button", { disabled: (owner ?? strength) === undefined }, t("Correct")),
  ];
  return h("section", h("h2", t("Correct the board")), form("row wrap", correct, fields));
}
