// The owner's page, with every campaign, and what a host can do with a campaign as a whole.

import { button, form, h, input, list, sentence } from "./dom.js";
import { hostLink } from "./host.js";
import { choose, local, recall, remember } from "./local.js";
import { paceChooser } from "./pace.js";
import { section } from "./pages.js";
import { attempt, fetched, post, send, upload } from "./server.js";
import { listing, t } from "./text.js";

const OWN = { link: "" };

/** The owner's browser remembers the way back to the list. @param {Links} links */
function enter(links) {
  remember("owner's page", location.pathname);
  location.assign(hostLink(links));
}

export function campaignChooser() {
  const offer = fetched("", "campaigns").value;
  if (!offer) return null;
  /** @param {boolean} archived */
  const rows = (archived) =>
    list("ul.rows", offer.campaigns.filter((each) => each.is_archived === archived).map(campaignRow));
  const [going, archived] = [rows(false), rows(true)];
  return h(
    "div.chooser",
    going && h("section.card.known", h("h2", t("Go on with a campaign")), going),
    creation(offer),
    archived && h("details.card", h("summary", t("Archived")), archived),
    uploader(enter),
  );
}

/** @param {KnownCampaign} campaign */
function campaignRow({ id, file, games, in_progress, players, problem }) {
  const game = games ?? 0;
  const stand = in_progress
    ? t("Game {number} is in progress", { number: game + 1 })
    : game
      ? t("After game {game}", { game })
      : t("A new campaign");
  const about = problem ? sentence(problem) : [listing(players), stand].filter(Boolean).join(" · ");
  const resume = () => attempt(() => post(OWN, "resume-campaign", { id }).then(enter));
  return [
    h("div", h("b", h("bdi", file)), h("p.hint", about)),
    !problem && button(t("Resume"), resume, { class: "primary" }),
  ];
}

/** @param {(links: Links) => void} then */
function uploader(then) {
  return button(t("Upload a campaign"), () => {
    const field = Object.assign(document.createElement("input"), { type: "file" });
    field.onchange = () => [...(field.files ?? [])].map((file) => attempt(() => upload(file).then(then)));
    field.click();
  });
}

/** @param {import("./scene.js").Scene} scene */
export function campaignPage({ own, links }) {
  const ownersPage = recall("owner's page", "");
  const names = (links?.links ?? []).map(({ player, name }) => {
    /** @param {FormData} fields */
    const rename = (fields) => send(own, "rename", { player: player ?? "", name: `${fields.get("name")}` });
    const field = input(t("New name for {player}", { player: name }), { key: name, name: "name" });
    return player && form("row", rename, field, h("button", t("Rename")));
  });
  const archive = async () =>
    confirm(t("Archive this campaign? Its links stop working until the server's owner resumes it.")) &&
    (await attempt(() => post(own, "archive", {}))) &&
    location.assign(ownersPage || location.href);
  return [
    ownersPage && h("p", h("a.button", { href: ownersPage }, t("All campaigns"))),
    h(
      "section",
      paceChooser({ pace: own.pace, deadline: own.deadline ? `${own.deadline}s` : "off" }, (chosen) =>
        send(own, "pace", chosen),
      ),
    ),
    section(t("Rename a player"), names),
    h(
      "section",
      h("h2", t("The campaign's file")),
      h("p.hint", t("An upload becomes a campaign of its own, with new links.")),
      h(
        "div.row.wrap",
        h("a.button", { href: "download", download: true }, t("Download")),
        uploader((links) => location.assign(hostLink(links))),
        button(t("Archive"), archive, { class: "danger" }),
      ),
    ),
  ];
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
  const boxOptions = boxes.map(({ name, title, description, length, version, author }) => {
    const made = author && t("Version {version}, by {author}", { version, author });
    const field = { type: "radio", name: "box", value: name, checked: name === box };
    return option(
      { ...field, oninput: () => choose({ box: name }) },
      title,
      description,
      [length, made].filter(Boolean).join(" · "),
    );
  });
  const rules = house_rules
    .filter((rule) => rule.boxes.includes(box))
    .map(({ name, title, story }) => option({ type: "checkbox", name: "rule", value: name }, title, story));
  /** @param {FormData} fields */
  const create = (fields) => {
    const body = { name: `${fields.get("name")}`, box, house_rules: fields.getAll("rule").map(String) };
    attempt(() => post(OWN, "create-campaign", { ...body, ...local.newPace }).then(enter));
  };
  const name = input(t("Name of the campaign"), { name: "name", maxlength: 40, required: false });
  return form(
    "card",
    create,
    h("h2", t("Create a campaign")),
    boxOptions,
    rules.length > 0 && h("details", h("summary", t("House rules")), rules),
    paceChooser(local.newPace, (newPace) => choose({ newPace })),
    h("div.row", name, h("button.primary", t("Create"))),
  );
}
