// Recognises ads by the disclosure that they must display, and by common markup conventions.

import { readTextLines } from "./titles.js";

const AD_LABELS = `ads?|advertisements?|sponsored(?: (?:results?|links?|products?))?|promoted|
  anzeigen?|werbung|gesponsert(?:e ergebnisse)?|annonces?|publicité|(?:résultats )?sponsorisés?|
  anuncios?|anúncios?|publicidad|(?:resultados )?patrocinados?|annunci(?:o)?|sponsorizzato|
  advertenties?|gesponsord|annons(?:er)?|sponsrad|reklama?|sponsorowane|sponsorlu|iklan|bersponsor|
  реклама|промо|广告|廣告|赞助|贊助|広告|スポンサー|광고|스폰서|إعلان|מודעה|ממומן|विज्ञापन|प्रायोजित`;
const AD_LABEL = new RegExp(`^(?:${AD_LABELS.replace(/\n\s*/g, "")})\\s*(?:[·•:]|$)`, "iu");
const AD_TOKEN = /(?:^|[\s_-])(?:ads?|advert|sponsored|promoted)(?:$|[\s_-])/i;
const MAX_LABEL_LENGTH = 30;

/** @param {Element} element */
export function hasAdAttribute(element) {
  return [...element.attributes].some(
    ({ name, value }) =>
      /^(?:class|id|aria-label|data-.*)$/.test(name) &&
      (AD_TOKEN.test(name) ||
        ((name === "class" || value.length <= MAX_LABEL_LENGTH) && AD_TOKEN.test(value))),
  );
}

/** @param {Element} element */
function isWithinSentence(element) {
  const followsText = /\p{L}/u.test(element.previousSibling?.nodeValue ?? "");
  return followsText && getComputedStyle(element).display === "inline";
}

/**
 * Whether `card` displays an ad label in an element of its own, outside its `title`.
 * @param {HTMLElement} card
 * @param {Element} title
 */
export function hasAdLabel(card, title) {
  // Result pages emphasise query terms, such as "ads" in a search about advertising.
  return [...card.querySelectorAll(":not(:has(*), b, em, strong, mark)")].some(
    (leaf) =>
      !title.contains(leaf) &&
      AD_LABEL.test(leaf.textContent?.trim() ?? "") &&
      !isWithinSentence(leaf) &&
      leaf.checkVisibility(),
  );
}

/** Whether the first text of `section` is an ad label. @param {HTMLElement} section */
export function startsWithAdLabel(section) {
  return AD_LABEL.test(readTextLines(section)[0]?.text ?? "");
}
