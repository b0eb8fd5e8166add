// Makes the page match a description of it.
// Text only ever becomes a text node, so no name or packet can become markup.

/**
 * @typedef {(event: UIEvent & {currentTarget: HTMLInputElement & HTMLDialogElement}) => unknown} Listener
 * @typedef {{[name: string]: string | number | boolean | null | undefined | Listener}} Attributes
 *   A `key` tells an element from its siblings. `onappear` is called once it is on the page.
 * @typedef {{tag: string, attributes: Attributes, children: Child[]}} Description
 * @typedef {Description | Element | string | null | undefined | false | Children} Child
 * @typedef {Child[]} Children
 */

/** @type {WeakMap<Node, {key: string, attributes?: Attributes}>} What each node was last drawn from. */
const drawn = new WeakMap();

/**
 * Keeps each element that is still described, and with it focus, scroll, typed text and open folds.
 * @param {Element} parent @param {Child} children
 */
export function patch(parent, children) {
  const wanted = new Map(keyed(children, ""));
  const kept = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key ?? "", node]));
  for (const [key, node] of kept) {
    const child = wanted.get(key);
    if (child instanceof Element ? child === node || child.isEqualNode(node) : child) continue;
    if (node instanceof HTMLDialogElement) node.close(); // That gives the focus back.
    node.remove();
    kept.delete(key);
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string" && node.nodeValue !== child) node.nodeValue = child;
    if (typeof child === "string" || child instanceof Element) drawn.set(node, { key });
    else update(/** @type {HTMLElement} */ (node), child, key);
  }
}

/** @type {(child: Child, path: string) => [string, Description | Element | string][]} */
function keyed(child, path) {
  if (Array.isArray(child)) return child.flatMap((each, index) => keyed(each, `${path}/${index}`));
  if (!child) return [];
  if (typeof child === "string" || child instanceof Element) return [[`${path} ${typeof child}`, child]];
  const { tag, attributes, children } = child;
  if ("key" in attributes) return [[`${path.replace(/\d+$/, "")} ${tag} ${attributes.key}`, child]];
  // A button that says something else is another button, so a press that began on the old one does nothing.
  return [[`${path} ${tag} ${tag === "button" && children}`, child]];
}

/** @param {Description | Element | string} child @param {Element} parent */
function create(child, parent) {
  if (typeof child === "string") return new Text(child);
  if (child instanceof Element) return child;
  const namespace = child.tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  return document.createElementNS(namespace, child.tag);
}

/** @param {HTMLElement} element @param {Description} description @param {string} key */
function update(element, { attributes, children }, key) {
  const before = drawn.get(element)?.attributes;
  drawn.set(element, { key, attributes });
  patch(element, children);
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (name.startsWith("on") || name === "value" || name === "checked") {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (name === "key" || value === before?.[name]) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, `${value ?? ""}`);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, `${value}`);
  }
  const appear = !before && attributes.onappear;
  if (typeof appear === "function")
    queueMicrotask(() => appear(/** @type {any} */ ({ currentTarget: element })));
}
