// Why a region scores as it does for a term, and how far that can be trusted.

import { to } from "./address.js";
import { html } from "./dom.js";
import { asWidth, percent, plural, score, signed, span, splitRegion } from "./format.js";
import {
  badge,
  buttonLink,
  callBadges,
  figures,
  meter,
  muted,
  note,
  regionLink,
  termLink,
  verdictBadge,
  weightBars,
} from "./widgets.js";

const FEATURES_SHOWN = 6;
const NEIGHBOURS_SHOWN = 5;

const section = (title, ...content) => html.section({ class: "stack tight" }, title, content);
const line = (...parts) => html.li({ class: "row spread small" }, parts);

function gauge({ model_score: value, threshold }) {
  return html.div(
    {
      class: "gauge",
      role: "img",
      "aria-label": `Score ${score(value)} against a threshold of ${score(threshold)}`,
    },
    html.div({ class: "fill", style: { width: asWidth(value) } }),
    html.div(
      { class: `threshold ${threshold > 0.6 ? "late" : ""}`, style: { left: asWidth(threshold) } },
      html.span(`threshold ${score(threshold)}`),
    ),
  );
}

function trust(why) {
  const inherited = why.via !== why.term;
  return section(
    html.h3("How far to trust it"),
    inherited &&
      note(
        "Implied by the more specific call ",
        termLink(why.via, why.via_name),
        ` (${score(why.model_score)}). The figures below are for that call.`,
      ),
    !inherited &&
      Math.abs(why.score - why.model_score) >= 0.005 &&
      note(
        `The term's own model gives ${score(why.model_score)}; the score was changed to agree with related terms.`,
      ),
    figures([
      [percent(why.precision), "of held-out calls were known to be right"],
      [percent(why.recall), "of held-out carriers were found"],
    ]),
    why.published &&
      !why.called &&
      !why.denied &&
      why.model_score >= why.threshold &&
      note("The score passes the threshold, but the call is withheld: a broader term's model disagrees."),
    why.denied && html.p({ class: "notice error" }, "A NOT annotation of this protein rules the term out."),
    !why.published &&
      html.p(
        { class: "notice" },
        "This model does no better than the term's frequency, so it makes no calls.",
      ),
  );
}

function reasons({ contributions, baseline, model_score: value }) {
  const pairs = contributions.slice(0, FEATURES_SHOWN).map((row) => [row.feature, row.contribution]);
  const rest = contributions.slice(FEATURES_SHOWN);
  const sum = (rows) => rows.reduce((total, row) => total + row.contribution, 0);
  if (rest.length) pairs.push([plural(rest.length, "other feature"), sum(rest)]);
  return section(
    html.h3("What moved the score"),
    weightBars(pairs),
    note(
      `With the baseline of ${signed(baseline)}, these add up to ${signed(baseline + sum(contributions))}, the log-odds of ${score(value)}.`,
    ),
  );
}

function neighbours({ neighbours: rows, term, region: own }) {
  const byRegion = [...Map.groupBy(rows, (row) => row.region).values()];
  const entry = (facts) => {
    const [{ region, gene, cosine }] = facts;
    const codes = [...new Set(facts.map((fact) => fact.evidence))].join(" ");
    const references = [...new Set(facts.map((fact) => `${fact.evidence} ${fact.reference ?? ""}`))].join(
      "\n",
    );
    const evidence = html.span(
      { tabindex: 0, "data-tip": references, "aria-label": references },
      badge(codes, "experimental"),
    );
    return line(
      regionLink(region, term, gene),
      html.span({ class: "row" }, evidence, muted(`cosine ${score(cosine)}`)),
    );
  };
  return section(
    html.h3("Similar regions with experiments"),
    byRegion.length
      ? html.ul({ class: "stack tight" }, byRegion.slice(0, NEIGHBOURS_SHOWN).map(entry))
      : note("None of its neighbours has the term by experiment."),
    byRegion.length > NEIGHBOURS_SHOWN &&
      note(
        html.a(
          { href: to.question("similar-regions", { region: own }) },
          `And ${byRegion.length - NEIGHBOURS_SHOWN} more`,
        ),
      ),
  );
}

function otherRegions({ regions, region, parts }) {
  const entry = (row) => line(html[row.region === region ? "strong" : "span"](span(row)), meter(row.score));
  return (
    regions.length + parts.length > 1 &&
    section(
      html.h3("Along the protein"),
      html.ul(regions.map(entry)),
      parts.length > 0 && note(`Within the region it most likely sits at ${span(parts[0])}.`),
    )
  );
}

function curation({ region, term }, review) {
  const quoted = /^[\w.:-]+$/.test(region) ? region : `'${region.replaceAll("'", "'\\''")}'`;
  return section(
    html.h3("Curation"),
    review
      ? [
          html.p(verdictBadge(review.verdict), ` by ${review.by}, ${review.date.slice(0, 10)}`),
          review.note && html.p(review.note),
        ]
      : [
          note("No verdict yet. To record one:"),
          html.pre({ class: "wrapped" }, `rsfp review ${quoted} ${term} accept`),
        ],
  );
}

export function explanation(why, review, onClose) {
  const where =
    why.scope === "protein" ? "for the whole protein" : `on residues ${splitRegion(why.region)[1]}`;
  return html.div(
    { class: "explanation stack" },
    html.div(
      { class: "stack tight" },
      html.div(
        { class: "row spread" },
        html.span(
          { class: "row" },
          why.called ? [badge("Predicted", "predicted"), callBadges(why)] : badge("Not called"),
        ),
        html.button({ class: "compact", "aria-label": "Close the explanation", onclick: onClose }, "✕"),
      ),
      html.div(
        { class: "row spread" },
        html.div(html.h2(termLink(why.term, why.term_name)), muted(where)),
        html.span({ class: "headline" }, score(why.score)),
      ),
    ),
    gauge(why),
    trust(why),
    reasons(why),
    neighbours(why),
    otherRegions(why),
    curation(why, review),
    html.div({ class: "row" }, buttonLink(to.graph("region", why.region), "See this region in the graph")),
  );
}
