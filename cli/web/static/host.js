// The menu's pages for the host: the players' links, and fixing mistakes.

import { button, form, h, name, replace, select, sentence } from "./dom.js";
import { newsList } from "./news.js";
import { playerName } from "./players.js";
import { quoted, t } from "./text.js";

/** @typedef {import("./table.js").TableScreen} TableScreen */
/** @typedef {import("./types.js").Link} Link */

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
function checkbox(label, checked, change) {
  const input = h("input", { type: "checkbox", checked, change: () => change(input.checked) });
  return h("label", { class: "check" }, input, label);
}

/** @param {TableScreen} screen */
export async function linksPage(screen) {
  await screen.device.loadLinks();
  const { links, is_for_this_computer_only: isLocal } = screen.device.links;
  return [
    h(
      "p",
      { class: isLocal ? "request" : "hint" },
      isLocal
        ? sentence(
            t(
              "Only this computer can open these links. To let phones in, start `riskctl serve --host 0.0.0.0`.",
            ),
          )
        : t("Each player scans their own code. Whoever has a link can see that player's secrets."),
    ),
    h(
      "div",
      { class: "grid" },
      links.map((link) => linkCard(screen, link)),
    ),
  ];
}

/** @param {TableScreen} screen @param {Link} link */
function linkCard(screen, link) {
  const { device, state } = screen;
  const { player } = link;
  const who = player ? link.name : link.role === "host" ? t("Host") : t("Television and watchers");
  const address = h("input", {
    readonly: true,
    dir: "ltr",
    value: link.url,
    "aria-label": t("Link for {player}", { player: who }),
    focus: () => address.select(),
  });
  const copy = () => {
    address.select();
    // Browsers offer the clipboard only to pages that are encrypted or local.
    if (navigator.clipboard) navigator.clipboard.writeText(link.url);
    else document.execCommand("copy");
  };
  const replaceLink = () =>
    confirm(t("Replace this link? The old one will stop working.")) &&
    screen.attempt(async () => {
      device.links = await screen.server.post("replace-link", { key: link.key });
      if (link.role === "host") goToHostLink(device.links);
      else await Promise.all([screen.menu.draw(), screen.draw()]);
    });
  const code = h("img", { src: `qr?key=${link.key}`, alt: t("QR code for {player}", { player: who }) });
  return h(
    "article",
    { class: "card link" },
    h("h3", {}, player ? playerName(state, player) : name(who)),
    // The host's own code stays folded, since guests look at this page.
    link.role === "host"
      ? h("details", {}, h("summary", {}, t("Show my own link")), code, address)
      : [code, address],
    h(
      "div",
      { class: "row wrap" },
      h(
        "a",
        { class: "button small", href: `../${link.key}/`, target: "_blank", rel: "noreferrer" },
        t("Open"),
      ),
      button(t("Copy"), copy, { class: "small" }),
      button(t("Replace"), replaceLink, { class: "small" }),
    ),
    player &&
      checkbox(t("Plays on this device"), device.playsHere(player), (playsHere) => {
        device.setPlaysHere(player, playsHere);
        screen.draw();
      }),
    player &&
      state.stage === "playing" &&
      checkbox(t("A bot plays for them"), state.bots.includes(player), (isBot) =>
        screen.post("bot", { player, is_bot: isBot }),
      ),
  );
}

/** @param {import("./types.js").Links} links */
export function goToHostLink({ links }) {
  location.replace(`../${links.find((link) => link.role === "host")?.key}/`);
}

/** @param {TableScreen} screen */
export function hostTools(screen) {
  const replies = h("ol", { class: "news", "aria-live": "polite" });
  /** @param {string} line */
  const send = (line) =>
    screen.attempt(async () => {
      const last = screen.state.news.at(-1)?.number ?? 0;
      /** @type {import("./types.js").State} */
      const state = await screen.server.post("move", { line, revision: screen.state.revision });
      const news = newsList(
        state.news.filter((item) => item.number > last),
        state,
      );
      replace(replies, news.length > 0 ? news : h("li", {}, t("Done.")));
    });
  const line = h("input", {
    type: "text",
    dir: "auto",
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": t("Line"),
    placeholder: "correct ana reserve=3",
  });
  const finish = () => confirm(t("End the game after this round?")) && send("finish");
  return [
    replies,
    correction(screen.state, send),
    h(
      "section",
      {},
      h("h2", {}, t("Any other correction")),
      h("p", { class: "hint" }, t("Type a line as in a transcript.")),
      form(() => send(line.value), { class: "row" }, line, h("button", {}, t("Send"))),
    ),
    h("section", {}, h("h2", {}, t("Out of time?")), button(t("Make this round the last"), finish)),
  ];
}

/** @param {import("./types.js").State} state @param {(line: string) => unknown} send */
function correction({ board, words, players }, send) {
  const { owner: ownerWord, strength: strengthWord } = words;
  if (!board || !ownerWord) return null;
  const places = Object.keys(board.places).map(
    (id) => /** @type {[string, string]} */ ([id, board.looks[id].name]),
  );
  const owners = players.map((each) => /** @type {[string, string]} */ ([each.id, each.name]));
  const owner = select(ownerWord.label, [["", t("Nobody")], ...owners], "");
  const strength = h("input", { type: "number", min: 0, required: true, "aria-label": strengthWord?.label });
  /** @param {string} id */
  const fill = (id) => {
    owner.value = board.places[id].owner ?? "";
    strength.value = `${board.places[id].strength ?? ""}`;
  };
  const place = select(
    t("Place"),
    places.sort((a, b) => a[1].localeCompare(b[1])),
    "",
    fill,
  );
  fill(place.value);
  const correct = () => {
    const amount = strengthWord ? ` ${strengthWord.word}=${strength.value}` : "";
    send(
      `correct ${quoted(place.value)} ${ownerWord.word}=${owner.value ? quoted(owner.value) : "none"}${amount}`,
    );
  };
  return h(
    "section",
    {},
    h("h2", {}, t("Correct the board")),
    form(
      correct,
      { class: "row wrap" },
      place,
      owner,
      strengthWord && strength,
      h("button", {}, t("Correct")),
    ),
  );
}
