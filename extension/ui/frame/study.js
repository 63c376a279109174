// Renders a study prompt: an assigned task with its timer, or a question.

import { createElement } from "../dom.js";
import { requestFromDaemon } from "../messaging.js";
import { applyTheme, reportSize } from "./floating.js";
import { DETAIL_FIELDS, MAX_TEXT_LENGTH } from "./note-form.js";
import { addStateListener, main, sendAction, session } from "./session.js";
import { createButton, createButtonGroup, createSection } from "./widgets.js";

const PRIMARY_BUTTON = { className: "primary" };
let renderedPromptId = "";
let timer = 0;

/** @param {Protocol.Prompt} prompt @param {Protocol.StudyStep["answer"]} [value] */
const submitAnswer = ({ id }, value = null) =>
  sendAction({ do: "study", step: { prompt: id, answer: value } });

async function openStudyPage() {
  const url = await requestFromDaemon({ type: "dashboard_link", study: true });
  if (url) open(url, "_blank", "noopener");
}

/** @param {number} endsAt */
function createCountdown(endsAt) {
  const clock = createElement("time", { role: "timer" });
  const updateClock = () => {
    const remainingSeconds = Math.max(0, Math.ceil(endsAt - Date.now() / 1000));
    clock.textContent = `${Math.floor(remainingSeconds / 60)}:${String(remainingSeconds % 60).padStart(2, "0")}`;
    if (!remainingSeconds) sendAction({ do: "study" });
  };
  timer = setInterval(updateClock, 1000);
  updateClock();
  return clock;
}

/** @param {Protocol.Prompt} prompt */
function renderTextForm(prompt) {
  const fields = [["what", ""], ...(prompt.kind === "need" ? DETAIL_FIELDS : [])];
  const inputProperties = { type: "text", dir: "auto", autocomplete: /** @type {const} */ ("off") };
  const inputs = fields.map(([id, label]) =>
    createElement("input", {
      id,
      maxLength: MAX_TEXT_LENGTH,
      ariaLabel: label || prompt.text,
      ...inputProperties,
    }),
  );
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(inputs.map(({ id, value }) => [id, value.toWellFormed()]));
    submitAnswer(prompt, prompt.kind === "need" ? values : values.what);
  };
  return createElement(
    "form",
    { onsubmit },
    ...inputs.map((input, index) => createElement("label", {}, fields[index][1], input)),
    createElement("small", {}, "This is shared word for word."),
    createButtonGroup(
      "Answer",
      createElement("button", { id: "send", ...PRIMARY_BUTTON }, "Answer"),
      createSkipButton(prompt),
    ),
  );
}

/** @param {Protocol.Prompt} prompt */
const createSkipButton = (prompt) =>
  createButton("skip", "Skip", () => submitAnswer(prompt), { className: "quiet" });

/** @param {Protocol.Prompt} prompt */
function renderControls(prompt) {
  switch (prompt.kind) {
    case "begin":
    case "work": {
      const label = prompt.kind === "begin" ? "Start" : "I have finished";
      return createButtonGroup(
        "Task",
        createButton(prompt.kind, label, () => submitAnswer(prompt), PRIMARY_BUTTON),
      );
    }
    case "over":
      return createButtonGroup(
        "Study",
        createButton("review", "Review the bundle", openStudyPage, PRIMARY_BUTTON),
        createButton("close", "Close", () => submitAnswer(prompt)),
      );
    case "choice": {
      const choices = (prompt.choices ?? []).map(([value, label], index) =>
        createButton(`choice-${index + 1}`, label, () => submitAnswer(prompt, value), {
          dir: "auto",
        }),
      );
      return createButtonGroup(prompt.text, ...choices, createSkipButton(prompt));
    }
    default:
      return renderTextForm(prompt);
  }
}

addStateListener((/** @type {StudyState} */ state) => {
  applyTheme(state);
  const { prompt } = state;
  // Rendering the same prompt again would discard the user's input.
  if (prompt.id === renderedPromptId) return;
  renderedPromptId = prompt.id;
  clearInterval(timer);
  session.sections.clear();
  const focused = document.hasFocus();
  const card = createSection(
    "study",
    [prompt.heading, prompt.ends_at && createCountdown(prompt.ends_at)],
    true,
    createElement("p", { className: "asked", dir: "auto", role: "status" }, prompt.text),
    prompt.about && createElement("small", { dir: "auto" }, prompt.about),
    renderControls(prompt),
    prompt.kind !== "over" &&
      createButton("manage", "Pause or withdraw", openStudyPage, { className: "aside" }),
  );
  main.replaceChildren(createElement("div", { className: "sheet" }, card));
  // Focus the heading, not a button, so that key repeat cannot answer the new prompt.
  if (focused) main.querySelector("summary")?.focus();
  reportSize();
});

sendAction({ do: "start" });
