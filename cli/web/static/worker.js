// Shows a notice while the page is closed. It is registered for one link, so a tap opens that seat.

const worker = /** @type {any} */ (self);

worker.onpush = (/** @type {any} */ event) => {
  const { title, body } = event.data.json();
  const options = { body, icon: "icon.png", dir: "auto", tag: "turn", renotify: true };
  event.waitUntil(worker.registration.showNotification(title, options));
};

worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openTheSeat());
};

async function openTheSeat() {
  const { scope } = worker.registration;
  /** @type {{url: string, focus: () => unknown}[]} */
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return pages.find(({ url }) => url.startsWith(scope))?.focus() ?? worker.clients.openWindow(scope);
}
