import { hydrate as adopt } from "svelte";
import { render } from "svelte/server";
import App from "./App.svelte";

export const renderHtml = () => render(App).body;
export const hydrate = (target) => adopt(App, { target, recover: false });
