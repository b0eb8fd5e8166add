// The host's first page: resume a campaign, or create one.

import { button, form, h, name, replace, sentence } from "./dom.js";
import { goToHostLink } from "./host.js";
import { Refusal } from "./server.js";
import { listing, t } from "./text.js";

/**
 * @typedef {object} Offer
 * @property {{id: string, file: string, games: number | null, in_progress: boolean | null, players: string[], problem: string | null}[]} campaigns
 * @property {{name: string, title: string, description: string, length: string}[]} boxes
 * @property {{name: string, title: string, story: string}[]} house_rules
 */

/** @param {import("./server.js").Server} server */
export async function campaignChooser(server) {
  /** @type {Offer} */
  const offer = await server.get("campaigns");
  const note = h("p", { class: "note refusal", role: "alert" });
  const chooser = h("div", { class: "chooser" });
  /** @param {string} route @param {object} body */
  const choose = async (route, body) => {
    chooser.inert = true;
    try {
      goToHostLink(await server.post(route, body));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      chooser.inert = false;
      replace(note, sentence(refusal.inFull));
      note.scrollIntoView({ block: "nearest" });
    }
  };
  const known = offer.campaigns.map(({ id, file, games, in_progress: isInProgress, players, problem }) => {
    const stand = isInProgress
      ? t("Game {number} is in progress", { number: (games ?? 0) + 1 })
      : t("After game {game}", { game: games ?? 0 });
    const about = problem ? sentence(problem) : `${listing(players)} · ${stand}`;
    return h(
      "li",
      {},
      h("div", {}, h("b", {}, name(file)), h("p", { class: "hint" }, about)),
      !problem && button(t("Resume"), () => choose("resume-campaign", { id }), { class: "primary" }),
    );
  });
  replace(
    chooser,
    known.length > 0 &&
      h(
        "section",
        { class: "card" },
        h("h2", {}, t("Go on with a campaign")),
        h("ul", { class: "rows" }, known),
      ),
    creation(offer, (body) => choose("create-campaign", body)),
    note,
  );
  return chooser;
}

/** @param {Offer} offer @param {(body: object) => unknown} create */
function creation({ boxes, house_rules: houseRules }, create) {
  /** @param {Record<string, any>} input @param {string} title @param {string} about @param {string} [aside] */
  const option = (input, title, about, aside) =>
    h(
      "label",
      { class: "option" },
      h("input", input),
      h("span", {}, h("b", {}, title), aside && h("small", {}, aside), h("span", { class: "hint" }, about)),
    );
  const submit = () => {
    const data = new FormData(element);
    create({ name: data.get("name"), box: data.get("box"), house_rules: data.getAll("house_rule") });
  };
  const element = form(
    submit,
    { class: "card" },
    h("h2", {}, t("Create a campaign")),
    boxes.map((box, index) =>
      option(
        { type: "radio", name: "box", value: box.name, checked: index === 0 },
        box.title,
        box.description,
        box.length,
      ),
    ),
    h(
      "details",
      {},
      h("summary", {}, t("House rules")),
      houseRules.map((rule) =>
        option({ type: "checkbox", name: "house_rule", value: rule.name }, rule.title, rule.story),
      ),
    ),
    h(
      "div",
      { class: "row" },
      h("input", {
        type: "text",
        name: "name",
        dir: "auto",
        maxlength: 40,
        "aria-label": t("Name of the campaign"),
        placeholder: t("Name of the campaign"),
      }),
      h("button", { class: "primary" }, t("Create")),
    ),
  );
  return element;
}
