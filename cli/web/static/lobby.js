// Before a game, the host says who plays.

import { button, form, h, iconButton, input, select } from "./dom.js";
import { choose, local } from "./local.js";
import { note } from "./news.js";
import { attempt, post } from "./server.js";
import { t } from "./text.js";

/**
 * @typedef {Seat & {is_new?: boolean}} Wanted
 * @typedef {object} Seating
 * @property {string} offer It holds only while the server makes the same one.
 * @property {Wanted[]} seats
 * @property {string} order
 * @property {Record<string, string>} [nearMisses] For a name as typed, the known one that it is like.
 */

const LEVELS = Object.entries({ easy: t("Easy bot"), medium: t("Medium bot"), hard: t("Hard bot") });

/** @param {Wanted[]} seats @param {Lobby} offer @returns {Wanted[]} */
function withColours(seats, { colours }) {
  const free = colours.filter(({ id }) => !seats.some((seat) => seat.colour === id));
  return seats.map((seat) => ({ ...seat, colour: seat.colour ?? free.shift()?.id ?? null }));
}

/** @param {import("./scene.js").View} own @param {Lobby} offer */
export function lobby(own, offer) {
  const game = own.game + 1;
  const key = JSON.stringify([offer, game]);
  /** @param {boolean} is_bot @returns {Wanted} */
  const empty = (is_bot) => ({ name: "", colour: null, is_bot, level: offer.level });
  const proposed = offer.seats.some((seat) => !seat.is_bot) ? offer.seats : [empty(false), ...offer.seats];
  /** @type {Seating} */
  const seating = local.seating?.offer === key ? local.seating : { ...offer, offer: key, seats: proposed };
  const { order, nearMisses = {} } = seating;
  const seats = withColours(seating.seats, offer);
  /** @param {Partial<Seating>} change */
  const edit = (change) => choose({ seating: { ...seating, seats, nearMisses: {}, ...change }, note: null });

  /** @param {Wanted[]} seats */
  const begin = (seats) =>
    attempt(async () => {
      const nearMisses = await post(own, "near-misses", { seats });
      edit({ seats, nearMisses });
      if (seats.some(({ name }) => Object.hasOwn(nearMisses, name.trim()))) return;
      await post(own, "begin", { seats, order });
      const people = seats.filter((seat) => !seat.is_bot);
      if (people.length > 1 && people.some(({ name }) => !offer.people.includes(name)))
        choose({ tab: "links" });
    });

  /** @param {Wanted} seat @param {number} index */
  const row = (seat, index) => {
    const name = input(t("Name of player {number}", { number: index + 1 }), {
      maxlength: 40,
      list: "people",
      placeholder: t("Name"),
      value: seat.name,
      oninput: (e) =>
        edit({ seats: seats.with(index, { ...seat, name: e.currentTarget.value, is_new: false }) }),
      onappear: (event) => seating === local.seating && !seat.name && event.currentTarget.focus(),
    });
    /** Whoever had the colour gets this seat's. @param {string} colour */
    const paint = (colour) => {
      const others = seats.map((each) => (each.colour === colour ? { ...each, colour: seat.colour } : each));
      edit({ seats: others.with(index, { ...seat, colour }) });
    };
    const moveUp = () => edit({ seats: seats.toSpliced(index - 1, 2, seat, seats[index - 1]) });
    const level = select(t("Level of player {number}", { number: index + 1 }), LEVELS, seat.level, (level) =>
      edit({ seats: seats.with(index, { ...seat, level }) }),
    );
    return h(
      "li.row",
      { "--owner": offer.paint[seat.colour ?? ""] ?? "gray" },
      seat.is_bot ? h("span.bot", seat.name, level) : name,
      seat.colour &&
        select(
          t("Colour"),
          offer.colours.map(({ id, name }) => [id, name]),
          seat.colour,
          paint,
        ),
      iconButton("up", t("Move up"), moveUp, index === 0),
      iconButton("close", t("Remove"), () => edit({ seats: seats.toSpliced(index, 1) })),
    );
  };

  const unsure = seats.findIndex(({ name }) => Object.hasOwn(nearMisses, name.trim()));
  const name = seats[unsure]?.name.trim();
  const known = name && nearMisses[name];
  /** @param {Partial<Wanted>} answer */
  const settle = (answer) => () => begin(seats.with(unsure, { ...seats[unsure], ...answer }));
  const answers = [
    button(t("Yes"), settle({ name: known }), { class: "primary" }),
    button(t("No, someone new"), settle({ is_new: true })),
  ];
  /** @param {string} label @param {boolean} isBot */
  const add = (label, isBot) => button(label, () => edit({ seats: [...seats, empty(isBot)] }));
  const orders = Object.entries({ "": t("as listed"), ...offer.orders });
  const card = form(
    "card lobby",
    () => begin(seats),
    h("h2", t("Who plays game {game}?", { game })),
    h("ol.seats", seats.map(row)),
    h(
      "datalist",
      { id: "people" },
      offer.people.map((name) => h("option", name)),
    ),
    h("div.row", add(t("Add a person"), false), add(t("Add a bot"), true)),
    h(
      "label.row",
      t("Order of play"),
      select(t("Order of play"), orders, order, (order) => edit({ order })),
    ),
    known &&
      h(
        "div.request",
        h("p", t("Is {name} the {known} who has played before?", { name, known })),
        h("div.row", answers),
      ),
    !local.tab && note(),
    h("div.row", h("button.primary", t("Begin game {game}", { game }))),
  );
  return { ...card, attributes: { ...card.attributes, id: "lobby" } };
}
