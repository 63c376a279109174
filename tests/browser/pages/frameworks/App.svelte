<script>
  import { onMount } from "svelte";
  import { getResultUrl, exposeStateSetter, initial } from "./state.js";

  const shown = $state({ ...initial });
  onMount(() => exposeStateSetter((change) => Object.assign(shown, change)));
</script>

<div id="results">
  {#each shown.titles as title (shown.generation + title)}
    <div class="snippet" data-type="web" style="color: {shown.shade}">
      <a href={getResultUrl(title)}><div class="title">{title}</div></a>
    </div>
  {/each}
</div>
