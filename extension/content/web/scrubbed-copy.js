// A scrubbed copy of the page, for fixing a site's rules. It is only downloaded, on request.

import { scrubUrl } from "../../common/scrub.js";
import { looksSecret } from "../../common/secrets.js";

export function saveScrubbedCopy() {
  const REMOVED_ELEMENTS = `script, noscript, template, style, link, meta, base, iframe, object,
    embed, svg, img, picture, video, audio, canvas, input[type="hidden"],
    header:not(main *, li *, article *), footer, [role="banner"], [role="contentinfo"],
    #gb, #footcnt`;
  const KEPT_ATTRIBUTE = /^(?:id|class|role|name|type|lang|dir|hidden|tpl|aria-level|data-.*)$/;
  // Longer values can contain tokens and account data.
  const PLAIN_VALUE = /^[\w -]{0,24}$/;
  const EMAIL = /[\w.+-]{1,64}@[\w-]+\.[\w.-]+/g;

  /** Returns `href` without its parameter values. @param {string} href */
  const scrubLink = (href) => {
    const url = URL.parse(scrubUrl(URL.parse(href, location.href)?.href ?? "") ?? "");
    if (!url) return "#";
    const names = [...url.searchParams.keys()].map((name) => `${encodeURIComponent(name)}=`);
    return (
      url.origin + url.pathname.replace(EMAIL, "") + (names.length ? `?${names.join("&")}` : "")
    );
  };

  // In a document with no window, nothing loads or runs.
  const copy = document.implementation.createHTMLDocument();
  const body = copy.importNode(document.body, true);
  for (const element of body.querySelectorAll(REMOVED_ELEMENTS)) element.remove();
  for (const element of [body, ...body.querySelectorAll("*")]) {
    for (const { name, value } of [...element.attributes]) {
      const isPlain = name === "class" || PLAIN_VALUE.test(value);
      if (name === "href") element.setAttribute(name, scrubLink(value));
      else if (!KEPT_ATTRIBUTE.test(name)) element.removeAttribute(name);
      else if (!isPlain || (name.startsWith("data-") && /\d{6}/.test(value)))
        element.setAttribute(name, "");
    }
    for (const child of [...element.childNodes]) {
      if (child.nodeType === Node.COMMENT_NODE) child.remove();
      else if (child.nodeValue) {
        child.nodeValue = looksSecret(child.nodeValue) ? "" : child.nodeValue.replace(EMAIL, "…");
      }
    }
  }

  const html = `<!doctype html>\n<meta charset="utf-8">\n${body.outerHTML}\n`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  link.download = `${location.hostname}-${new Date().toISOString().slice(0, 10)}.html`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
