// A GO term: its place in the ontology, how well it is predicted, and its regions.

import { address, remember, to } from "../address.js";
import { request } from "../api.js";
import { html } from "../dom.js";
import { count, percent, plural, score, species, words } from "../format.js";
import { table } from "../table.js";
import {
  badge,
  buttonLink,
  callBadges,
  card,
  empty,
  figures,
  kindLabel,
  load,
  meter,
  muted,
  note,
  outline,
  outsideLink,
  pageHead,
  regionLink,
  termLink,
  weightBars,
} from "../widgets.js";

const SCOPES = {
  region: "sits in one region",
  protein: "belongs to the whole protein",
  undecided: "scope undecided",
};

function lineage({ term, regions, parents, children }) {
  const size = (number) => number > 0 && html.span({ class: "muted small nowrap" }, plural(number, "region"));
  const relative = (other) =>
    html.li(
      html.span(termLink(other.id, other.name), other.relation === "PART_OF" && muted(" (part of)")),
      size(other.regions),
    );
  return html.div(
    { class: "lineage" },
    html.ul({ class: "parents", "aria-label": "Parents" }, parents.map(relative)),
    html.ul(html.li({ class: "self" }, term.name, size(regions))),
    html.ul({ class: "children", "aria-label": "Children" }, children.map(relative)),
  );
}

function performance({ model, regions, term }) {
  if (!model) {
    const why = regions
      ? "Its predictions are implied by those of more specific terms."
      : ["Fit one with ", html.code(`rsfp train --term ${term.id}`)];
    return empty("This term has no model of its own", why);
  }
  return [
    figures([
      [score(model.aupr), `AUPR; ${score(model.frequency)} by chance`],
      [percent(model.precision), "precision"],
      [percent(model.recall), "recall"],
      [score(model.threshold), "threshold"],
      [count(model.test_positives), "held-out positives"],
    ]),
    !model.published &&
      html.p(
        { class: "notice" },
        "The model does no better than the term's frequency, so it makes no calls.",
      ),
    html.div(
      { class: "stack tight" },
      html.h3("Features that weigh most"),
      weightBars(model.top_features.slice(0, 6).map((name, index) => [name, model.top_weights[index]])),
    ),
  ];
}

function regionsTable(term, rows) {
  return table(
    [
      { title: "Region", cell: (row) => regionLink(row.region, term, row.gene) },
      { title: "Position", cell: (row) => outline(row.protein_length, [row]) },
      { title: "Kind", cell: (row) => kindLabel(row.kind) },
      { title: "Name", cell: (row) => html.span({ class: "cell" }, row.name) },
      {
        title: "Organism",
        cell: (row) => html.i({ class: "muted nowrap" }, species(row.organism) ?? row.taxon),
      },
      { title: "Score", cell: (row) => meter(row.score) },
      { title: "For the protein", cell: (row) => html.span({ class: "row" }, callBadges(row)) },
    ],
    rows,
  );
}

function regionsCard({ term, organisms, regions }, query) {
  const filter = {
    new: query.has("new"),
    outside: query.has("outside"),
    taxon: query.get("taxon"),
    page: Number(query.get("page")) || null,
  };
  const results = html.div({ class: "stack", tabindex: -1 });
  const save = html.a({ class: "button compact", download: true }, "Download TSV");

  async function content() {
    const { total, rows, page_size: size } = await request("term/regions", { term: term.id, ...filter });
    if (!rows.length)
      return regions
        ? empty("No region passes these filters")
        : empty("No region is predicted to have this term");
    const page = filter.page ?? 1;
    const turn = (text, step, disabled) =>
      html.button(
        {
          class: "compact",
          disabled,
          onclick: () => {
            results.focus();
            refresh({ page: page + step });
          },
        },
        text,
      );
    const shown = note(
      `${count((page - 1) * size + 1)}–${count((page - 1) * size + rows.length)} of ${plural(total, "region")}`,
    );
    const pager = html.div(
      { class: "row" },
      turn("Previous", -1, page === 1),
      turn("Next", 1, page * size >= total),
    );
    return [regionsTable(term.id, rows), html.div({ class: "row spread" }, shown, total > size && pager)];
  }

  function refresh(change) {
    if (change) remember(Object.assign(filter, { page: null }, change));
    save.href = address("/api/term/regions", { term: term.id, ...filter, page: null, format: "tsv" });
    load(results, content());
  }

  const check = (key, text) =>
    html.label(
      { class: "check" },
      html.input({
        type: "checkbox",
        checked: filter[key],
        onchange: (event) => refresh({ [key]: event.target.checked }),
      }),
      text,
    );
  const option = ({ taxon, organism }) =>
    html.option({ value: taxon, selected: String(taxon) === filter.taxon }, species(organism) ?? taxon);
  const organism = html.select(
    {
      class: "compact",
      "aria-label": "Organism",
      onchange: (event) => refresh({ taxon: event.target.value }),
    },
    html.option({ value: "" }, "All organisms"),
    organisms.map(option),
  );
  refresh();
  return card(
    ["Regions ", badge("Predicted", "predicted")],
    [check("new", "New only"), check("outside", "Outside known domains"), organism, save],
    results,
  );
}

export async function termPage(name, query) {
  const view = await request("term", { name });
  const { term, model } = view;
  return {
    title: term.name,
    content: [
      pageHead({
        eyebrow: `GO term · ${words(term.aspect)}`,
        title: term.name,
        id: term.id,
        lead: term.definition,
        actions: [
          buttonLink(to.graph("term", term.id), "Graph view"),
          outsideLink(`https://www.ebi.ac.uk/QuickGO/term/${encodeURIComponent(term.id)}`, "QuickGO"),
        ],
      }),
      term.obsolete &&
        html.p(
          { class: "notice error" },
          "This term is obsolete. ",
          term.replaced_by?.map((id) => ["See ", termLink(id), ". "]),
        ),
      html.div(
        { class: "columns" },
        card("In the ontology", null, lineage(view)),
        card(
          "On held-out proteins",
          [term.scope && badge(SCOPES[term.scope], "accent"), model && badge(model.run)],
          performance(view),
        ),
      ),
      regionsCard(view, query),
    ],
  };
}
