// Quiet tones for a player's turn, for dice and for a packet.

import { recall } from "./local.js";

const TUNES = { packet: [392, 494, 587, 784], turn: [523, 659], dice: [180, 140, 200] }; // In hertz.
const BEAT_SECONDS = 0.09;

/** @type {AudioContext | undefined} A browser allows sound only after a touch. */
let audio;
addEventListener("pointerup", () => {
  audio ??= new AudioContext();
  audio.resume();
});

/** @param {import("./scene.js").Scene} scene @param {import("./scene.js").Scene} before */
export function sound({ news, seat }, before) {
  const fresh = news.filter((item) => item.number > (before.news.at(-1)?.number ?? Infinity));
  const heard = fresh.filter(({ kind, data }) => kind !== "turn" || data.player === seat?.you);
  const [, tune] = Object.entries(TUNES).find(([name]) => heard.some(({ kind }) => kind === name)) ?? [];
  if (!audio || !tune || !recall("sound", true)) return;
  for (const [index, frequency] of tune.entries()) {
    const start = audio.currentTime + index * BEAT_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.05 })];
    volume.gain.setTargetAtTime(0, start, BEAT_SECONDS / 2);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 4 * BEAT_SECONDS);
  }
}
