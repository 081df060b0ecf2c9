// Draws rows of marks along a sequence, all to one scale, with zoom.

import { drag, html, pressable, show, svg } from "./dom.js";
import { asWidth, count, shorten } from "./format.js";

const FEWEST_RESIDUES = 20;
const PIXELS_A_LETTER = 6.6;

function stripes() {
  const tile = {
    id: "stripes",
    width: 8,
    height: 8,
    patternUnits: "userSpaceOnUse",
    patternTransform: "rotate(45)",
  };
  const pattern = svg.pattern(
    tile,
    svg.rect({ width: 8, height: 8 }),
    svg.line({ x1: 0, x2: 0, y1: 0, y2: 8 }),
  );
  return svg.svg({ class: "patterns", "aria-hidden": "true" }, pattern);
}

/**
 * `groups()` gives [{ title, look, tracks: [{ label, height, marks }] }], and a mark has start, end, look and
 * tip, and perhaps text, parts, a key, pressed and an action. `highlight()` gives a stretch to tint.
 */
export function sequenceTracks({ sequence, groups, highlight, from, to, onZoom }) {
  const element = html.div({ class: "tracks", onpointerdown: brush });
  const range = html.span({ class: "muted small", role: "status" });
  let pixels = 600;
  [from, to] = bounded(from, to);

  const residues = () => to - from + 1;
  const x = (position) => (position - from) / residues();

  function bounded(start, end) {
    const size = Math.min(sequence.length, Math.max(FEWEST_RESIDUES, Math.round(end - start + 1)));
    const first = Math.max(1, Math.min(sequence.length - size + 1, Math.round((start + end + 1 - size) / 2)));
    return [first, first + size - 1];
  }

  function zoom(start, end) {
    [from, to] = bounded(start, end);
    onZoom(residues() < sequence.length ? { from, to } : { from: null, to: null });
    draw();
  }

  function place({ start, end }) {
    const left = Math.max(0, x(start));
    return { left, width: Math.max(Math.min(1, x(end + 1)) - left, 2 / pixels) };
  }

  function block(stretch, attributes) {
    const { left, width } = place(stretch);
    return svg.rect({ x: asWidth(left), width: asWidth(width), ...attributes });
  }

  const isVisible = (stretch) => stretch.end >= from && stretch.start <= to;

  function drawMark(mark, height) {
    const { left, width } = place(mark);
    const letters = Math.floor((width * pixels - 8) / PIXELS_A_LETTER);
    const behaviour = mark.action
      ? pressable(mark.tip, mark.action)
      : { role: "img", "aria-label": mark.tip };
    return svg.g(
      {
        class: `mark ${mark.look}`,
        "data-tip": mark.tip,
        "data-key": mark.key,
        "aria-pressed": mark.pressed,
        ...behaviour,
      },
      block(mark, { y: 3, height, rx: Math.min(4, height / 3) }),
      mark.parts
        ?.filter(isVisible)
        .map((part) => block(part, { class: "part", y: height - 1, height: 4, rx: 1 })),
      mark.text &&
        letters >= Math.min(4, mark.text.length) &&
        svg.text(
          { x: asWidth(left + width / 2), y: height / 2 + 7, "text-anchor": "middle" },
          shorten(mark.text, letters),
        ),
    );
  }

  function row(label, height, ...drawing) {
    const tinted = highlight();
    const tint = tinted && isVisible(tinted) && block(tinted, { class: "chosen-region", y: 0, height });
    const caption = html.div({ class: "label" }, label);
    if (caption.textContent.length > 14) caption.dataset.tip = caption.textContent;
    return html.div({ class: "track" }, caption, svg.svg({ height }, tint, drawing));
  }

  function drawTrack({ label, height, marks }) {
    const backbone = svg.line({
      class: "backbone",
      x1: 0,
      x2: "100%",
      y1: height / 2 + 3,
      y2: height / 2 + 3,
    });
    return row(
      label,
      height + 6,
      backbone,
      marks.filter(isVisible).map((mark) => drawMark(mark, height)),
    );
  }

  function ruler() {
    const step = [1, 2, 5]
      .flatMap((digit) => [1, 10, 100, 1000, 10000].map((power) => digit * power))
      .sort((a, b) => a - b)
      .find((size) => (size * pixels) / residues() >= 56);
    const positions = Array.from({ length: residues() }, (_, index) => from + index);
    const middle = (position) => asWidth(x(position + 0.5));
    const tick = (position) => [
      svg.line({ class: "tick", x1: middle(position), x2: middle(position), y1: 16, y2: 21 }),
      svg.text({ x: middle(position), y: 11, "text-anchor": "middle" }, position),
    ];
    const isClearOfEnds = (position) => Math.min(x(position + 0.5), 1 - x(position + 0.5)) * pixels > 14;
    const letter = (position) =>
      svg.text(
        { class: "residue", x: middle(position), y: 13, "text-anchor": "middle" },
        sequence[position - 1],
      );
    return [
      row("", 22, positions.filter((position) => position % step === 0 && isClearOfEnds(position)).map(tick)),
      pixels / residues() >= 7.5 && row("Sequence", 18, positions.map(letter)),
    ];
  }

  function draw() {
    const focused = document.activeElement?.dataset.key;
    pixels = show(element, row("", 1)).querySelector("svg").getBoundingClientRect().width || pixels;
    const drawGroup = ({ title, look, tracks }) =>
      tracks.length > 0 && [title && html.h3({ class: look }, title), tracks.map(drawTrack)];
    show(element, stripes(), ruler(), groups().map(drawGroup));
    show(range, `${count(from)}–${count(to)} of ${count(sequence.length)}`);
    if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
  }

  function brush(press) {
    const area = press.target.closest(".track > svg")?.getBoundingClientRect();
    if (!area) return;
    const band = html.div({ class: "brush" });
    const edges = (event) =>
      [press.clientX, event.clientX]
        .map((at) => Math.max(area.left, Math.min(area.right, at)))
        .sort((a, b) => a - b);
    drag(press, {
      onMove(event) {
        const [left, right] = edges(event);
        Object.assign(band.style, {
          left: `${left - element.getBoundingClientRect().left}px`,
          width: `${right - left}px`,
        });
        element.append(band);
      },
      onEnd(event) {
        band.remove();
        const [start, end] = edges(event).map((at) => from + ((at - area.left) / area.width) * residues());
        if (event.type === "pointerup") zoom(start, end - 1);
      },
    });
  }

  const control = (sign, label, window) =>
    html.button({ class: "compact", "aria-label": label, onclick: () => zoom(...window(residues())) }, sign);
  const controls = [
    range,
    control("←", "Move towards the N terminus", (size) => [from - size / 3, to - size / 3]),
    control("→", "Move towards the C terminus", (size) => [from + size / 3, to + size / 3]),
    control("−", "Zoom out", (size) => [from - size / 2, to + size / 2]),
    control("+", "Zoom in", (size) => [from + size / 4, to - size / 4]),
    control("Whole", "Whole protein", () => [1, sequence.length]),
  ];
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width && contentRect.width !== width) requestAnimationFrame(draw);
    width = contentRect.width;
  }).observe(element);
  return { element, controls, draw, zoom };
}
