// Which part of the map is in view, and how fingers and the mouse change that.
import { clamp } from "./map_svg.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, scale: number}} View The map's point at the centre, and pixels for a unit.
 */

export const READABLE = 0.62; // The scale at which nearly every name has room.
const CLOSEST = 2.5;
const GLIDE_MS = 380;
const HEADROOM = 80; // Pixels at the top, where news may cover the map.
const TAP_SLOP = 8; // A finger that moves fewer pixels than this has tapped.

export class Camera {
  /** @type {View} */
  view = { x: 0, y: 0, scale: 0 };
  screen = { width: 0, height: 0 };
  showsAll = true;
  #map = { width: 1, height: 1 };
  /** @type {View | undefined} Where a glide will end. */
  #goal;
  #frame = 0;
  #element;
  #onMove;

  /**
   * @param {HTMLElement} element The map fills it.
   * @param {() => void} onMove
   */
  constructor(element, onMove) {
    this.#element = element;
    this.#onMove = onMove;
  }

  get wholeScale() {
    return Math.min(this.screen.width / this.#map.width, this.screen.height / this.#map.height);
  }

  /** Text is larger on a large screen, such as a TV. */
  get textScale() {
    return clamp(this.wholeScale * 1.35, 1, 2.4);
  }

  /** Call it when the element or the map has a new size. */
  fit(map = this.#map) {
    this.#map = map;
    this.screen = { width: this.#element.clientWidth, height: this.#element.clientHeight };
    const view = this.#goal ?? (this.showsAll ? { ...this.view, scale: 0 } : this.view);
    this.#stop();
    this.#moveTo(view);
  }

  /**
   * Brings points into view, close enough to read, unless they already are.
   * @param {Point[]} points
   */
  follow(points) {
    const { width, height } = this.screen;
    if (!points.length || !width) return;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    const now = this.#goal ?? this.view;
    const margin = Math.min(56 * this.textScale, width / 5, height / 5);
    const fitting = Math.min((width - 2 * margin) / (right - left), (height - 2 * margin) / (bottom - top));
    // A map that is nearly readable as a whole is better left still.
    const readable = this.wholeScale > READABLE * 0.7 ? 0 : READABLE;
    const scale = Math.min(fitting, Math.max(now.scale, readable));
    const goal = this.#bounded({ x: (left + right) / 2, y: (top + bottom) / 2, scale });
    const isInView = points.every(
      ({ x, y }) =>
        Math.abs(x - now.x) * now.scale < (width - margin) / 2 &&
        (y - now.y) * now.scale < (height - margin) / 2 &&
        (now.y - y) * now.scale < Math.max(height / 2 - HEADROOM, height / 4),
    );
    if (!isInView || goal.scale > now.scale * 1.15) this.#glide(goal);
  }

  /** @param {number} factor With 0, it shows the whole map. */
  zoomBy(factor) {
    const view = this.#goal ?? this.view;
    this.#glide({ ...view, scale: view.scale * factor });
  }

  /**
   * The point of the map that is under a point of the window.
   * @param {Point} point
   */
  under(point, { x, y, scale } = this.view) {
    const { left, top, width, height } = this.#element.getBoundingClientRect();
    return { x: x + (point.x - left - width / 2) / scale, y: y + (point.y - top - height / 2) / scale };
  }

  /**
   * Zooms, and moves the map so that what was under `from` is under `to`.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  pull(from, to, factor) {
    this.#stop();
    const { scale } = this.#bounded({ ...this.view, scale: this.view.scale * factor });
    const [held, offset] = [this.under(from), this.under(to, { x: 0, y: 0, scale })];
    this.#moveTo({ x: held.x - offset.x, y: held.y - offset.y, scale });
  }

  /**
   * The nearest view that does not look past the map's edges, but for some room at the top when zoomed in.
   * @param {View} view
   */
  #bounded(view) {
    const scale = clamp(view.scale, this.wholeScale, Math.max(CLOSEST, this.wholeScale));
    /** @type {(at: number, seen: number, all: number) => number} */
    const within = (at, seen, all) => (seen >= all ? all / 2 : clamp(at, seen / 2, all - seen / 2));
    const above = (HEADROOM * Math.min(1, scale / this.wholeScale - 1)) / scale;
    return {
      x: within(view.x, this.screen.width / scale, this.#map.width),
      y: within(view.y + above, this.screen.height / scale, this.#map.height + above) - above,
      scale,
    };
  }

  /** @param {View} view */
  #moveTo(view) {
    if (!this.wholeScale) return; // The element is hidden.
    this.view = this.#bounded(view);
    this.showsAll = this.view.scale <= this.wholeScale * 1.001;
    this.#onMove();
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#goal = undefined;
  }

  /** @param {View} view */
  #glide(view) {
    this.#stop();
    if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return this.#moveTo(view);
    const [from, to, started] = [this.view, this.#bounded(view), performance.now()];
    const step = () => {
      const time = Math.min(1, (performance.now() - started) / GLIDE_MS);
      /** @type {(a: number, b: number) => number} */
      const between = (a, b) => a + (b - a) * time * time * (3 - 2 * time);
      const scale = 1 / between(1 / from.scale, 1 / to.scale);
      this.#moveTo({ x: between(from.x, to.x), y: between(from.y, to.y), scale });
      if (time < 1) this.#frame = requestAnimationFrame(step);
      else this.#stop();
    };
    this.#goal = to;
    step();
  }
}

/**
 * Lets a drag move the camera, and a pinch or the wheel zoom it.
 * @param {SVGElement} element
 * @param {Camera} camera
 * @param {{onTap: (event: MouseEvent) => void, wheelNeedsCtrl?: boolean}} options
 */
export function listenToGestures(element, camera, { onTap, wheelNeedsCtrl }) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let isDragging = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (event.isPrimary) fingers.clear();
    isDragging = fingers.size > 0;
    fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  element.addEventListener("pointermove", (event) => {
    const [before, now] = [fingers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!before || !event.buttons) return;
    isDragging ||= Math.hypot(now.x - before.x, now.y - before.y) >= TAP_SLOP;
    if (!isDragging) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (!other) return camera.pull(before, now, 1);
    const [from, to] = [before, now].map(({ x, y }) => ({
      x: (x + other.x) / 2,
      y: (y + other.y) / 2,
      spread: Math.hypot(x - other.x, y - other.y) || 1,
    }));
    camera.pull(from, to, to.spread / from.spread);
  });
  element.addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  element.addEventListener("click", (event) => {
    if (!isDragging) onTap(event);
    isDragging = false;
  });

  /** @param {WheelEvent} event A pinch on a touchpad comes as small turns with Ctrl. */
  function onWheel(event) {
    if (wheelNeedsCtrl && !event.ctrlKey) return;
    event.preventDefault();
    const point = { x: event.clientX, y: event.clientY };
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.pull(point, point, Math.exp(-clamp(pixels, -150, 150) / 400));
  }
  element.addEventListener("wheel", onWheel, { passive: false });
}
