// The board as a map that can be moved, zoomed and tapped. It draws what map_data.py gives it.
// Lands scale with the zoom, and labels keep their size. Users' words reach the page through textContent alone.

/**
 * @typedef {{colour: string, ink: string, shape: string, pattern: string}} Style
 * @typedef {{name: string, lines: string[], figure: string, signs: string, tip: string,
 *   style: Style | null, tint: string, depth: number}} Look
 * @typedef {{id: string, path: string, x: number, y: number, room: number, rim: string}} Outline
 * @typedef {{start: string, end: string, path: string, ports: [number, number][], is_one_way: boolean}} Lane
 * @typedef {{text: string, x: number, y: number, colour: string}} Caption
 * @typedef {{key: string, width: number, height: number, places: Outline[], lanes: Lane[],
 *   group_borders: string, walls: string, captions: Caption[], credit: string}} Geometry
 * @typedef {{selected?: string | null, choices?: string[], targets?: Record<string, string>,
 *   changed?: string[], arrow?: string[] | null}} Highlight
 * @typedef {{map: string, zoomIn: string, zoomOut: string, showAll: string}} Words
 * @typedef {{onPick?: (id: string | null) => void, words?: Partial<Words>,
 *   formatNumber?: (text: string) => string, isInPage?: boolean}} Options
 *   With `isInPage` the map is part of a page that scrolls, so the wheel zooms it only with Ctrl.
 * @typedef {{x: number, y: number, scale: number}} Camera The point of the map at the centre, and pixels a unit.
 * @typedef {[left: number, top: number, right: number, bottom: number]} Box
 * @typedef {{outline: Outline, land: SVGElement, hatch: SVGElement, edge: SVGElement, label: SVGElement,
 *   badge: SVGElement, name: SVGElement, signs: SVGElement, note: SVGElement, look?: Look, painted?: string}} Place
 */

const WORDS = { map: "Map", zoomIn: "Zoom in", zoomOut: "Zoom out", showAll: "Show the whole map" };
const READABLE = 0.62; // The scale at which nearly every name has room.
const CLOSEST = 2.5;
const NAME_SIZE = 11.5;
const BADGE = 10; // The radius of a badge's shape.
const TAP_SLOP = 8;
const TAP_REACH = 26;
const GLIDE_MS = 380;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let mapsMade = 0;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {SVGElement} element
 * @param {string} colour A group's. The style sheet makes it lighter on a dark map.
 */
function withRim(element, colour) {
  element.style.setProperty("--rim", colour);
  return element;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/**
 * An owner's badge as it is on the map, for a list of players.
 * @param {Style} style
 */
export function badge(style) {
  const shape = svg("path", { d: style.shape, fill: style.colour });
  return svg("svg", { class: "map-badge", viewBox: "-14 -14 28 28", "aria-hidden": "true" }, shape);
}

export class MapView {
  /** @type {Map<string, Place>} */
  #places = new Map();
  /** @type {Map<string, SVGElement>} */
  #patterns = new Map();
  /** @type {Map<number, {x: number, y: number}>} */
  #fingers = new Map();
  /** @type {Map<string, number>} */
  #widths = new Map();
  /** @type {Geometry | undefined} */
  #geometry;
  /** @type {Highlight} */
  #highlight = {};
  /** @type {Camera} */
  #camera = { x: 0, y: 0, scale: 0 };
  /** @type {Camera | undefined} Where a glide will end. */
  #goal;
  #size = { width: 0, height: 0 };
  #showsAll = true;
  #labelledAt = 0;
  #dragged = 0;
  #frame = 0;
  #id = `map-${mapsMade++}`;
  #defs = svg("defs");
  #lands = svg("g");
  #labels = svg("g", { class: "labels" });
  #captions = svg("g", { class: "captions", "aria-hidden": "true" });
  #arrow = svg("g", { class: "arrow" });
  #overlay = svg("g", {}, this.#captions, this.#arrow, this.#labels);
  #ruler = document.createElement("canvas").getContext("2d");
  #root = document.createElement("div");
  #canvas;
  #options;

  /**
   * @param {HTMLElement} container The map fills it.
   * @param {Options} [options]
   */
  constructor(container, options = {}) {
    const words = { ...WORDS, ...options.words };
    this.#options = options;
    this.#canvas = svg("svg", { role: "group", "aria-label": words.map }, this.#defs, this.#lands, this.#overlay);
    const buttons = document.createElement("div");
    buttons.className = "zoom";
    /** @type {[string, string, () => void][]} */
    const controls = [
      [words.zoomIn, "M5,10H15M10,5V15", () => this.#zoomBy(1.6)],
      [words.zoomOut, "M5,10H15", () => this.#zoomBy(1 / 1.6)],
      [words.showAll, "M4,8V4H8M12,4H16V8M16,12V16H12M8,16H4V12", () => this.showAll()],
    ];
    for (const [title, d, onclick] of controls) {
      const button = Object.assign(document.createElement("button"), { type: "button", title, onclick });
      button.setAttribute("aria-label", title);
      button.append(svg("svg", { viewBox: "0 0 20 20" }, svg("path", { d })));
      buttons.append(button);
    }
    this.#root.className = options.isInPage ? "map in-page" : "map";
    this.#root.append(this.#canvas, buttons);
    container.replaceChildren(this.#root);
    this.#listen();
    new ResizeObserver(() => this.#resize()).observe(this.#root);
  }

  /**
   * @param {Geometry} geometry
   * @param {Record<string, Look>} looks
   */
  show(geometry, looks) {
    if (geometry.key !== this.#geometry?.key) this.#build(geometry);
    for (const [id, place] of this.#places) {
      if (looks[id]) this.#paint(place, looks[id]);
    }
    this.highlight(this.#highlight);
  }

  /** @param {Highlight} highlight */
  highlight(highlight) {
    this.#highlight = highlight;
    const { selected, choices = [], targets = {}, changed = [] } = highlight;
    const offered = [...Object.keys(targets), ...choices];
    const focused = [...this.#places].find(([, place]) => place.label === document.activeElement)?.[0];
    const entrance = focused ?? offered[0] ?? selected ?? this.#geometry?.places[0]?.id;
    for (const [id, place] of this.#places) {
      const isTarget = Object.hasOwn(targets, id);
      const states = {
        selected: id === selected,
        choice: choices.includes(id),
        target: isTarget,
        changed: changed.includes(id),
        dimmed: offered.length > 0 && id !== selected && !offered.includes(id),
      };
      for (const [state, isOn] of Object.entries(states)) {
        for (const element of [place.land, place.edge, place.label]) element.classList.toggle(state, isOn);
      }
      const note = isTarget ? targets[id] : "";
      const width = this.#widthOf(note) + 10;
      const pill = svg("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 });
      place.note.replaceChildren(...(note ? [pill, svg("text", {}, note)] : []));
      const { tip, figure } = place.look ?? {};
      place.label.setAttribute("aria-label", [tip, figure, note].filter(Boolean).join(" · "));
      place.label.setAttribute("aria-pressed", String(states.selected));
      place.label.setAttribute("tabindex", id === entrance ? "0" : "-1");
    }
    this.#labelledAt = 0;
    this.#draw();
  }

  /**
   * Brings places into view, close enough to read, unless they already are.
   * @param {string[]} ids
   */
  follow(ids) {
    const outlines = ids.flatMap((id) => this.#places.get(id)?.outline ?? []);
    const { width, height } = this.#size;
    if (!outlines.length || !width) return;
    const [xs, ys] = [outlines.map((each) => each.x), outlines.map((each) => each.y)];
    const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    const now = this.#goal ?? this.#camera;
    const margin = Math.min(56 * this.#textScale, width / 5, height / 5);
    const fitting = Math.min((width - 2 * margin) / (right - left), (height - 2 * margin) / (bottom - top));
    // A map that is nearly readable as a whole is better left still.
    const readable = this.#wholeScale > READABLE * 0.7 ? 0 : READABLE;
    const scale = Math.min(fitting, Math.max(now.scale, readable));
    const goal = this.#bounded({ x: (left + right) / 2, y: (top + bottom) / 2, scale });
    const isInView = outlines.every(
      ({ x, y }) =>
        Math.abs(x - now.x) * now.scale < width / 2 - margin / 2 &&
        Math.abs(y - now.y) * now.scale < height / 2 - margin / 2,
    );
    if (!isInView || goal.scale > now.scale * 1.15) this.#glide(goal);
  }

  showAll() {
    this.#glide({ ...this.#camera, scale: 0 });
  }

  /**
   * Floats a short text up from a place.
   * @param {string} id
   * @param {string} text
   */
  flash(id, text) {
    const floating = svg("text", { class: "flash", y: -20 }, text);
    this.#places.get(id)?.label.append(floating);
    setTimeout(() => floating.remove(), 1400);
  }

  // Drawing

  /** @param {Geometry} geometry */
  #build(geometry) {
    this.#geometry = geometry;
    this.#places.clear();
    /** @type {Map<string, string>} */
    const rims = new Map();
    for (const outline of geometry.places) {
      const [badge, name, signs, note] = ["badge", "name", "signs", "note"].map((part) => svg("g", { class: part }));
      const [land, hatch, edge] = ["land", "hatch", "edge"].map((part) => svg("path", { class: part, d: outline.path }));
      const label = svg("g", { class: "label", role: "button", "data-place": outline.id }, name, signs, badge, note);
      land.dataset.land = outline.id;
      this.#places.set(outline.id, { outline, land, hatch, edge, label, badge, name, signs, note });
      rims.set(outline.rim, (rims.get(outline.rim) ?? "") + outline.path);
    }
    const places = [...this.#places.values()];
    this.#lands.replaceChildren(
      svg("path", { class: "shallows", d: [...rims.values()].join("") }),
      ...[...rims].map(([colour, d]) => withRim(svg("path", { class: "rim", d }), colour)),
      ...places.flatMap((place) => [place.land, place.hatch]),
      svg("path", { class: "group-borders", d: geometry.group_borders }),
      svg("path", { class: "walls", d: geometry.walls }),
      ...places.map((place) => place.edge),
      ...geometry.lanes.map((lane) => this.#lane(lane)),
    );
    const head = svg("path", { class: "head", d: "M0,0 10,5 0,10 2,5Z" });
    const marker = { id: `${this.#id}-head`, viewBox: "0 0 10 10", refX: 8, refY: 5, orient: "auto" };
    this.#patterns.clear();
    this.#defs.replaceChildren(svg("marker", { ...marker, markerWidth: 6, markerHeight: 6 }, head));
    this.#labels.replaceChildren(...places.map((place) => place.label));
    this.#captions.replaceChildren(
      ...geometry.captions.map(({ text, colour }) =>
        withRim(svg("text", {}, this.#options.formatNumber?.(text) ?? text), colour),
      ),
    );
    this.#resize();
  }

  /** @param {Lane} lane */
  #lane({ path, ports, is_one_way }) {
    const line = svg("path", { class: is_one_way ? "lane one-way" : "lane", d: path });
    if (is_one_way) line.setAttribute("marker-end", `url(#${this.#id}-head)`);
    return svg("g", {}, line, svg("path", { class: "ports", d: ports.map((port) => `M${port}h0`).join("") }));
  }

  /**
   * @param {Place} place
   * @param {Look} look
   */
  #paint(place, look) {
    const painted = JSON.stringify(look);
    if (painted === place.painted) return;
    Object.assign(place, { look, painted });
    const { style } = look;
    const figure = this.#options.formatNumber?.(look.figure) ?? look.figure;
    place.land.style.setProperty("--tint", look.tint);
    place.land.style.setProperty("--depth", `${Math.round(look.depth * 100)}%`);
    place.land.replaceChildren(svg("title", {}, look.tip));
    place.hatch.setAttribute("fill", style?.pattern ? `url(#${this.#pattern(style.pattern).id})` : "none");
    const stretch = `scale(${Math.max(1, (figure.length * 7.5 + 3) / (2 * BADGE))} 1)`;
    place.badge.replaceChildren(
      style
        ? svg("path", { d: style.shape, fill: style.colour, transform: stretch })
        : svg("circle", { class: "empty", r: 3.5 }),
      svg("text", { fill: style?.ink ?? "none" }, figure),
    );
    place.name.replaceChildren(...look.lines.map((line, row) => svg("text", { y: row * NAME_SIZE }, line)));
    place.signs.replaceChildren(svg("text", {}, look.signs));
  }

  /** @param {string} d */
  #pattern(d) {
    let pattern = this.#patterns.get(d);
    if (!pattern) {
      const tile = { id: `${this.#id}-${this.#patterns.size}`, width: 12, height: 12, patternUnits: "userSpaceOnUse" };
      pattern = svg("pattern", tile, svg("path", { d }));
      this.#patterns.set(d, pattern);
      this.#defs.append(pattern);
    }
    return pattern;
  }

  #draw() {
    const { x, y, scale } = this.#camera;
    if (!scale) return;
    const shift = `translate(${this.#size.width / 2 - x * scale} ${this.#size.height / 2 - y * scale})`;
    this.#lands.setAttribute("transform", `${shift} scale(${scale})`);
    this.#overlay.setAttribute("transform", shift);
    if (scale === this.#labelledAt) return;
    this.#labelledAt = scale;
    // Lines grow more slowly than the land, so they are seen from afar and stay fine up close.
    const pen = Math.sqrt(Math.max(scale, 0.12)) / scale;
    this.#lands.style.setProperty("--pen", `${pen}px`);
    for (const pattern of this.#patterns.values()) pattern.setAttribute("patternTransform", `scale(${pen * 0.8})`);
    this.#root.classList.toggle("shows-all", this.#showsAll);
    this.#placeLabels();
    this.#drawArrow();
  }

  /** Every badge with room is drawn. Then come the names that still fit, the highlighted ones first. */
  #placeLabels() {
    const { scale } = this.#camera;
    const zoom = this.#textScale;
    /** @type {Box[]} */
    const taken = [];
    const isActive = (/** @type {Place} */ place) => place.label.matches(".selected, .target, .changed, :focus");
    const places = [...this.#places.values()].sort((a, b) => Number(isActive(b)) - Number(isActive(a)));
    const shown = places.flatMap((place) => {
      const [x, y, room] = [place.outline.x, place.outline.y, place.outline.room].map((each) => (each * scale) / zoom);
      const size = clamp(room / 38, 0.8, 1.15);
      const radius = (place.look?.style ? BADGE : 4) * size;
      const isCrowded = room < 11 && !isActive(place);
      place.label.setAttribute("transform", `scale(${zoom}) translate(${x} ${y})`);
      place.label.classList.toggle("crowded", isCrowded);
      place.badge.setAttribute("transform", `scale(${size})`);
      place.badge.style.setProperty("--size", String(size));
      place.note.setAttribute("transform", `translate(0 ${-radius - 11})`);
      place.signs.setAttribute("transform", `translate(${radius * 0.8} ${-radius * 0.75}) scale(${room < 26 ? 0.7 : 1})`);
      if (isCrowded) return [];
      taken.push([x - radius, y - radius - (place.note.firstChild ? 20 : 0), x + radius, y + radius]);
      return [{ place, x, y, radius, room }];
    });
    /** @type {(box: Box) => boolean} */
    const claim = (box) => !taken.some((other) => overlap(box, other)) && taken.push(box) > 0;
    for (const { place, x, y, radius, room } of shown) {
      const lines = place.look?.lines ?? [];
      const half = Math.max(0, ...lines.map((line) => this.#widthOf(line))) / 2 + 1;
      const height = lines.length * NAME_SIZE;
      const tops = scale >= READABLE * 0.6 || room > 60 || isActive(place) ? [radius + 2, -radius - 3 - height] : [];
      const fitting = tops.find((top) => claim([x - half, y + top, x + half, y + top + height]));
      const top = fitting ?? (isActive(place) && place.label.matches(".selected, :focus") ? tops[0] : undefined);
      place.name.classList.toggle("hidden", top === undefined);
      place.name.setAttribute("transform", `translate(0 ${(top ?? 0) + NAME_SIZE / 2})`);
    }
    this.#geometry?.captions.forEach((caption, index) => {
      const [x, y] = [(caption.x * scale) / zoom, (caption.y * scale) / zoom];
      const half = this.#widthOf(caption.text) * 0.62;
      const element = this.#captions.children[index];
      element.setAttribute("transform", `scale(${zoom}) translate(${x} ${y})`);
      element.classList.toggle("hidden", scale < READABLE / 2 || !claim([x - half, y - 7, x + half, y + 7]));
    });
  }

  #drawArrow() {
    const [from, to] = (this.#highlight.arrow ?? []).map((id) => this.#places.get(id)?.outline);
    if (!from || !to || from === to) return this.#arrow.replaceChildren();
    const { scale } = this.#camera;
    const width = this.#geometry?.width ?? 0;
    // Round the back of the world, the arrow is drawn twice: as it leaves, and as it arrives.
    const lane = this.#geometry?.lanes.find(({ start, end }) => [start, end].every((id) => id === from.id || id === to.id));
    const wrap = lane && lane.path.lastIndexOf("M") > 0 ? Math.sign(to.x - from.x) * width : 0;
    const [dx, dy] = [(to.x - wrap - from.x) * scale, (to.y - from.y) * scale];
    const zoom = this.#textScale;
    const tip = Math.max(22, Math.hypot(dx, dy) / zoom - 13);
    const d = `M11,-2.5H${tip - 10}V-7.5L${tip},0 ${tip - 10},7.5V2.5H11Z`;
    const turn = `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI}) scale(${zoom})`;
    this.#arrow.replaceChildren(
      ...[...new Set([from.x, from.x + wrap])].map((x) =>
        svg("path", { d, transform: `translate(${x * scale} ${from.y * scale}) ${turn}` }),
      ),
    );
  }

  /** @param {string} text */
  #widthOf(text) {
    if (this.#ruler && !this.#widths.has(text)) {
      this.#ruler.font = `600 ${NAME_SIZE}px ${getComputedStyle(this.#root).fontFamily}`;
      this.#widths.set(text, this.#ruler.measureText(text).width);
    }
    return this.#widths.get(text) ?? 0;
  }

  // The camera

  get #wholeScale() {
    const { width = 1, height = 1 } = this.#geometry ?? {};
    return Math.min(this.#size.width / width, this.#size.height / height);
  }

  /** Text is larger on a large screen, such as a TV. */
  get #textScale() {
    return clamp(this.#wholeScale * 1.35, 1, 2.4);
  }

  /**
   * The nearest camera that does not look past the map's edges.
   * @param {Camera} camera
   */
  #bounded(camera) {
    const { width = 0, height = 0 } = this.#geometry ?? {};
    const scale = clamp(camera.scale, this.#wholeScale, Math.max(CLOSEST, this.#wholeScale));
    /** @type {(at: number, seen: number, all: number) => number} */
    const within = (at, seen, all) => (seen >= all ? all / 2 : clamp(at, seen / 2, all - seen / 2));
    const [x, y] = [within(camera.x, this.#size.width / scale, width), within(camera.y, this.#size.height / scale, height)];
    return { x, y, scale };
  }

  /** @param {Camera} camera */
  #moveTo(camera) {
    if (!this.#wholeScale) return;
    this.#camera = this.#bounded(camera);
    this.#showsAll = this.#camera.scale <= this.#wholeScale * 1.001;
    this.#draw();
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#goal = undefined;
  }

  /** @param {Camera} camera */
  #glide(camera) {
    this.#stop();
    if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return this.#moveTo(camera);
    const [from, to, started] = [this.#camera, this.#bounded(camera), performance.now()];
    const step = () => {
      const time = Math.min(1, (performance.now() - started) / GLIDE_MS);
      /** @type {(a: number, b: number) => number} */
      const between = (a, b) => a + (b - a) * time * time * (3 - 2 * time);
      this.#moveTo({ x: between(from.x, to.x), y: between(from.y, to.y), scale: 1 / between(1 / from.scale, 1 / to.scale) });
      if (time < 1) this.#frame = requestAnimationFrame(step);
      else this.#stop();
    };
    this.#goal = to;
    step();
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    const camera = this.#goal ?? this.#camera;
    this.#glide({ ...camera, scale: camera.scale * factor });
  }

  #resize() {
    this.#size = { width: this.#root.clientWidth, height: this.#root.clientHeight };
    const camera = this.#goal ?? (this.#showsAll ? { ...this.#camera, scale: 0 } : this.#camera);
    this.#stop();
    this.#labelledAt = 0;
    this.#moveTo(camera);
  }

  // Fingers, mouse and keys

  #listen() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (event.isPrimary) this.#fingers.clear();
      this.#dragged = this.#fingers.size ? TAP_SLOP : 0;
      this.#fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointerup", (event) => this.#fingers.delete(event.pointerId));
    canvas.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    canvas.addEventListener("click", (event) => {
      if (this.#dragged < TAP_SLOP) this.#options.onPick?.(this.#placeAt(event));
      this.#dragged = 0;
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#root.addEventListener("keydown", (event) => this.#key(event));
    this.#root.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof SVGElement && target.matches(":focus-visible"))) return;
      this.highlight(this.#highlight);
      this.follow([target.dataset.place ?? ""]);
    });
  }

  /**
   * The point of the map that is under a point of the screen.
   * @param {{x: number, y: number}} point
   */
  #under(point, { x, y, scale } = this.#camera) {
    const box = this.#root.getBoundingClientRect();
    return { x: x + (point.x - box.left - box.width / 2) / scale, y: y + (point.y - box.top - box.height / 2) / scale };
  }

  /**
   * Zooms, and moves the map so that what was under `from` is under `to`.
   * @param {{x: number, y: number}} from
   * @param {{x: number, y: number}} to
   * @param {number} factor
   */
  #pull(from, to, factor) {
    this.#stop();
    const { scale } = this.#bounded({ ...this.#camera, scale: this.#camera.scale * factor });
    const [held, offset] = [this.#under(from), this.#under(to, { x: 0, y: 0, scale })];
    this.#moveTo({ x: held.x - offset.x, y: held.y - offset.y, scale });
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#fingers.get(event.pointerId);
    if (!before || !event.buttons) return;
    const now = { x: event.clientX, y: event.clientY };
    this.#dragged = Math.max(this.#dragged, Math.hypot(now.x - before.x, now.y - before.y));
    if (this.#dragged < TAP_SLOP) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, now);
    const other = [...this.#fingers.values()].find((finger) => finger !== now);
    if (!other) return this.#pull(before, now, 1);
    const [from, to] = [before, now].map(({ x, y }) => ({
      x: (x + other.x) / 2,
      y: (y + other.y) / 2,
      spread: Math.hypot(x - other.x, y - other.y) || 1,
    }));
    this.#pull(from, to, to.spread / from.spread);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (this.#options.isInPage && !event.ctrlKey) return;
    event.preventDefault();
    const point = { x: event.clientX, y: event.clientY };
    const pixels = clamp(event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1), -150, 150);
    this.#pull(point, point, Math.exp(-pixels / 400));
  }

  /**
   * A tap in the sea counts for a place that is close by, since fingers are wider than small islands.
   * @param {MouseEvent} event
   */
  #placeAt(event) {
    const hit = event.target instanceof Element && event.target.closest("[data-place], [data-land]");
    if (hit instanceof SVGElement) return hit.dataset.place ?? hit.dataset.land ?? null;
    const point = this.#under({ x: event.clientX, y: event.clientY });
    return this.#nearest(({ x, y }) => Math.hypot(x - point.x, y - point.y), TAP_REACH / this.#camera.scale);
  }

  /**
   * @param {(outline: Outline) => number} distance
   * @param {number} reach
   */
  #nearest(distance, reach) {
    const near = (this.#geometry?.places ?? []).filter((outline) => distance(outline) < reach);
    return near.sort((a, b) => distance(a) - distance(b))[0]?.id ?? null;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const from = event.target instanceof SVGElement && this.#places.get(event.target.dataset.place ?? "")?.outline;
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in DIRECTIONS) this.#focusNext(from, DIRECTIONS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.#options.onPick?.(from.id);
    else if (event.key === "Escape") this.#options.onPick?.(null);
    else if (event.key === "+" || event.key === "=") this.#zoomBy(1.6);
    else if (event.key === "-") this.#zoomBy(1 / 1.6);
    else return;
    event.preventDefault();
  }

  /**
   * @param {Outline} from
   * @param {[number, number]} direction
   */
  #focusNext(from, [right, down]) {
    const next = this.#nearest(({ x, y }) => {
      const ahead = (x - from.x) * right + (y - from.y) * down;
      const aside = Math.abs((x - from.x) * down - (y - from.y) * right);
      return ahead > 0 ? ahead + 2 * aside : Infinity;
    }, Infinity);
    this.#places.get(next ?? "")?.label.focus({ preventScroll: true });
  }
}
