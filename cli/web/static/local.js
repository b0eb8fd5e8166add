// All that this page knows besides the server's state. Any change to it draws the page again.

export const local = {
  connection: /** @type {"open" | "lost" | "gone"} */ ("open"),
  isSending: false,
  /** @type {string | null} The open tab of the menu. */
  tab: null,
  /**
   * Until the next tap or change. One that `explains` something with items of the guide outlasts changes.
   * @type {{text: string, isRefusal?: boolean, revision?: number, explains?: (item: Item) => boolean} | null}
   */
  note: null,
  /** @type {import("./move.js").Draft | null} The move that is being put together. */
  draft: null,
  /** @type {{you: string | null, verb: string, places: Choice[], isOrigin: boolean} | null} Where the next move starts. */
  resume: null,
  /** @type {number | null} The revision at which a hint was asked for. */
  hintAt: null,
  /** When Undo was last pressed, in the page's milliseconds. */
  undoAt: -Infinity,
  /** @type {string | null} On a shared screen, the player who has asked to see their secrets. */
  revealedFor: null,
  /** @type {number | null} The number of the last news that came while the player was away. */
  missedUpTo: null,
  /** @type {import("./lobby.js").Seating | null} */
  seating: null,
  /** @type {{id: string, owner?: string, strength?: string}} What the host is changing of a place. */
  correction: { id: "" },
  /** @type {string | null} The box of the campaign that the host is creating. */
  box: null,
  /** @type {import("./pace.js").Pace} That of the campaign that the host is creating. */
  newPace: { pace: "live", deadline: "off" },
  /** The id of the player who is being written to, or nothing for the whole table. */
  talkingTo: "",
  /** @type {import("./desk.js").Writing} The packet that is being written, apart from its text. */
  writing: { isOpen: false, replaces: false, word: "", verdict: null },
  /** @type {Record<string, unknown>} The settings that were changed in this visit. */
  settings: {},
};

/** @param {Partial<typeof local>} [changes] */
export function choose(changes) {
  Object.assign(local, changes);
  queueMicrotask(() => dispatchEvent(new Event("redraw")));
}

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export function recall(name, otherwise) {
  try {
    return local.settings[name] ?? JSON.parse(localStorage.getItem(name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  choose({ settings: { ...local.settings, [name]: value } });
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Where the browser may remember nothing, it lasts until the page is closed.
  }
}

/** A setting's name for this link alone. It holds too little of the key to open it. @param {string} name */
export const forThisLink = (name) => `${name} ${location.pathname.slice(-5, -1)}`;

/** How many milliseconds this screen would like between two moves of a bot. */
export const pace = () => `${recall("pace", 800)}`;
