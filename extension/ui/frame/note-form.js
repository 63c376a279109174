// The form for the task's note: the user's information need, in one field or five.

import { createElement } from "../dom.js";
import { sendAction, session, updatePanelOptimistically } from "./session.js";
import { createButton, createButtonGroup } from "./widgets.js";

export const MAX_TEXT_LENGTH = 4000;
export const DETAIL_FIELDS = /** @type {const} */ ([
  ["why", "Why do you need it?"],
  ["background", "What do you know already?"],
  ["ideal_answer", "What would the ideal answer hold?"],
  ["keywords", "Keywords"],
]);

/** @type {Protocol.Note} Input that has not been submitted. */
let draft = {};

/** @param {Protocol.Note} note */
function saveNote(note) {
  draft = {};
  sendAction({ do: "advise", event: { type: "note", note } });
  updatePanelOptimistically({ note });
}

export function renderNoteForm() {
  const saved = session.panel?.note ?? {};
  const note = { ...saved, ...draft };
  const showsDetails = session.sections.get("parts") ?? DETAIL_FIELDS.some(([name]) => note[name]);

  /** @param {"what" | (typeof DETAIL_FIELDS)[number][0]} name @param {string} label */
  const createField = (name, label) => {
    const input = createElement("input", {
      id: `note-${name}`,
      type: "text",
      dir: "auto",
      autocomplete: "off",
      maxLength: MAX_TEXT_LENGTH,
      value: note[name] ?? "",
      oninput: () => {
        draft[name] = input.value.toWellFormed();
      },
    });
    return createElement("label", { className: name }, createElement("span", {}, label), input);
  };
  const backgroundCheckbox = createElement("input", {
    id: "note-matters",
    type: "checkbox",
    checked: note.background_matters ?? false,
    onchange: () => {
      draft.background_matters = backgroundCheckbox.checked;
    },
  });
  const toggleDetails = () => {
    session.sections.set("parts", !showsDetails);
    session.render();
  };

  return createElement(
    "form",
    {
      onsubmit: (event) => {
        event.preventDefault();
        saveNote({ ...saved, ...draft });
      },
    },
    createField("what", "What do you need?"),
    ...(showsDetails ? DETAIL_FIELDS.map(([name, label]) => createField(name, label)) : []),
    showsDetails &&
      createElement("label", {}, backgroundCheckbox, "Rank by what I know already, too"),
    createButtonGroup(
      "Note",
      createElement("button", { id: "note-apply" }, "Rank by this"),
      createButton("note-parts", showsDetails ? "One line" : "Say more", toggleDetails, {
        ariaExpanded: String(showsDetails),
      }),
      Object.values(saved).some(Boolean) && createButton("note-clear", "Clear", () => saveNote({})),
    ),
  );
}
