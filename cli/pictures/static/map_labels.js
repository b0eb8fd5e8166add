// What stands on the map and keeps its size at any zoom: badges, names, signs, notes and the arrow.
import { READABLE } from "./map_camera.js";
import { clamp, svg } from "./map_svg.js";

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */

const NAME_SIZE = 11.5;
const SQUEEZES = [1, 0.8]; // Some devices have wide fonts. A narrowed name is better than none.
const BADGE = 10; // The radius of a badge's shape.
const FINGER = 22; // The radius of what can be tapped, where there is room.
const STEPS = Array.from({ length: 15 }, (_, index) => (index - 7) * 8);
// Where a caption may stand, from its own point. The nearest come first.
const CAPTION_SHIFTS = STEPS.flatMap((across) => STEPS.map((down) => ({ across, down }))).sort(
  (a, b) => Math.hypot(a.across, a.down) - Math.hypot(b.across, b.down),
);
const ruler = document.createElement("canvas").getContext("2d");

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @type {(text: string, font: string) => number} */
function widthOf(text, font) {
  if (!ruler || !text) return 0;
  ruler.font = `600 ${NAME_SIZE}px ${font}`;
  return ruler.measureText(text).width;
}

/** One place's label. It is also the button for that place. */
export class Label {
  #pad = svg("circle", { class: "pad" });
  #badge = svg("g", { class: "badge" });
  #name = svg("g", { class: "name" });
  #signs = svg("g", { class: "signs" });
  #note = svg("g", { class: "note" });
  #nameSize = { width: 0, height: 0 };
  #radius = 0;
  #stretch = 1; // A badge grows wider with its number.
  #hasBadge = false;
  #font;

  /**
   * @param {Anchor} anchor
   * @param {string} font
   */
  constructor(anchor, font) {
    this.anchor = anchor;
    this.#font = font;
    const parts = [this.#pad, this.#name, this.#signs, this.#badge, this.#note];
    this.element = svg("g", { class: "label", role: "button", "data-place": anchor.id }, ...parts);
  }

  get isActive() {
    return this.element.matches(".selected, .target, .changed, :focus");
  }

  /** @param {Look} look */
  paint({ style, figure, lines, signs, pieces }) {
    this.#stretch = figure.length > 1 ? 0.5 + figure.length * 0.38 : 1;
    const transform = `scale(${this.#stretch} ${Math.min(this.#stretch, 1.1)})`;
    this.#hasBadge = style !== null || pieces.length > 0;
    this.#badge.replaceChildren(
      style
        ? svg("path", { d: style.shape, fill: style.colour, transform })
        : svg("circle", { class: "empty", r: 3.5 }),
      svg("text", { fill: style?.ink ?? "none", stroke: style?.colour ?? "none" }, figure),
      ...pieces.map(({ text, x, y, width, colour, ink }) =>
        svg(
          "g",
          { class: "piece", transform: `translate(${x} ${y})` },
          svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8, fill: colour }),
          svg("text", { fill: ink }, text),
        ),
      ),
    );
    this.#name.replaceChildren(
      ...lines.map((line, row) => svg("text", { y: (row + 0.5) * NAME_SIZE }, line)),
    );
    this.#signs.replaceChildren(svg("text", {}, signs));
    const width = Math.max(0, ...lines.map((line) => widthOf(line, this.#font))) + 2;
    this.#nameSize = { width, height: lines.length * NAME_SIZE };
  }

  /** @param {string} text */
  setNote(text) {
    if (text === this.#note.textContent) return;
    const width = widthOf(text, this.#font) + 10;
    const pill = svg("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 });
    this.#note.replaceChildren(...(text ? [pill, svg("text", {}, text)] : []));
  }

  /**
   * Gives the box that the badge takes, or nothing if it is too crowded to show.
   * @param {number} scale From the map's units to the labels'.
   * @returns {Box | undefined}
   */
  placeBadge(scale) {
    const [x, y, room] = [this.anchor.x * scale, this.anchor.y * scale, this.anchor.room * scale];
    const size = clamp(room / 38, 0.8, 1.15);
    const radius = (this.#hasBadge ? BADGE : 4) * size;
    const isCrowded = room < 11 && !this.isActive;
    this.#radius = radius;
    this.element.setAttribute("transform", `translate(${x} ${y})`);
    this.element.classList.toggle("crowded", isCrowded);
    this.#pad.setAttribute("r", String(Math.min(FINGER, room * 0.4)));
    this.#badge.setAttribute("transform", `scale(${size})`);
    this.#badge.style.setProperty("--size", String(size));
    this.#note.setAttribute("transform", `translate(0 ${-radius - 11})`);
    const corner = `translate(${radius * (this.#stretch - 0.2)} ${-radius * 0.75})`;
    this.#signs.setAttribute("transform", room < 26 ? `${corner} scale(0.7)` : corner);
    const top = y - radius - (this.#note.firstChild ? 20 : 0);
    return isCrowded ? undefined : [x - radius, top, x + radius, y + radius];
  }

  /**
   * Puts the name at the first free spot round the badge, or hides it.
   * @param {number} scale
   * @param {(box: Box) => boolean} claim
   */
  placeName(scale, claim) {
    const [x, y, { height }] = [this.anchor.x * scale, this.anchor.y * scale, this.#nameSize];
    const spots = SQUEEZES.flatMap((squeeze) => this.#spots(squeeze));
    const isWanted = scale >= READABLE * 0.6 || this.anchor.room * scale > 60 || this.isActive;
    const free = spots.find(
      ({ shift, top, half }) =>
        isWanted && claim([x + shift - half, y + top, x + shift + half, y + top + height]),
    );
    const spot = free ?? (this.element.matches(".selected, :focus") ? spots[0] : undefined);
    this.#name.classList.toggle("hidden", !spot);
    if (spot) {
      this.#name.setAttribute("transform", `translate(${spot.shift} ${spot.top}) scale(${spot.squeeze} 1)`);
    }
  }

  /**
   * Where the name may stand, the best place first.
   * @param {number} squeeze
   */
  #spots(squeeze) {
    const [half, { height }] = [(this.#nameSize.width * squeeze) / 2, this.#nameSize];
    const [below, above, beside] = [this.#radius + 2, -this.#radius - 3 - height, this.#radius + 2 + half];
    const spots = [below, above].flatMap((top) => [0, half / 2, -half / 2].map((shift) => [shift, top]));
    spots.push([beside, -height / 2], [-beside, -height / 2]);
    return spots.map(([shift, top]) => ({ shift, top, half, squeeze }));
  }
}

/**
 * Every badge with room is placed. Then come the names that still fit, the highlighted ones first.
 * Gives the groups' captions that fit in what is left.
 * @param {Label[]} labels
 * @param {Geometry["captions"]} captions
 * @param {number} width The map's.
 * @param {number} scale From the map's units to the labels'.
 */
export function placeLabels(labels, captions, width, scale) {
  /** @type {Box[]} */
  const taken = [];
  /** @type {(box: Box) => boolean} */
  const claim = (box) => !taken.some((other) => overlap(box, other)) && taken.push(box) > 0;
  const shown = [];
  for (const label of labels) {
    const box = label.placeBadge(scale);
    if (!box) continue;
    taken.push(box);
    if (label.isActive) shown.unshift(label);
    else shown.push(label);
  }
  for (const label of shown) label.placeName(scale, claim);
  if (scale < READABLE / 2) return [];
  return captions.flatMap(({ text, colour, x, y }) => {
    const half = text.length * 3.9;
    const spots = CAPTION_SHIFTS.map(({ across, down }) => ({
      x: clamp(x * scale + across, half, width * scale - half),
      y: y * scale + down,
    }));
    const free = spots.find((at) => claim([at.x - half, at.y - 7, at.x + half, at.y + 7]));
    return free ? svg("text", { ...free, color: colour }, text) : [];
  });
}

/**
 * Round the back of the world, an arrow is drawn twice: as it leaves, and as it arrives.
 * @param {Geometry} geometry
 * @param {Anchor} from
 * @param {Anchor} to
 * @param {number} scale From the map's units to the labels'.
 */
export function arrows(geometry, from, to, scale) {
  const ends = [from.id, to.id];
  const wraps = geometry.wrapping.some((pair) => pair.every((id) => ends.includes(id)));
  const wrap = wraps ? Math.sign(to.x - from.x) * geometry.width : 0;
  const [across, down] = [(to.x - wrap - from.x) * scale, (to.y - from.y) * scale];
  const tip = Math.max(22, Math.hypot(across, down) - 13);
  const d = `M11,-2.5H${tip - 10}V-7.5L${tip},0 ${tip - 10},7.5V2.5H11Z`;
  const turn = `rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
  const starts = wrap ? [from.x, from.x + wrap] : [from.x];
  return starts.map((x) =>
    svg("path", { d, transform: `translate(${x * scale} ${from.y * scale}) ${turn}` }),
  );
}
