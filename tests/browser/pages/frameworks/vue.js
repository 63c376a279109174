import { createSSRApp, h, onMounted, reactive } from "vue";
import { renderToString } from "vue/server-renderer";
import { exposeStateSetter, getResultUrl, initial } from "./state.js";

const App = {
  setup() {
    const state = reactive({ ...initial });
    onMounted(() => exposeStateSetter((change) => Object.assign(state, change)));
    const renderResult = (title) =>
      h(
        "article",
        { key: state.generation + title, class: "web-result", style: `color: ${state.shade}` },
        h("a", { href: getResultUrl(title) }, h("h2", title)),
      );
    return () => h("section", { class: "mainline" }, state.titles.map(renderResult));
  },
};

export const renderHtml = () => renderToString(createSSRApp(App));
export const hydrate = (root) => createSSRApp(App).mount(root);
