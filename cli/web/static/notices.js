// "It is your turn" on this device, and a screen that stays on during a live game.

import { button, h } from "./dom.js";
import { forThisLink, recall, remember } from "./local.js";
import { attempt, get, post, Refusal } from "./server.js";
import { t } from "./text.js";

/** @import { Scene } from "./scene.js" */

const CAN_PUSH = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

/** @param {string} link */
async function subscription(link) {
  const registration = await navigator.serviceWorker.register(`${link}worker.js`);
  const { installing } = registration;
  if (installing) {
    await new Promise((resolve) => {
      installing.onstatechange = () => /activated|redundant/.test(installing.state) && resolve(null);
    });
  }
  const applicationServerKey = await get(link, "push-key");
  return registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

/** @param {string} link @param {string} id @param {boolean} is_on */
const turn = (link, id, is_on) =>
  attempt(async () => {
    const blocked = new Refusal(403, [
      t("The browser blocks notices. Allow them in its settings for this site."),
    ]);
    // Safari asks only in the tap itself, so this comes first.
    if (is_on && (await Notification.requestPermission()) !== "granted") throw blocked;
    const made = await subscription(link).catch((failure) => {
      if (is_on) throw failure instanceof Refusal ? failure : blocked;
    });
    const { endpoint = "", keys = {} } = made?.toJSON() ?? {};
    if (made) await post({ link }, "push", { endpoint, keys, is_on });
    remember(setting(link, id), is_on);
  });

/** A link that is replaced loses its notices. @param {string} link @param {string} id */
const setting = (link, id) => forThisLink(`notices ${id} ${link.slice(-5)}`);

/** The switch for a screen that one person plays on. @param {Scene} scene */
export function noticeSwitch({ here }) {
  if (here.length !== 1) return null;
  const [{ link, id }] = here;
  if (!isSecureContext) return h("p.hint", t("Notices need a link that starts with https."));
  if (!CAN_PUSH)
    return h(
      "p.hint",
      t("For notices on an iPhone, tap Share, then Add to Home Screen, and open it from there."),
    );
  return recall(setting(link, id), false) && Notification.permission === "granted"
    ? button(t("Turn notices off"), () => turn(link, id, false))
    : button(t("Tell me when it is my turn"), () => turn(link, id, true));
}

/** At a pace of days, it is in sight while the player waits, until they have chosen. @param {Scene} scene */
export function noticeOffer(scene) {
  const { own, here, seat } = scene;
  const isOpen = here.length === 1 && recall(setting(here[0].link, here[0].id), null) === null;
  return own.pace === "days" && isOpen && isSecureContext && !seat?.moves.length && noticeSwitch(scene);
}

/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;

/** The browser lets go of the lock when the page is hidden. @param {Scene | null} scene */
export function keepAwake(scene) {
  const isWanted = scene?.own.stage === "playing" && scene.own.pace === "live" && !document.hidden;
  if (isWanted) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}
