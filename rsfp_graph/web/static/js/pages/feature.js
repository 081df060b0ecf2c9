// A domain, signature or curated feature: what it maps to, what its regions are predicted to do, and who has it.

import { to } from "../address.js";
import { request } from "../api.js";
import { html } from "../dom.js";
import { count, plural, words } from "../format.js";
import { table } from "../table.js";
import { badge, buttonLink, card, empty, meter, note, outline, pageHead, termLink } from "../widgets.js";

function mappingsTable({ feature, mappings }) {
  if (!mappings.length) return empty("No mapping", "The loaded external2go files map it to no GO term.");
  const ask = (name, term, text) =>
    html.a({ class: "nowrap", href: to.question(name, { entry: feature.id, term: term.id }) }, text);
  return table(
    [
      { title: "Term", key: "name", cell: (term) => termLink(term.id, term.name) },
      {
        title: "Audit",
        cell: (term) =>
          html.span(
            { class: "row" },
            ask("mapping-location", term, "On this domain?"),
            ask("safe-ancestor", term, "Too specific?"),
          ),
      },
    ],
    mappings,
  );
}

function predictionsTable({ predictions, regions }) {
  if (!predictions.length)
    return empty("No function is predicted", "None of its regions reaches a threshold.");
  return table(
    [
      { title: "Term", key: "name", cell: (term) => termLink(term.id, term.name) },
      {
        title: "Regions",
        key: "regions",
        number: true,
        cell: (term) => html.span({ class: "nowrap" }, `${count(term.regions)} of ${count(regions)}`),
      },
      { title: "Mean score", key: "score", cell: (term) => meter(term.score) },
    ],
    predictions,
  );
}

function carriersTable({ carriers }) {
  if (!carriers.length) return empty("No loaded protein has it");
  return table(
    [
      {
        title: "Protein",
        key: "accession",
        cell: (protein) => html.a({ class: "id", href: to.protein(protein.accession) }, protein.accession),
      },
      { title: "Gene", key: "gene" },
      { title: "Description", key: "description" },
      {
        title: "Position",
        cell: (protein) =>
          outline(
            protein.length,
            protein.spans.map(([start, end]) => ({ start, end })),
          ),
      },
      { title: "Length", key: "length", number: true },
    ],
    carriers,
    { first: 25 },
  );
}

export async function featurePage(name) {
  const view = await request("feature", { name });
  const { feature, proteins, carriers } = view;
  const size =
    carriers.length < proteins
      ? `The first ${carriers.length} of ${count(proteins)}`
      : plural(proteins, "protein");
  return {
    title: feature.name ?? feature.id,
    content: [
      pageHead({
        eyebrow: [feature.source, feature.type && words(feature.type)].filter(Boolean).join(" · "),
        title: feature.name ?? feature.id,
        id: feature.name && feature.id.length < 30 && feature.id,
        actions: [
          feature.entry && buttonLink(to.feature(feature.entry), `Part of ${feature.entry}`),
          buttonLink(to.graph("feature", feature.id), "Graph view"),
        ],
      }),
      html.div(
        { class: "columns" },
        card("Mapped to GO", null, mappingsTable(view)),
        card("On its regions", badge("Predicted", "predicted"), predictionsTable(view)),
      ),
      card("Proteins", note(size), carriersTable(view)),
    ],
  };
}
