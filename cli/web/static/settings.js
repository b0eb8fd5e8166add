// What this browser remembers. The page also works where it may remember nothing.

/** @type {Map<string, unknown>} */
const inThisVisit = new Map();

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export function recall(name, otherwise) {
  if (inThisVisit.has(name)) return /** @type {T} */ (inThisVisit.get(name));
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  inThisVisit.set(name, value);
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // It lasts until the page is closed.
  }
}

/** A setting's name for this link alone. It holds too little of the key to open it. @param {string} name */
export function forThisLink(name) {
  return `${name} ${location.pathname.slice(-5, -1)}`;
}

/** How many milliseconds this screen would like between two moves of a bot. */
export function pace() {
  return recall("pace", 800);
}

export function applyTheme() {
  const theme = recall("theme", "");
  if (theme) document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
}
