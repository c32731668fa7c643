// Text as the search compares it: lower case, with every accented or special Latin letter made plain.

const PLAIN = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const same = new Intl.Collator("en", { sensitivity: "base" }).compare;
const known = new Map([["ı", "i"], ["þ", "th"]]); // the collator takes these for letters of their own

function plainLetter(letter) {
  if (!known.has(letter)) known.set(letter, PLAIN.find((plain) => same(plain, letter) === 0) ?? letter);
  return known.get(letter);
}

export const searchable = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/(?![a-z])\p{Script=Latin}/gu, plainLetter);
