import { createElement as h, useEffect, useState } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server.browser";
import { exposeStateSetter, getResultUrl, initial } from "./state.js";

function App() {
  const [{ titles, shade, generation }, setState] = useState(initial);
  useEffect(
    () => exposeStateSetter((change) => setState((state) => ({ ...state, ...change }))),
    [],
  );
  // Keyed by position, so that a new search reuses the last one's elements.
  const results = titles.map((title, index) =>
    h(
      "li",
      { key: `${generation} ${index}`, "data-layout": "organic", style: { color: shade } },
      h("h2", null, h("a", { href: getResultUrl(title) }, title)),
    ),
  );
  return h("ol", { className: "react-results--main" }, results);
}

export const renderHtml = () => renderToString(h(App));
export const hydrate = (root) => hydrateRoot(root, h(App), { onRecoverableError: console.error });
