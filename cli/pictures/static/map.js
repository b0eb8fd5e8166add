// The board as a map that can be moved, zoomed and tapped. It draws what map_data.py gives it.
// Users' words reach the page as text nodes alone.
import { Camera, listenToGestures } from "./map_camera.js";
import { arrows, Label, placeLabels } from "./map_labels.js";
import { svg } from "./map_svg.js";

/**
 * @typedef {{selected?: string | null, choices?: string[], targets?: Record<string, string>,
 *   changed?: string[], arrow?: string[] | null}} Highlight
 * @typedef {{map: string, zoomIn: string, zoomOut: string, showAll: string}} Words
 * @typedef {{onPick?: (id: string | null) => void, words?: Partial<Words>,
 *   formatNumber?: (text: string) => string, isInPage?: boolean}} Options
 *   With `isInPage` the map is part of a page that scrolls, so the wheel zooms it only with Ctrl.
 * @typedef {{land: SVGElement, hatch: SVGElement, edge: SVGElement, label: Label, look?: Look}} Place
 */

const WORDS = { map: "Map", zoomIn: "Zoom in", zoomOut: "Zoom out", showAll: "Show the whole map" };
const ZOOM_STEP = 1.6;
const TAP_REACH = 26; // In pixels.
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * An owner's badge as it is on the map, for a list of players.
 * @param {Style} style
 */
export function badge(style) {
  const shape = svg("path", { d: style.shape, fill: style.colour });
  return svg("svg", { class: "map-badge", viewBox: "-14 -14 28 28", "aria-hidden": "true" }, shape);
}

/** @param {string} markup From map_data.py. */
function layer(markup) {
  const text = `<g xmlns="http://www.w3.org/2000/svg">${markup}</g>`;
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

export class MapView {
  /** @type {Map<string, Place>} */
  #places = new Map();
  /** @type {Geometry | undefined} */
  #geometry;
  /** @type {Highlight} */
  #highlight = {};
  #labelledAt = 0; // The scale for which the labels are placed.
  #lands = svg("g");
  #labels = svg("g", { class: "labels" });
  #captions = svg("g", { class: "captions", "aria-hidden": "true" });
  #arrow = svg("g", { class: "arrow" });
  #overlay = svg("g", {}, this.#captions, this.#arrow, this.#labels);
  #root = document.createElement("div");
  #camera = new Camera(this.#root, () => this.#draw());
  #options;

  /**
   * @param {HTMLElement} container The map fills it.
   * @param {Options} [options]
   */
  constructor(container, options = {}) {
    const words = { ...WORDS, ...options.words };
    this.#options = options;
    const canvas = svg("svg", { role: "group", "aria-label": words.map }, this.#lands, this.#overlay);
    const buttons = document.createElement("div");
    buttons.className = "zoom";
    /** @type {[string, string, () => void][]} */
    const controls = [
      [words.zoomIn, "M5,10H15M10,5V15", () => this.#camera.zoomBy(ZOOM_STEP)],
      [words.zoomOut, "M5,10H15", () => this.#camera.zoomBy(1 / ZOOM_STEP)],
      [words.showAll, "M4,8V4H8M12,4H16V8M16,12V16H12M8,16H4V12", () => this.showAll()],
    ];
    for (const [title, d, onclick] of controls) {
      const button = Object.assign(document.createElement("button"), { type: "button", title, onclick });
      button.setAttribute("aria-label", title);
      button.append(svg("svg", { viewBox: "0 0 20 20" }, svg("path", { d })));
      buttons.append(button);
    }
    this.#root.className = options.isInPage ? "map in-page" : "map";
    this.#root.append(canvas, buttons);
    container.replaceChildren(this.#root);
    const onTap = (/** @type {MouseEvent} */ event) => this.#pick(this.#placeAt(event));
    listenToGestures(canvas, this.#camera, { onTap, wheelNeedsCtrl: options.isInPage });
    this.#root.addEventListener("keydown", (event) => this.#key(event));
    this.#root.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof SVGElement && target.matches(":focus-visible"))) return;
      this.highlight(this.#highlight);
      this.follow([target.dataset.place ?? ""]);
    });
    new ResizeObserver(() => {
      this.#labelledAt = 0;
      this.#camera.fit();
    }).observe(this.#root);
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
    const focused = [...this.#places].find(
      ([, place]) => place.label.element === document.activeElement,
    )?.[0];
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
        for (const element of [place.land, place.edge, place.label.element])
          element.classList.toggle(state, isOn);
      }
      const note = isTarget ? targets[id] : "";
      place.label.setNote(note);
      const { tip, figure } = place.look ?? {};
      place.label.element.setAttribute("aria-label", [tip, figure, note].filter(Boolean).join(" · "));
      place.label.element.setAttribute("aria-pressed", String(states.selected));
      place.label.element.setAttribute("tabindex", id === entrance ? "0" : "-1");
    }
    this.#labelledAt = 0;
    this.#draw();
  }

  /**
   * Brings places into view, close enough to read, unless they already are.
   * @param {string[]} ids
   */
  follow(ids) {
    this.#camera.follow(ids.flatMap((id) => this.#places.get(id)?.label.anchor ?? []));
  }

  showAll() {
    this.#camera.zoomBy(0);
  }

  /**
   * Floats a short text up from a place.
   * @param {string} id
   * @param {string} text
   */
  flash(id, text) {
    const floating = svg("text", { class: "flash", y: -20 }, text);
    this.#places.get(id)?.label.element.append(floating);
    setTimeout(() => floating.remove(), 1400);
  }

  /** @param {Geometry} geometry */
  #build(geometry) {
    this.#geometry = geometry;
    this.#places.clear();
    const font = getComputedStyle(this.#root).fontFamily || "sans-serif";
    for (const [index, anchor] of geometry.places.entries()) {
      const [land, hatch, edge] = ["land", "hatch", "edge"].map((part) =>
        svg("use", { class: part, href: `#outline-${index}` }),
      );
      land.dataset.land = anchor.id;
      this.#places.set(anchor.id, { land, hatch, edge, label: new Label(anchor, font) });
    }
    const places = [...this.#places.values()];
    this.#lands.replaceChildren(
      layer(geometry.sea),
      ...places.flatMap((place) => [place.land, place.hatch]),
      layer(geometry.borders),
      ...places.map((place) => place.edge),
    );
    this.#labels.replaceChildren(...places.map((place) => place.label.element));
    this.#camera.fit(geometry);
  }

  /**
   * @param {Place} place
   * @param {Look} look
   */
  #paint(place, look) {
    if (JSON.stringify(look) === JSON.stringify(place.look)) return;
    place.look = look;
    const { style } = look;
    place.land.style.setProperty("--tint", look.tint);
    place.land.style.setProperty("--depth", `${Math.round(look.depth * 100)}%`);
    place.land.replaceChildren(svg("title", {}, look.tip));
    place.hatch.setAttribute("fill", style?.pattern ? `url(#${style.pattern})` : "none");
    const pieces = look.pieces.map((each) => ({ ...each, text: this.#digits(each.text) }));
    place.label.paint({ ...look, figure: this.#digits(look.figure), pieces });
  }

  /** @param {string | null} id If the page has no use for it, a picked place is just shown. */
  #pick(id) {
    if (this.#options.onPick) return this.#options.onPick(id);
    this.highlight({ selected: id });
    if (id) this.follow([id]);
  }

  /** @param {string} text */
  #digits(text) {
    return this.#options.formatNumber?.(text) ?? text;
  }

  #draw() {
    const { view, screen, textScale, showsAll } = this.#camera;
    const { x, y, scale } = view;
    const geometry = this.#geometry;
    if (!scale || !geometry) return;
    const shift = `translate(${screen.width / 2 - x * scale} ${screen.height / 2 - y * scale})`;
    this.#lands.setAttribute("transform", `${shift} scale(${scale})`);
    this.#overlay.setAttribute("transform", `${shift} scale(${textScale})`);
    if (scale === this.#labelledAt) return;
    this.#labelledAt = scale;
    this.#root.classList.toggle("shows-all", showsAll);
    // Lines grow more slowly than the land, so they are seen from afar and stay fine up close.
    const pen = Math.sqrt(Math.max(scale, 0.12)) / scale;
    this.#lands.style.setProperty("--pen", `${pen}px`);
    for (const each of this.#lands.querySelectorAll("pattern"))
      each.setAttribute("patternTransform", `scale(${pen * 0.8})`);
    const labels = [...this.#places.values()].map((place) => place.label);
    const captions = geometry.captions.map((each) => ({ ...each, text: this.#digits(each.text) }));
    this.#captions.replaceChildren(...placeLabels(labels, captions, geometry.width, scale / textScale));
    const [from, to] = (this.#highlight.arrow ?? []).map((id) => this.#places.get(id)?.label.anchor);
    const hasArrow = from && to && from !== to;
    this.#arrow.replaceChildren(...(hasArrow ? arrows(geometry, from, to, scale / textScale) : []));
  }

  /**
   * A tap in the sea counts for a place that is close by, since fingers are wider than small islands.
   * @param {MouseEvent} event
   */
  #placeAt(event) {
    const hit = event.target instanceof Element && event.target.closest("[data-place], [data-land]");
    if (hit instanceof SVGElement) return hit.dataset.place ?? hit.dataset.land ?? null;
    const point = this.#camera.under({ x: event.clientX, y: event.clientY });
    return this.#nearest(
      ({ x, y }) => Math.hypot(x - point.x, y - point.y),
      TAP_REACH / this.#camera.view.scale,
    );
  }

  /**
   * @param {(anchor: Anchor) => number} distance
   * @param {number} reach
   */
  #nearest(distance, reach) {
    const near = (this.#geometry?.places ?? []).filter((anchor) => distance(anchor) < reach);
    return near.sort((a, b) => distance(a) - distance(b))[0]?.id ?? null;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const from =
      event.target instanceof SVGElement && this.#places.get(event.target.dataset.place ?? "")?.label.anchor;
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in DIRECTIONS) this.#focusNext(from, DIRECTIONS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.#pick(from.id);
    else if (event.key === "Escape") this.#pick(null);
    else if (event.key === "+" || event.key === "=") this.#camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") this.#camera.zoomBy(1 / ZOOM_STEP);
    else return;
    event.preventDefault();
  }

  /**
   * @param {Anchor} from
   * @param {[number, number]} direction
   */
  #focusNext(from, [right, down]) {
    const next = this.#nearest(({ x, y }) => {
      const ahead = (x - from.x) * right + (y - from.y) * down;
      const aside = Math.abs((x - from.x) * down - (y - from.y) * right);
      return ahead > 0 ? ahead + 2 * aside : Infinity;
    }, Infinity);
    this.#places.get(next ?? "")?.label.element.focus({ preventScroll: true });
  }
}
