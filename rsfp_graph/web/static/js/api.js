// Talks to the server. Every reply also says which Cypher produced it.

import { address } from "./address.js";
import { noteCypher } from "./cypher-panel.js";
import { html } from "./dom.js";

let page = new AbortController();

/** Give up the requests of the page that is being left. */
export function abandonRequests() {
  page.abort();
  page = new AbortController();
}

export const wasAbandoned = (error) => error.name === "AbortError";

async function send(path, values, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(address(`/api/${path}`, values), { signal: page.signal, ...post }).catch(
    (error) => {
      throw wasAbandoned(error)
        ? error
        : new Error("The server does not answer. Is `rsfp serve` still running?");
    },
  );
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

/** With a `body` the request is a POST. A `quiet` one is left out of the Cypher panel. */
export async function request(path, values = {}, { body, quiet } = {}) {
  const { data, cypher } = await (await send(path, values, body)).json();
  if (!quiet) noteCypher(path, cypher);
  return data;
}

export async function download(path, body) {
  const response = await send(path, {}, { ...body, format: "tsv" });
  const href = URL.createObjectURL(await response.blob());
  html.a({ href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
