// The shapes of what the server sends. This file is only for the type checker.

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {"host" | "seat" | "watch"} role
 * @property {"no_campaign" | "between_games" | "playing"} stage
 * @property {string | null} you
 * @property {string | null} mover
 * @property {number} game
 * @property {number | null} round Null in the set-up.
 * @property {string | null} phase
 * @property {boolean} is_decided The game has ended, and only such things as the reward are left.
 * @property {string[]} bots
 * @property {boolean} bot_is_playing
 * @property {boolean} is_paused
 * @property {string[] | null} epilogue Only when the campaign has ended.
 * @property {Player[]} players
 * @property {Record<string, Fact[]>} facts
 * @property {Fact[]} game_facts
 * @property {Board | null} board
 * @property {Record<"score" | "strength" | "owner", {word: string, label: string} | null>} words
 * @property {Question | null} question
 * @property {Move[]} moves
 * @property {Own | null} own
 * @property {{open: OpenPacket[], sealed: string[]}} packets
 * @property {{player: string, move: string, moves: number, waiting_for: string[]} | null} undo
 * @property {{sides: number[], mistake: string | null} | null} dice Real dice that must be rolled.
 * @property {Item[]} news
 * @property {Lobby | null} lobby
 */

/** @typedef {number | "?" | null} Figure */
/** @typedef {{name: string, value: string | number | boolean, details: string[], sign?: string}} Fact */
/** @typedef {{name: string, title: string, story: string, is_repealed: boolean}} OpenPacket */

/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} name
 * @property {import("./map.js").Style} style
 * @property {boolean} is_seated
 * @property {boolean} is_playing
 * @property {Figure} score
 * @property {Figure} held
 * @property {Figure} strength
 */

/**
 * @typedef {object} Board
 * @property {string} kind What the rules call a place.
 * @property {string} key
 * @property {Record<string, import("./map.js").Look>} looks
 * @property {Record<string, {owner: string | null, strength: Figure}>} places
 * @property {{name: string, worth: Figure, holder: string | null, signs: string}[]} groups
 * @property {{sign: string, meaning: string}[]} legend
 */

/**
 * @typedef {object} Question
 * @property {string} key
 * @property {string[]} players
 * @property {string} prompt
 * @property {{line: string, label: string, is_most: boolean} | null} standing
 * @property {boolean} runs_on The player took the default at the last roll of this run.
 */

/**
 * @typedef {object} Own
 * @property {{holder: string, name: string, items: Choice[]}[]} secrets
 * @property {string[]} standing
 * @property {boolean} is_on_auto
 * @property {number | null} last_entry
 */

/**
 * @typedef {object} Move
 * @property {string} verb
 * @property {string} label
 * @property {string} sentence
 * @property {boolean} is_default
 * @property {boolean} gives_up
 * @property {boolean} has_odds
 * @property {Field | null} field
 */

/**
 * @typedef {object} Field One argument of a move.
 * @property {"place" | "choice" | "list" | "number" | "text"} type
 * @property {string} name
 * @property {boolean} is_last
 * @property {Choice[]} [choices]
 * @property {number[]} [sizes] How many choices a list may hold.
 * @property {number | null} [least]
 * @property {number | null} [most]
 * @property {number[] | null} [only]
 * @property {number | null} [default]
 */

/** @typedef {{word: string, kind: string, id: string, label: string, facts: string[]}} Choice */

/**
 * @typedef {object} Item One piece of news.
 * @property {number} number
 * @property {number} game
 * @property {number} entry
 * @property {string} kind
 * @property {string} text
 * @property {Record<string, any>} data
 * @property {string[]} places
 * @property {boolean} [isUndone] Set by the page.
 */

/** @typedef {{name: string, colour: string | null, is_bot: boolean, is_new?: boolean}} Seat */

/**
 * @typedef {object} Lobby
 * @property {Seat[]} seats
 * @property {string[]} people
 * @property {{id: string, name: string}[]} colours
 * @property {Record<string, string>} paint
 * @property {Record<string, string>} orders
 * @property {string} order
 * @property {string} opponent
 */

/** @typedef {{title: string, text: string, items: {label: string, text: string, details: string[]}[]}} Section */
/** @typedef {{role: string, player: string | null, name: string, key: string, url: string}} Link */
/** @typedef {{is_for_this_computer_only: boolean, links: Link[]}} Links */

export {};
