// "The Cypher behind this view", at the foot of every page.

import { address } from "./address.js";
import { html, show } from "./dom.js";

const KEYWORDS =
  "OPTIONAL|MATCH|WHERE|WITH|RETURN|ORDER|BY|LIMIT|SKIP|UNWIND|UNION|ALL|CALL|YIELD|AS|AND|OR|NOT|IN|IS|" +
  "NULL|DISTINCT|DESC|CASE|WHEN|THEN|ELSE|END|EXISTS|COUNT|COLLECT|STARTS|CONTAINS";
const TOKENS = new RegExp(`(//.*|\\$\\w+|\\b(?:${KEYWORDS})\\b)`);

const footer = document.querySelector("#behind");
const queriesByRequest = new Map();

export function highlighted(cypher) {
  const kind = (token) => ({ "/": "comment", $: "parameter" })[token[0]] ?? "keyword";
  const pieces = cypher
    .split(TOKENS)
    .map((piece, index) => (index % 2 ? html.span({ class: kind(piece) }, piece) : piece));
  return html.pre({ tabindex: 0 }, pieces);
}

function entry({ query, parameters }) {
  const json = Object.keys(parameters).length ? JSON.stringify(parameters) : "";
  return html.div(
    { class: "stack tight" },
    highlighted(query),
    html.div(
      { class: "row spread" },
      html.code({ class: "muted one-line" }, json),
      html.a({ href: address("/cypher", { query, parameters: json }) }, "Open in the Cypher box"),
    ),
  );
}

export function clearCypher() {
  queriesByRequest.clear();
  show(footer);
}

/** The queries of a request replace those of the last request of its kind. */
export function noteCypher(request, queries) {
  queriesByRequest.set(request, queries);
  const all = [...queriesByRequest.values()].flat();
  const open = footer.querySelector("details")?.open;
  const summary = html.summary(
    `The Cypher behind this view (${all.length} ${all.length === 1 ? "query" : "queries"})`,
  );
  show(
    footer,
    all.length > 0 &&
      html.details({ class: "card", open }, summary, html.div({ class: "stack" }, all.map(entry))),
  );
}
