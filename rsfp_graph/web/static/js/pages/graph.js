// The graph view: start anywhere, and expand a step at a time.

import { remember, to } from "../address.js";
import { request, wasAbandoned } from "../api.js";
import { html, show } from "../dom.js";
import { plural, species } from "../format.js";
import { captionOf, networkKey, networkView } from "../network.js";
import { searchBox } from "../search-box.js";
import { buttonLink, failure, note, pageHead } from "../widgets.js";

const KINDS = { protein: "Protein", region: "Region", term: "GO term", feature: "Feature", other: "Node" };
const WAYS = {
  protein: "Its protein",
  regions: "Regions",
  experiments: "Functions by experiment",
  predictions: "Predictions",
  similarity: "Similar regions",
  features: "Domains and features",
  ontology: "GO terms around it",
};

/** What a chosen node is, and where to go from it. */
export function nodeDetails(node, ...more) {
  const [title, subtitle] = captionOf(node);
  const about = [subtitle, node.description, species(node.organism)].filter(Boolean).join(" · ");
  return [
    html.div(
      { class: "stack tight" },
      html.h3(KINDS[node.kind]),
      html.h2(title),
      html.p({ class: "muted" }, about),
    ),
    node.kind !== "other" &&
      html.div(
        { class: "row" },
        buttonLink(to[node.kind](node.id), "Open its page"),
        buttonLink(to.graph(node.kind, node.id), "Start from here"),
      ),
    more,
  ];
}

export function networkFrame(drawing, details, caption) {
  return html.div(
    { class: "with-aside" },
    html.div({ class: "card stack tight" }, drawing.element, caption),
    html.aside({ class: "stack" }, details, html.div({ class: "card" }, networkKey())),
  );
}

function startPage() {
  const lead =
    "Start from a protein, a domain or a GO term, and expand along similarity, features and the ontology.";
  const box = searchBox({ autofocus: true, destination: (match) => to.graph(match.kind, match.id) });
  return {
    title: "Graph",
    content: [
      pageHead({ title: "Graph", lead }),
      html.div({ class: "card stack start-form" }, html.h2("Where to start?"), box),
    ],
  };
}

export async function graphPage(_, query) {
  if (!query.get("start")) return startPage();
  let expand = query.getAll("expand");
  let view = await request("graph", { start: query.get("start"), expand });
  const details = html.div({ class: "card stack", "aria-live": "polite" });
  const caption = note();
  const drawing = networkView(describe);

  function describe(node) {
    remember({ node: node.key === view.start ? null : node.key });
    const button = (way) => {
      const step = `${way}:${node.key}`;
      const disabled = node.key === view.start && view.first_ways.includes(way);
      const state = { disabled, "aria-pressed": String(disabled || expand.includes(step)) };
      return html.button(
        { class: "compact", "data-way": way, ...state, onclick: () => toggle(node, way, step) },
        WAYS[way],
      );
    };
    const capped = view.network.capped
      .filter(([key]) => key === node.key)
      .map(([, way]) => WAYS[way].toLowerCase());
    show(
      details,
      nodeDetails(
        node,
        html.div(
          { class: "stack tight" },
          html.h3("Expand"),
          html.div({ class: "row" }, view.ways[node.kind].map(button)),
          capped.length > 0 && note(`Only the first ${view.cap} are drawn of: ${capped.join(", ")}.`),
        ),
      ),
    );
  }

  function draw(key) {
    const { nodes } = view.network;
    drawing.update(view.network);
    drawing.choose(nodes.some((node) => node.key === key) ? key : view.start);
    show(
      caption,
      `${plural(nodes.length, "node")}. Choose one to see all its links here, and to expand it. Drag to move; Ctrl and the wheel zoom.`,
    );
  }

  async function toggle(node, way, step) {
    const steps = expand.includes(step) ? expand.filter((other) => other !== step) : [...expand, step];
    try {
      view = await request("graph", { start: view.start, expand: steps });
    } catch (error) {
      if (!wasAbandoned(error)) details.append(failure(error));
      return;
    }
    expand = steps;
    remember({ expand });
    draw(node.key);
    details.querySelector(`[data-way="${way}"]`)?.focus();
  }

  draw(query.get("node"));
  const [title] = captionOf(view.network.nodes.find((node) => node.key === view.start));
  return {
    title: `Around ${title}`,
    content: [
      pageHead({ eyebrow: "Graph view", title: `Around ${title}` }),
      networkFrame(drawing, details, caption),
    ],
  };
}
