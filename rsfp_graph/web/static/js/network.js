// Draws nodes and edges. Nodes can be chosen and dragged, and the drawing moved and zoomed.

import { drag, html, pressable, show, svg } from "./dom.js";
import { score, shorten, span, splitRegion, words } from "./format.js";
import { layOut } from "./layout.js";

const CORNERS = { protein: 20, term: 12, region: 5, feature: 0, other: 0 };
const MARGIN = 30;

/** A node's name, and a second line that says what it is. */
export function captionOf(node) {
  if (node.kind === "protein") return [node.gene ?? node.id, node.gene ? node.id : "protein"];
  if (node.kind === "region")
    return [`${node.gene ?? splitRegion(node.id)[0]} ${span(node)}`, node.name ?? words(node.region_kind)];
  return [String(node.name ?? node.id), String(node.source === "UniProtKB" ? node.source : node.id)];
}

function lookOf(edge) {
  if (edge.experimental) return "is-experimental";
  if (["PREDICTED", "LOCATES"].includes(edge.type)) return "is-predicted";
  return edge.type === "SIMILAR_TO" ? "is-similar" : "";
}

function labelOf(edge) {
  const value = edge.score ?? edge.cosine;
  if (edge.type === "ANNOTATED_WITH") return String(edge.evidence);
  return lookOf(edge) && typeof value === "number" ? score(value) : words(edge.type.toLowerCase());
}

/** Where the line from a node's middle towards a point leaves its box. */
function border(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const share = Math.min(1, (node.width / 2 + 2) / Math.abs(dx), (node.height / 2 + 2) / Math.abs(dy));
  return { x: node.x + dx * share, y: node.y + dy * share };
}

function drawEdge(edge, isNear) {
  const [start, end] = [border(edge.from, edge.to), border(edge.to, edge.from)];
  const angle = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  return svg.g(
    { class: `edge ${lookOf(edge)} ${isNear ? "near" : ""}` },
    svg.line({ x1: start.x, y1: start.y, x2: end.x, y2: end.y }),
    edge.type !== "SIMILAR_TO" &&
      svg.path({ d: "M2 0l-10 4.5v-9z", transform: `translate(${end.x} ${end.y}) rotate(${angle})` }),
    svg.text({ x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 + 4 }, labelOf(edge)),
  );
}

export function networkKey() {
  const entry = (drawing, text) => html.li(svg.svg({ "aria-hidden": "true" }, drawing), text);
  const node = (kind, look, text) =>
    entry(
      svg.g(
        { class: `node ${look}` },
        svg.rect({ x: 1, y: 1, width: 32, height: 16, rx: CORNERS[kind] / 2 }),
      ),
      text,
    );
  const edge = (look, text) =>
    entry(svg.g({ class: `edge ${look}` }, svg.line({ x1: 1, x2: 33, y1: 9, y2: 9 })), text);
  return html.ul(
    { class: "key" },
    node("protein", "is-protein", "Protein"),
    edge("is-predicted", "Predicted"),
    node("region", "kind-domain", "Region"),
    edge("is-experimental", "Experimental"),
    node("term", "is-term", "GO term"),
    edge("is-similar", "Similar"),
    node("feature", "is-feature", "Feature"),
    edge("", "Other links"),
  );
}

/** `onChoose(node)` is called when a node is chosen. `update(network)` keeps the places of the nodes that stay. */
export function networkView(onChoose) {
  const [edgeLayer, nodeLayer] = [svg.g({ "aria-hidden": "true" }), svg.g()];
  const canvas = svg.svg(
    { role: "group", "aria-label": "Graph", onpointerdown: pan, onwheel: wheel },
    edgeLayer,
    nodeLayer,
  );
  let nodes = new Map();
  let edges = [];
  let chosen = null;
  let frame;

  function look(x, y, width, height) {
    frame = { x, y, width, height };
    canvas.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  function fit() {
    const extent = (axis, size) =>
      [-1, 1].map(
        (side) =>
          side * Math.max(...[...nodes.values()].map((node) => side * node[axis] + node[size] / 2 + MARGIN)),
      );
    const [[left, right], [top, bottom]] = [extent("x", "width"), extent("y", "height")];
    look((left + right) / 2, (top + bottom) / 2, Math.max(right - left, 760), Math.max(bottom - top, 480));
  }

  const zoom = (factor) => look(frame.x, frame.y, frame.width / factor, frame.height / factor);

  function wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
  }

  /** Calls `move(x, y)` with where `origin` has been dragged to, in the drawing's own units. */
  function follow(press, origin, direction, move) {
    const { x, y } = origin;
    const scale = direction / canvas.getScreenCTM().a;
    drag(press, {
      onMove: (event) =>
        move(x + (event.clientX - press.clientX) * scale, y + (event.clientY - press.clientY) * scale),
    });
  }

  function pan(press) {
    if (!press.target.closest(".node"))
      follow(press, frame, -1, (x, y) => look(x, y, frame.width, frame.height));
  }

  function redraw() {
    // Edges that no expansion followed would hide the rest, so they show only at the chosen node.
    const isNear = (edge) => !chosen || edge.source === chosen || edge.target === chosen;
    show(
      edgeLayer,
      edges.filter((edge) => !edge.extra || isNear(edge)).map((edge) => drawEdge(edge, isNear(edge))),
    );
    for (const node of nodes.values()) {
      node.element.setAttribute("transform", `translate(${node.x} ${node.y})`);
      node.element.ariaPressed = String(node.key === chosen);
    }
  }

  function choose(key) {
    chosen = key;
    redraw();
    onChoose(nodes.get(key));
  }

  function prepare(data) {
    const caption = captionOf(data);
    const [first, second] = [shorten(caption[0], 26), shorten(caption[1], 24)];
    const node = {
      ...nodes.get(data.key),
      ...data,
      width: Math.max(7.1 * first.length, 5.7 * second.length) + 22,
      height: 38,
    };
    const box = (margin, attributes) =>
      svg.rect({
        x: -node.width / 2 - margin,
        y: -node.height / 2 - margin,
        width: node.width + 2 * margin,
        height: node.height + 2 * margin,
        rx: CORNERS[node.kind] + margin,
        ...attributes,
      });
    node.element = svg.g(
      {
        class: `node ${node.kind === "region" ? `kind-${node.region_kind}` : `is-${node.kind}`}`,
        "data-tip": caption.join("\n"),
        onpointerdown: (press) => follow(press, node, 1, (x, y) => Object.assign(node, { x, y }) && redraw()),
        ...pressable(`${node.kind} ${caption.join(", ")}`, () => choose(node.key)),
      },
      box(4, { class: "halo" }),
      box(0),
      svg.text({ y: -2 }, first),
      svg.text({ class: "second", y: 12 }, second),
    );
    return node;
  }

  function update(network) {
    nodes = new Map(network.nodes.map((node) => [node.key, prepare(node)]));
    edges = network.edges.map((edge) => ({
      ...edge,
      from: nodes.get(edge.source),
      to: nodes.get(edge.target),
    }));
    layOut(
      [...nodes.values()],
      edges.filter((edge) => !edge.extra),
    );
    show(
      nodeLayer,
      [...nodes.values()].map((node) => node.element),
    );
    redraw();
    fit();
  }

  const control = (sign, label, onclick) =>
    html.button({ class: "compact", "aria-label": label, onclick }, sign);
  const controls = html.div(
    { class: "row" },
    control("−", "Zoom out", () => zoom(1 / 1.3)),
    control("+", "Zoom in", () => zoom(1.3)),
    control("Fit", "Fit to the frame", fit),
  );
  return { element: html.div({ class: "network" }, canvas, controls), update, choose };
}
