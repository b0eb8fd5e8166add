// Asks the server, and sends to it. A `link` is empty for the page's own.

import { choose, local } from "./local.js";
import { language } from "./text.js";

const PATIENCE_MILLISECONDS = 40_000;
const DOUBLE_TAP_MILLISECONDS = 250;

export class Refusal extends Error {
  /**
   * @param {number} status 0 if the table cannot be reached.
   * @param {string[]} [sentences] @param {Mistake[]} [problems] Those of a packet.
   */
  constructor(status, sentences = [], problems = []) {
    super(sentences.join(" "));
    this.status = status;
    this.problems = problems;
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} route @param {string[][]} [query] */
export function address(route, query = []) {
  return `${route}?${new URLSearchParams([...query, ["language", language.code]])}`;
}

/** @param {string} url @param {RequestInit} [options] */
async function request(url, options) {
  const [{ ok, status }, body] = await fetch(url, {
    ...options,
    signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
  })
    .then(async (response) => [response, await response.json()])
    .catch(() => Promise.reject(new Refusal(0)));
  if (!ok) throw new Refusal(status, [body.message, body.notes].flat(), body.problems);
  return body;
}

/** @type {<R extends keyof Gets>(link: string, route: R) => Promise<Gets[R]>} */
export const get = (link, route) => request(link + address(route));

/**
 * Sends with the revision that was on the screen.
 * @type {<R extends keyof Posts>(from: {link: string, revision?: number}, route: R,
 *   body: Omit<Posts[R]["body"], "revision">) => Promise<Posts[R]["reply"]>}
 */
export function post({ link, revision }, route, body) {
  const headers = { "Content-Type": "application/json" };
  return request(link + address(route), {
    method: "POST",
    headers,
    body: JSON.stringify({ revision, ...body }),
  });
}

/** @param {File} file @returns {Promise<Links>} */
export const upload = (file) =>
  request(address("upload", [["name", file.name]]), { method: "POST", body: file });

/**
 * If the table has moved on meanwhile, it sends again, as long as what `matters` is still the same.
 * @type {<R extends keyof Posts>(view: import("./scene.js").View, route: R,
 *   body: Omit<Posts[R]["body"], "revision">, matters: (state: State) => unknown) => Promise<unknown>}
 */
export async function insist(view, route, body, matters) {
  try {
    return await post(view, route, body);
  } catch (refusal) {
    if (!(refusal instanceof Refusal && refusal.status === 409)) throw refusal;
    const now = await get(view.link, "state");
    if (now.stage === "no_campaign" || `${matters(now)}` !== `${matters(view)}`) throw refusal;
    return insist({ ...view, revision: now.revision }, route, body, matters);
  }
}

/** Does one thing at a time, and shows why if it is refused. @template T @param {() => Promise<T>} work */
export async function attempt(work) {
  if (local.isSending) return;
  choose({ isSending: true, note: null });
  const [outcome] = await Promise.allSettled([work(), pause(DOUBLE_TAP_MILLISECONDS)]);
  // The table may have changed with a refusal, and news of that must not wipe the refusal out.
  const now = outcome.status === "rejected" ? await get("", "state").catch(() => null) : null;
  choose({ isSending: false });
  if (outcome.status === "fulfilled") return outcome.value;
  if (!(outcome.reason instanceof Refusal)) throw outcome.reason;
  const { status, message } = outcome.reason;
  const note = { text: message, isRefusal: true, revision: now?.revision };
  choose(status ? { note } : { connection: "lost" });
}

/** @type {(...what: Parameters<typeof post>) => unknown} */
export const send = (...what) => attempt(() => post(...what));

/** @typedef {{version: unknown, value?: any, refusal?: Refusal, isLoading: boolean, isUsed: boolean}} Kept */
/** @type {Map<string, Kept>} By address. */
const replies = new Map();

/**
 * A reply that a part of the page is drawn from. The page is drawn again when it comes.
 * It is asked for again for another `version`, and until then the old one stands.
 * @type {<R extends keyof Gets>(link: string, route: R, version?: unknown, query?: string[][]) =>
 *   {value?: Gets[R], refusal?: Refusal}}
 */
export function fetched(link, route, version, query) {
  const url = link + address(route, query);
  const known = replies.get(url);
  const isCutOff = known?.refusal?.status === 0 && local.connection === "open";
  if (known && known.version === version && !isCutOff) return Object.assign(known, { isUsed: true });
  /** @type {Kept} */
  const reply = { version, value: known?.value, isLoading: true, isUsed: true };
  replies.set(url, reply);
  request(url)
    .then((value) => ({ value }))
    .catch((refusal) => ({ value: undefined, refusal }))
    .then((outcome) => {
      Object.assign(reply, outcome, { isLoading: false });
      choose(reply.refusal?.status === 0 ? { connection: "lost" } : {});
    });
  return reply;
}

/** Forgets the replies that the last drawing had no use for. Says whether any other is still to come. */
export function tidyReplies() {
  for (const [url, reply] of replies) {
    if (reply.isUsed) reply.isUsed = false;
    else replies.delete(url);
  }
  return [...replies.values()].some((reply) => reply.isLoading);
}
