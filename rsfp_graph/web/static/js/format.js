// Numbers and names as people read them.

export const count = (number) => number.toLocaleString("en");
export const score = (number) => (number === null || number === undefined ? "–" : number.toFixed(2));
export const signed = (number, digits = 2) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;
export const words = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
export const span = ({ start, end }) => (start === end ? `${start}` : `${start}–${end}`);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const shorten = (text, length) =>
  text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
export const moment = (iso) => iso?.slice(0, 16).replace("T", " ");
export const asWidth = (fraction) => `${100 * fraction}%`;

export function percent(fraction) {
  if (fraction === null || fraction === undefined) return "–";
  return `${(100 * fraction).toFixed(fraction < 0.1 ? 1 : 0)}%`;
}

/** An organism without its strain, which UniProt puts in brackets. */
export const species = (organism) => organism?.split(" (")[0];

/** The accession and the stretch in a region's id. */
export function splitRegion(id) {
  const colon = id.lastIndexOf(":");
  return [id.slice(0, colon), id.slice(colon + 1).replace("-", "–")];
}
