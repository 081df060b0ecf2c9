// Draws the page that the address names, and follows links without reloading.

import { go } from "./address.js";
import { abandonRequests, wasAbandoned } from "./api.js";
import { clearCypher } from "./cypher-panel.js";
import { html, show } from "./dom.js";
import { cypherPage } from "./pages/cypher.js";
import { featurePage } from "./pages/feature.js";
import { graphPage } from "./pages/graph.js";
import { releasesPage, runsPage } from "./pages/history.js";
import { homePage, searchPage } from "./pages/home.js";
import { proteinPage } from "./pages/protein.js";
import { questionsPage } from "./pages/questions.js";
import { termPage } from "./pages/term.js";
import { searchBox } from "./search-box.js";
import { hideTooltip } from "./tooltip.js";
import { failure, pageHead } from "./widgets.js";

const PAGES = new Map(
  Object.entries({
    "": homePage,
    search: searchPage,
    protein: proteinPage,
    term: termPage,
    feature: featurePage,
    graph: graphPage,
    questions: questionsPage,
    cypher: cypherPage,
    releases: releasesPage,
    runs: runsPage,
  }),
);
const main = document.querySelector("main");
let drawn = null;

function failurePage(error) {
  const title = { 400: "That cannot be shown yet", 404: "Not found" }[error.status] ?? "Something went wrong";
  const home = html.p(html.a({ href: "/" }, "Back to the first page"));
  return { title, content: [pageHead({ title }), failure(error), home] };
}

async function build(section, rest) {
  if (!PAGES.has(section))
    throw Object.assign(new Error("There is no page at this address."), { status: 404 });
  return PAGES.get(section)(decodeURIComponent(rest.join("/")), new URLSearchParams(location.search));
}

async function draw() {
  const [, section, ...rest] = location.pathname.split("/");
  abandonRequests();
  clearCypher();
  hideTooltip();
  main.ariaBusy = "true";
  const page = await build(section, rest).catch((error) => (wasAbandoned(error) ? null : failurePage(error)));
  if (!page) return;
  document.title = `${page.title} · rsfp-graph`;
  show(main, page.content).ariaBusy = "false";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.pathname === `/${section}` ? "page" : null;
  if (drawn !== location.pathname) scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? (drawn && main))?.focus({ preventScroll: true });
  drawn = location.pathname;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const isPlainClick =
    event.button === 0 && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  const target = link?.getAttribute("href") ?? "";
  if (target === "#main") main.focus();
  else if (isPlainClick && target.startsWith("/") && !link.hasAttribute("download")) go(target);
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  (document.querySelector(".hero input") ?? document.querySelector("#search input")).focus();
});

show(document.querySelector("#search"), searchBox());
addEventListener("popstate", draw);
draw();
