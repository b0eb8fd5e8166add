// Follows the table's state. A stream brings it at once. Without one that keeps up, the page polls.

import { choose, local, pace } from "./local.js";
import { newest, receive } from "./scene.js";
import { address, get, pause } from "./server.js";

// A browser has six connections to a server for all of its tabs, so only the newest few hold a stream.
const MOST_STREAMS = 3;
const SECONDS_ON_TRIAL = 3; // A new stream is checked each second.
const SECONDS_BETWEEN_CHECKS = 10; // Of a stream that seems well. A hidden tab polls as seldom.

const tabs = new BroadcastChannel("streams");
const thisTab = Math.random();

/**
 * @typedef {object} Line
 * @property {EventSource | null} stream
 * @property {Set<number>} newerTabs Those that have opened a stream since.
 * @property {number} streamed The last revision that it brought.
 * @property {boolean} isLate Whether it has ever been a second behind a poll.
 * @property {number} age In seconds.
 */
/** @type {Line} */
let line;
let polled = -1; // The revision that the last poll brought.

/** @param {boolean} [isBack] Whether the player may have been away until now. */
export function connect(isBack) {
  line?.stream?.close();
  const stream = document.hidden ? null : new EventSource(address("events", [["pace", pace()]]));
  line = { stream, newerTabs: new Set(), streamed: -1, isLate: false, age: 0 };
  if (stream) tabs.postMessage(thisTab);
  stream?.addEventListener("error", () => stream.close());
  stream?.addEventListener("message", ({ data }) => {
    const state = JSON.parse(data);
    line.streamed = state.revision;
    if (state.revision >= polled) receive(state);
  });
  return poll(isBack);
}

/** Talk changes no revision. @param {State | NoCampaign | null} state */
const stamp = (state) => `${state?.revision} ${state?.stage !== "no_campaign" && state?.last_remark}`;

/** @param {boolean} [isBack] */
async function poll(isBack) {
  const { streamed } = line;
  try {
    const state = await get("", "state");
    const isNews = isBack || stamp(state) !== stamp(newest) || local.connection === "lost";
    if (isNews && line.streamed <= Math.max(streamed, state.revision)) receive(state, isBack);
    polled = state.revision;
  } catch (refusal) {
    choose({ connection: /** @type {{status: number}} */ (refusal).status === 404 ? "gone" : "lost" });
  }
}

export async function follow() {
  for (const event of ["visibilitychange", "online"]) addEventListener(event, () => connect(true));
  tabs.onmessage = ({ data }) => {
    if (line.newerTabs.add(data).size < MOST_STREAMS) return;
    line.stream?.close();
    line.stream = null;
  };
  await connect();
  while (local.connection !== "gone") {
    await pause(1000);
    line.age += 1;
    line.isLate ||= line.streamed < polled; // As behind a proxy that buffers.
    const mustPoll =
      !document.hidden &&
      (line.isLate || line.age <= SECONDS_ON_TRIAL || !line.stream || local.connection === "lost");
    if (line.stream?.readyState === EventSource.CLOSED) await connect();
    else if (mustPoll || line.age % SECONDS_BETWEEN_CHECKS === 0) await poll();
  }
}
