// Builds elements. Text only ever becomes a text node, so no name or packet can become markup.

/** @typedef {Node | string | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] A function listens for the event of its name.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, `${value}`);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return /** @type {(Node | string)[]} */ (children.flat(2).filter(Boolean));
}

/**
 * @param {Child} label
 * @param {() => unknown} click
 * @param {Record<string, any>} [attributes]
 */
export function button(label, click, attributes = {}) {
  return h("button", { type: "button", ...attributes, click: () => click() }, label);
}

/**
 * @param {string} label
 * @param {[string, string][]} options Each one's value and text.
 * @param {string} chosen
 * @param {(value: string) => unknown} [change]
 */
export function select(label, options, chosen, change = () => {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  const list = h("select", { "aria-label": label, change: () => change(list.value) }, items);
  return list;
}

/**
 * @param {() => unknown} submit
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function form(submit, attributes, ...children) {
  const element = h("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** A sentence from the server, in which `code` stands between backticks. @param {string} text */
export function sentence(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", { dir: "auto" }, part) : part));
}

/** @param {string} text */
export function name(text) {
  return h("bdi", {}, text);
}

/**
 * Like `replace`, but it leaves a part alone that would look the same: someone may be about to tap it.
 * @param {HTMLElement} part
 * @param {Child[]} children
 * @returns {boolean} Whether it has changed.
 */
export function update(part, ...children) {
  const drawn = [...h("div", {}, ...children).childNodes];
  const old = part.childNodes;
  const differs = drawn.length !== old.length || drawn.some((node, index) => !node.isEqualNode(old[index]));
  if (differs) replace(part, drawn);
  return differs;
}

/**
 * The keyboard's focus stays on the control with the same `data-key`, or else in this part.
 * @param {HTMLElement} part
 * @param {Child[]} children
 */
export function replace(part, ...children) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  part.replaceChildren(...nodes(children));
  if (focused && focused !== part) {
    const key = focused.getAttribute("data-key");
    const same = key && part.querySelector(`[data-key="${CSS.escape(key)}"]`);
    part.tabIndex = -1;
    (same instanceof HTMLElement ? same : part).focus({ preventScroll: true });
  }
}

const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M9 6L4 11l5 5M4 11h10a5 5 0 0 1 5 5v2",
  history: "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  packet: "M3 6h18v13H3zM3 7l9 7 9-7",
  invite: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM20 14v2M14 20h2M19 19h1v1h-1z",
  up: "M6 14l6-6 6 6",
  star: "M12 3l2.7 5.9 6.3.7-4.7 4.3 1.3 6.3-5.6-3.2-5.6 3.2 1.3-6.3L3 9.6l6.3-.7z",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  shield: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} click
 */
export function iconButton(name, label, click) {
  return button(icon(name), click, {
    class: "quiet square",
    "aria-label": label,
    title: label,
    "data-key": name,
  });
}
