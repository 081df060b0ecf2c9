// Places the nodes of a small graph: edges pull, nodes push, and no two boxes overlap.

const ROUNDS = 320;
const EDGE_LENGTH = 150;
const PUSH = 9000;
const GAP = 14;
const GOLDEN_ANGLE = 2.399963;

/** Sets `x` and `y` on nodes that have `width` and `height`. Nodes that have a place already start from it. */
export function layOut(nodes, edges) {
  const settled = new Set(nodes.filter((node) => "x" in node));
  for (const [index, node] of nodes.entries()) {
    if (settled.has(node)) continue;
    const others = edges.flatMap(({ from, to }) => (from === node ? [to] : to === node ? [from] : []));
    const anchor = others.find((other) => "x" in other) ?? { x: 0, y: 0 };
    node.x = anchor.x + EDGE_LENGTH * Math.cos(index * GOLDEN_ANGLE);
    node.y = anchor.y + EDGE_LENGTH * Math.sin(index * GOLDEN_ANGLE);
  }
  const degree = new Map(nodes.map((node) => [node, edges.filter(({ from, to }) => from === node || to === node).length]));
  for (let round = 0; round < ROUNDS; round += 1) {
    const heat = Math.max(0, 1 - round / (0.85 * ROUNDS)) * (settled.size ? 0.5 : 1);
    for (const { from, to } of edges) pull(from, to, heat / Math.min(degree.get(from), degree.get(to)));
    for (const [index, node] of nodes.entries()) {
      // A stronger pull to the middle from above and below makes the drawing wide, like its frame.
      node.x *= 1 - 0.006 * heat;
      node.y *= 1 - 0.02 * heat;
      for (let other = 0; other < index; other += 1) push(node, nodes[other], heat, round > ROUNDS / 2);
    }
  }
}

function shift(a, b, dx, dy) {
  a.x += dx;
  a.y += dy;
  b.x -= dx;
  b.y -= dy;
}

function pull(a, b, strength) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const distance = Math.hypot(dx, dy) || 1;
  const share = (0.25 * strength * (distance - EDGE_LENGTH)) / distance;
  shift(a, b, dx * share, dy * share);
}

function push(a, b, heat, keepApart) {
  const [dx, dy] = [a.x - b.x || 0.1, a.y - b.y || 0.1];
  const share = (0.02 * PUSH * heat) / Math.max(400, dx * dx + dy * dy);
  shift(a, b, dx * share, dy * share);
  const overlapX = (a.width + b.width) / 2 + GAP - Math.abs(dx);
  const overlapY = (a.height + b.height) / 2 + GAP - Math.abs(dy);
  if (!keepApart || overlapX <= 0 || overlapY <= 0) return;
  if (overlapX < overlapY) shift(a, b, (Math.sign(dx) * overlapX) / 2, 0);
  else shift(a, b, 0, (Math.sign(dy) * overlapY) / 2);
}
