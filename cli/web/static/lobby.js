// Before a game, the host says who plays.

import { button, form, h, iconButton, replace, select, sentence } from "./dom.js";
import { Refusal } from "./server.js";
import { t } from "./text.js";

/** @typedef {import("./types.js").Seat} Seat */

/**
 * @param {import("./types.js").Lobby} offer
 * @param {number} game
 * @param {import("./table.js").TableScreen} screen
 */
export function lobby(offer, game, screen) {
  /** @type {Seat[]} */
  const seats = [];
  const list = h("ol", { class: "seats" });
  const note = h("div", { class: "note", role: "alert" });
  const orders = /** @type {[string, string][]} */ ([["", t("as listed")], ...Object.entries(offer.orders)]);
  const order = select(t("Order of play"), orders, offer.order);

  const strengths = /** @type {[string, string][]} */ ([
    ["search", t("strong")],
    ["default", t("easy")],
  ]);
  const opponent = select(t("The bots are"), strengths, offer.opponent);
  const opponentRow = h("label", { class: "row" }, t("The bots are"), opponent);

  const freeColour = () =>
    offer.colours.find(({ id }) => !seats.some((seat) => seat.colour === id))?.id ?? null;
  const draw = () => {
    replace(list, seats.map(row));
    opponentRow.hidden = !seats.some((seat) => seat.is_bot);
  };
  /** @param {boolean} isBot */
  const add = (isBot) => {
    seats.push({ name: "", colour: freeColour(), is_bot: isBot });
    draw();
    if (!isBot) list.lastElementChild?.querySelector("input")?.focus();
  };
  /** @param {number} index @param {number | null} to Null takes the seat away. */
  const move = (index, to) => {
    const moved = seats.splice(index, 1);
    if (to !== null) seats.splice(to, 0, ...moved);
    draw();
  };

  /** @param {Seat} seat @param {number} index */
  function row(seat, index) {
    const label = t("Name of player {number}", { number: index + 1 });
    const input = h("input", {
      type: "text",
      dir: "auto",
      required: true,
      maxlength: 40,
      list: "people",
      value: seat.name,
      "aria-label": label,
      placeholder: t("Name"),
    });
    input.addEventListener("input", () => {
      seat.name = input.value;
      seat.is_new = false;
    });
    const colours = offer.colours.map((each) => /** @type {[string, string]} */ ([each.id, each.name]));
    const colour = select(t("Colour"), colours, seat.colour ?? "", (chosen) => {
      for (const other of seats) if (other !== seat && other.colour === chosen) other.colour = seat.colour;
      seat.colour = chosen;
      draw();
    });
    colour.dataset.key = `colour ${index}`;
    const earlier = iconButton("up", t("Move up"), () => move(index, index - 1));
    earlier.disabled = index === 0;
    return h(
      "li",
      { class: "row", "--owner": offer.paint[seat.colour ?? ""] ?? "gray" },
      seat.is_bot ? h("span", { class: "bot" }, t("Bot")) : input,
      seat.colour && colour,
      earlier,
      iconButton("close", t("Remove"), () => move(index, null)),
    );
  }

  /** @param {Seat} seat @param {string} known */
  const askWho = (seat, known) => {
    /** @param {Partial<Seat>} answer */
    const settle = (answer) => {
      Object.assign(seat, answer);
      draw();
      begin();
    };
    const yes = button(t("Yes"), () => settle({ name: known }), { class: "primary" });
    const no = button(t("No, someone new"), () => settle({ is_new: true }));
    const question = t("Is {name} the {known} who has played before?", { name: seat.name, known });
    return h("div", { class: "request" }, h("p", {}, question), h("div", { class: "row" }, yes, no));
  };

  async function begin() {
    replace(note);
    try {
      const nearMisses = new Map(Object.entries(await screen.server.post("near-misses", { seats })));
      const unsure = seats.find((seat) => nearMisses.has(seat.name.trim()));
      if (unsure) return replace(note, askWho(unsure, nearMisses.get(unsure.name.trim())));
      const choices = { seats, order: order.value, opponent: opponent.value };
      await screen.server.post("begin", { ...choices, revision: screen.state.revision });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      return replace(note, h("p", { class: "refusal" }, sentence(refusal.inFull)));
    }
    const people = seats.filter((seat) => !seat.is_bot);
    const hasNewcomer = people.some((seat) => !offer.people.includes(seat.name));
    if (people.length > 1 && hasNewcomer) screen.menu.open("links");
  }

  const hasPeople = offer.seats.some((seat) => !seat.is_bot);
  seats.push(
    ...(hasPeople ? [] : [{ name: "", colour: null, is_bot: false }]),
    ...structuredClone(offer.seats),
  );
  for (const seat of seats) seat.colour ??= freeColour();
  draw();
  return form(
    begin,
    { class: "card lobby" },
    h("h2", {}, t("Who plays game {game}?", { game })),
    list,
    h(
      "datalist",
      { id: "people" },
      offer.people.map((value) => h("option", { value })),
    ),
    h(
      "div",
      { class: "row" },
      button(t("Add a person"), () => add(false)),
      button(t("Add a bot"), () => add(true)),
    ),
    h("label", { class: "row" }, t("Order of play"), order),
    opponentRow,
    note,
    h("div", { class: "row" }, h("button", { class: "primary" }, t("Begin game {game}", { game }))),
  );
}
