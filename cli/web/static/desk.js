// The desk at which a packet is written. Its text stays on this device until it is checked or sealed.

import { button, h, input, select, sentence } from "./dom.js";
import { checkbox } from "./host.js";
import { choose, forThisLink, local, recall, remember } from "./local.js";
import { packetsPage, section } from "./pages.js";
import { attempt, fetched, post, Refusal, send } from "./server.js";
import { number, t } from "./text.js";

/**
 * @import { Scene, View } from "./scene.js"
 * @typedef {{isOpen: boolean, replaces: boolean, word: string, verdict: Verdict | null}} Writing
 */

const TYPING_MILLISECONDS = 600;
const FEWEST_ROWS = 8;
let timer = 0;
let isChecking = false;

const written = () => recall(forThisLink("packet"), "");
/** @param {Partial<Writing>} changes */
const note = (changes) => choose({ writing: { ...local.writing, ...changes } });

/** @param {Scene} scene */
export function packetsAndDesk(scene) {
  const { own } = scene;
  const desk = own.role === "watch" ? null : fetched("", "desk", own.revision).value;
  const [example] = Object.values(desk?.examples ?? {});
  if (desk && example && local.writing.isOpen) return editor(own, desk);
  const start = () => {
    note({ isOpen: true });
    write(written() || example);
  };
  return [example && button(t("Write a packet"), start), packetsPage(scene), desk && hostsPart(own, desk)];
}

/** @param {View} own @param {Desk} desk */
function hostsPart(own, { people, writers, envelopes }) {
  const allowed = Object.entries(people).map(([id, name]) => {
    const players = writers.includes(id) ? writers.filter((each) => each !== id) : [...writers, id];
    return checkbox(name, writers.includes(id), () => send(own, "writers", { players }));
  });
  const question = t("Retire this packet? All that it brought goes with it.");
  const inTheBox = Object.entries(envelopes).map(([place, label]) => {
    const retire = () => confirm(question) && send(own, "move", { line: `campaign retire ${place}` });
    return [h("bdi", label || t("It has no label.")), button(t("Retire"), retire, { class: "small" })];
  });
  return [section(t("Who may write a packet"), allowed), section(t("Take a packet out"), inTheBox)];
}

/**
 * Says whether the packet fits. An answer about an earlier text is not shown.
 * @param {{quick?: boolean, scratch?: boolean, seal?: boolean}} how
 */
async function check(how) {
  clearTimeout(timer);
  const text = written();
  /** @param {Verdict} verdict */
  const show = (verdict) => text === written() && note({ verdict });
  try {
    show(await post({ link: "" }, "packet", { text, replace: local.writing.replaces, ...how }));
    return true;
  } catch (refusal) {
    if (!(refusal instanceof Refusal && refusal.problems.length > 0)) throw refusal;
    show({ problems: refusal.problems, guide: [], scratch: "" });
    return false;
  }
}

/** It is checked at a pause in the typing, and never twice at once. @param {string} text */
function write(text) {
  remember(forThisLink("packet"), text);
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    if (isChecking) return write(written());
    isChecking = true;
    await check({ quick: true }).catch(() => note({ verdict: null }));
    isChecking = false;
  }, TYPING_MILLISECONDS);
}

/** A player keeps their text, in case of an undo. The host's screen may be shared. @param {View} own */
async function seal(own) {
  const isSure = confirm(t("Seal this packet? Nobody can read it until it opens."));
  if (!(isSure && (await attempt(() => check({ seal: true }))))) return;
  if (own.role === "host") remember(forThisLink("packet"), "");
  note({ isOpen: false, replaces: false, verdict: null });
}

/** @param {View} own @param {Desk} desk */
function editor(own, { examples }) {
  const { verdict, replaces } = local.writing;
  const [text, problems, disabled] = [written(), verdict?.problems ?? [], local.isSending];
  const mayGo = () =>
    Object.values(examples).includes(text) || confirm(t("Put the example in place of your text?"));
  const startFrom = (/** @type {string} */ title) => (title && mayGo() ? write(examples[title]) : choose());
  const offered = ["", ...Object.keys(examples)].map((title) => [title, title || t("Start from an example")]);
  const replace = () => {
    note({ replaces: !replaces });
    write(text);
  };
  const scratch = { href: `../${verdict?.scratch}/`, target: "_blank", rel: "noreferrer" };
  return [
    h(
      "div.row",
      button(t("Back"), () => note({ isOpen: false }), { class: "quiet" }),
      select(t("Start from an example"), offered, "", startFrom),
    ),
    h("p.hint", t("Write it here, or paste a wrapped packet. Only you can see it.")),
    h("div", source(text, problems), h("div.verdict", { role: "status" }, verdict && mistakes(problems))),
    own.role === "host" && checkbox(t("It replaces the packet of the same name"), replaces, replace),
    h(
      "div.row",
      button(t("Try it"), () => attempt(() => check({ scratch: true })), { disabled }),
      button(t("Seal it"), () => seal(own), { class: "primary", disabled }),
    ),
    disabled && h("p.hint", t("Bots are trying it. This may take a moment.")),
    verdict?.scratch && h("a.button", scratch, t("Play the scratch game")),
    section(t("What the players will read"), (verdict?.guide ?? []).map(sentence)),
    lookup(own),
  ];
}

/** @param {string} text @param {Mistake[]} problems */
function source(text, problems) {
  const rows = Math.max(text.split("\n").length, FEWEST_ROWS);
  const numbers = Array.from({ length: rows }, (_, index) =>
    h("li", { class: problems.some(({ line }) => line === index + 1) && "wrong" }, `${index + 1}`),
  );
  const plain = { wrap: "off", spellcheck: "false", autocapitalize: "off", autocorrect: "off" };
  const field = { ...plain, "aria-label": t("The packet"), rows: rows + 1, value: text };
  return h(
    "div.source",
    { dir: "ltr" },
    h("ol", { "aria-hidden": true }, numbers),
    h("textarea", { ...field, oninput: (event) => write(event.currentTarget.value) }),
  );
}

/** @param {Mistake[]} problems */
function mistakes(problems) {
  const rows = problems.map(({ line, message, notes, is_warning }) => {
    const where = h("b", { class: !is_warning && "wrong" }, t("Line {line}:", { line: number(line) }));
    return h("p.request", { dir: "auto" }, where, " ", sentence([message, ...notes].join(" ")));
  });
  return rows.length > 0 ? rows : h("p.hint", t("No mistakes so far."));
}

/** @param {View} own */
function lookup({ packets }) {
  const { word } = local.writing;
  const found = word ? fetched("", "names", packets.open.length, [["word", word]]).value : null;
  const names = found?.names.map((name) => button(name, () => note({ word: name }), { class: "chip" }));
  const [label, field] = [t("Look up a name, such as turn_start"), { value: word, autocapitalize: "off" }];
  return h(
    "section.lookup",
    input(label, { ...field, oninput: (event) => note({ word: event.currentTarget.value }) }),
    h("div.chips", { dir: "ltr" }, names),
    found && h("pre", { dir: "ltr" }, found.page.join("\n")),
  );
}
