// The host's first page: resume a campaign, or create one.

import { button, form, h, input, list, sentence } from "./dom.js";
import { goToHostLink } from "./host.js";
import { choose, local } from "./local.js";
import { attempt, fetched, post } from "./server.js";
import { listing, t } from "./text.js";

const OWN = { link: "" };

export function campaignChooser() {
  const offer = fetched("", "campaigns").value;
  const known = offer?.campaigns.map(({ id, file, games, in_progress, players, problem }) => {
    const game = games ?? 0;
    const stand = in_progress
      ? t("Game {number} is in progress", { number: game + 1 })
      : t("After game {game}", { game });
    const about = problem ? sentence(problem) : [listing(players), stand].filter(Boolean).join(" · ");
    const resume = () => attempt(() => post(OWN, "resume-campaign", { id }).then(goToHostLink));
    return [
      h("div", h("b", h("bdi", file)), h("p.hint", about)),
      !problem && button(t("Resume"), resume, { class: "primary" }),
    ];
  });
  const resuming =
    !!known?.length && h("section.card", h("h2", t("Go on with a campaign")), list("ul.rows", known));
  return offer && h("div.chooser", resuming, creation(offer));
}

/**
 * @param {import("./patch.js").Attributes} field
 * @param {string} title @param {string} about @param {string} [aside]
 */
function option(field, title, about, aside) {
  const words = h("span", h("b", title), aside && h("small", aside), h("span.hint", about));
  return h("label.option", { key: field.value }, h("input", field), words);
}

/** @param {Campaigns} offer */
function creation({ boxes, house_rules }) {
  const box = local.box ?? boxes[0].name;
  const boxOptions = boxes.map(({ name, title, description, length }) => {
    const field = { type: "radio", name: "box", value: name, checked: name === box };
    return option({ ...field, oninput: () => choose({ box: name }) }, title, description, length);
  });
  const rules = house_rules
    .filter((rule) => rule.boxes.includes(box))
    .map(({ name, title, story }) => option({ type: "checkbox", name: "rule", value: name }, title, story));
  /** @param {FormData} fields */
  const create = (fields) => {
    const body = { name: `${fields.get("name")}`, box, house_rules: fields.getAll("rule").map(String) };
    attempt(() => post(OWN, "create-campaign", body).then(goToHostLink));
  };
  const name = input(t("Name of the campaign"), { name: "name", maxlength: 40, required: false });
  return form(
    "card",
    create,
    h("h2", t("Create a campaign")),
    boxOptions,
    rules.length > 0 && h("details", h("summary", t("House rules")), rules),
    h("div.row", name, h("button.primary", t("Create"))),
  );
}
