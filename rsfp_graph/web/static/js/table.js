// Tables: with columns that a page describes, or with whatever a query returned.

import { to } from "./address.js";
import { download } from "./api.js";
import { html, show } from "./dom.js";
import { count, plural } from "./format.js";
import { empty, failure, muted, note } from "./widgets.js";

function compare(a, b) {
  if (a === null || b === null) return (a === null) - (b === null);
  return typeof a === "number" && typeof b === "number"
    ? a - b
    : String(a).localeCompare(String(b), "en", { numeric: true });
}

/**
 * A column has a `title`, and a `key` to show and sort by, a `cell(row)` to show instead, or both.
 * With `first`, the rows after that many wait behind a button.
 */
export function table(columns, rows, { first = Infinity, sortable = true } = {}) {
  const body = html.tbody();
  const more = html.button(
    { class: "compact", onclick: () => draw(Infinity) },
    `Show all ${count(rows.length)}`,
  );
  const look = (column) => ({ class: column.number && "number" });
  const cell = (column, row) => html.td(look(column), column.cell ? column.cell(row) : row[column.key]);

  function draw(shown) {
    first = shown;
    more.hidden = rows.length <= first;
    show(
      body,
      rows.slice(0, first).map((row) => html.tr(columns.map((column) => cell(column, row)))),
    );
  }

  function sort(key, header) {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.children) other.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    rows = rows.toSorted((a, b) => direction * compare(a[key], b[key]));
    draw(first);
  }

  const heading = (column) => {
    const sorter = () =>
      html.button({ onclick: (event) => sort(column.key, event.target.closest("th")) }, column.title);
    return html.th({ scope: "col", ...look(column) }, sortable && column.key ? sorter() : column.title);
  };
  draw(first);
  return html.div(
    html.div({ class: "table-frame" }, html.table(html.thead(html.tr(columns.map(heading))), body)),
    more,
  );
}

function linkFor(column, value, row) {
  if (/^GO:\d{7}$/.test(value)) return to.term(value);
  if (/^\S+:\d+-\d+$/.test(value))
    return to.region(value, column === "region" && "score" in row ? row.term : null);
  if (/^IPR\d{6}$/.test(value) || column === "entry") return to.feature(value);
  return /^(proteins?|(\w+\.)?accession)$/.test(column) ? to.protein(value) : null;
}

function valueOf(column, value, row) {
  if (value === null) return muted("–");
  if (typeof value === "boolean") return value ? "yes" : muted("no");
  if (typeof value === "number")
    return Number.isInteger(value)
      ? String(value)
      : String(Number(value.toPrecision(Math.abs(value) < 100 ? 3 : 7)));
  if (Array.isArray(value))
    return html.span(
      { class: "cell" },
      value.map((item, index) => [index > 0 && "; ", valueOf(column, item, row)]),
    );
  if (typeof value === "object") return html.code({ class: "cell" }, JSON.stringify(value, null, 1));
  const href = linkFor(column, value, row);
  return href ? html.a({ class: "id", href }, value) : html.span({ class: "cell" }, value);
}

/** Any rows, with ids as links. */
export function plainTable(rows, names = Object.keys(rows[0] ?? {}), options = {}) {
  if (!rows.length) return empty("No rows", "Nothing in the graph fits.");
  const column = (key) => ({
    key,
    title: key,
    number: rows.some((row) => typeof row[key] === "number"),
    cell: (row) => valueOf(key, row[key], row),
  });
  return table(names.map(column), rows, { first: 100, ...options });
}

/** How many rows an answer has, and a button that saves it. */
export function answerSummary({ rows, truncated }, path, body) {
  const trouble = html.div({ role: "status" });
  const save = () =>
    download(path, body).then(
      () => show(trouble),
      (error) => show(trouble, failure(error)),
    );
  const size = note(
    truncated ? `The first ${count(rows.length)} rows; there are more.` : plural(rows.length, "row"),
  );
  return [size, trouble, rows.length > 0 && html.button({ class: "compact", onclick: save }, "Download TSV")];
}
