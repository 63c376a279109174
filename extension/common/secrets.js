// Detects secrets by the rules in shared/scrub.json. berrypick/privacy/secrets.py mirrors it.

import { decodePercent, normalizeText } from "./phrases.js";

// Every card number, IBAN and social security number has at least this many digits.
const MIN_DIGIT_COUNT = 9;
/** @param {string} source */
export const compileAnchored = (source) => new RegExp(`^(?:${source})$`, "i");
const secret = new RegExp(SCRUB.secret.join("|"), "i");
const secretPath = new RegExp(SCRUB.secret_path, "gi");
const socialSecurityNumber = new RegExp(SCRUB.secret_query.join("|"), "i");
const tokenRoute = compileAnchored(SCRUB.token_route);
const tokenSegment = compileAnchored(SCRUB.token_segment);
const publicId = new RegExp(SCRUB.public_id, "gi");
const cardIssuer = compileAnchored(Object.values(SCRUB.card_issuers).join("|"));
// Candidates are captured in lookaheads, so that they may overlap.
const cardCandidates = SCRUB.card_layouts.map(
  (layout) => new RegExp(`(?=${SCRUB.number_start}(${layout})(?![a-z0-9]))`, "gi"),
);
const ibanCandidate = /(?<![a-z0-9])(?:iban)?(?=([a-z]{2}\d\d[a-z0-9 +_-]{11,70}))/g;

/** @param {string} text */
const getDigits = (text) => text.replace(/\D+/g, "");

/** @param {string} digits */
const isCardNumber = (digits) => {
  let [luhnSum, eanSum] = [0, 0];
  for (const [index, value] of [...digits].reverse().map(Number).entries()) {
    luhnSum += index % 2 ? 2 * value - (value > 4 ? 9 : 0) : value;
    eanSum += index % 2 ? 3 * value : value;
  }
  const isEan13 = digits.length === 13 && eanSum % 10 === 0;
  return luhnSum % 10 === 0 && !isEan13 && cardIssuer.test(digits);
};

/** @param {string} candidate */
const startsWithIban = (candidate) => {
  const lengths = Object.entries(SCRUB.iban_lengths);
  const length = Number(lengths.find(([, codes]) => codes.includes(candidate.slice(0, 2)))?.[0]);
  let iban = "";
  for (const group of candidate.split(/[ +_-]+/)) if (iban.length < length) iban += group;
  if (iban.length !== length || getDigits(iban).length < MIN_DIGIT_COUNT) return false;
  const values = [...(iban.slice(4) + iban.slice(0, 4))].map((c) => Number.parseInt(c, 36));
  return BigInt(values.join("")) % 97n === 1n;
};

/** @param {string} original */
const containsSecretNumber = (original) => {
  if (/^[ -~]*$/.test(original) && getDigits(original).length < MIN_DIGIT_COUNT) return false;
  const text = normalizeText(original).replace(publicId, "/");
  /** @param {RegExp} pattern */
  const findCandidates = (pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
  return (
    socialSecurityNumber.test(text) ||
    findCandidates(ibanCandidate).some(startsWithIban) ||
    cardCandidates.flatMap(findCandidates).map(getDigits).some(isCardNumber)
  );
};

/**
 * The segments of `path`, with each token after a route such as `reset-password` emptied.
 * @param {string} path
 */
const removeTokens = (path) => {
  let afterRoute = false;
  return path.split("/").map((segment) => {
    const isRoute = tokenRoute.test(segment);
    afterRoute ||= isRoute;
    return afterRoute && !isRoute && tokenSegment.test(segment) ? "" : segment;
  });
};

/**
 * Returns `path` with each token, card number, IBAN or social security number segment emptied.
 * @param {string} path
 */
export const scrubPath = (path) => {
  let parent = "";
  const segments = removeTokens(path.replace(secretPath, "")).map((segment) => {
    // The parent segment can mark a number as a public id, as in `status/123`.
    const isSecret = containsSecretNumber(segment) && containsSecretNumber(`${parent}/${segment}`);
    parent = isSecret ? "" : segment;
    return parent;
  });
  return segments.join("/");
};

/** Whether `text` contains a credential, token or account number. @param {string} text */
export const looksSecret = (text) =>
  secret.test(text) ||
  containsSecretNumber(text) ||
  decodePercent(text)
    .split(/[\s?#&]/)
    .some((part) => part.includes("/") && removeTokens(part).join("/") !== part);
