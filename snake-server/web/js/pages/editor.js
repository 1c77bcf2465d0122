/**
 * The page at /editor, where a bot is written, run and handed in.
 *
 * @import {EditorInfo, SavedDraft} from "../editor/api-types.js"
 */

import { ApiError, api, poll } from "../api.js";
import { notice } from "../components.js";
import { h, onClick, render, setTitle } from "../dom.js";
import { button } from "../editor/button.js";
import { CodePane } from "../editor/code-pane.js";
import { Dialog } from "../editor/dialog.js";
import { guestDrafts, serverStore } from "../editor/draft-stores.js";
import { Drafts } from "../editor/drafts.js";
import { linkedPosition } from "../editor/linked-position.js";
import { downloadBot, handInBot } from "../editor/packaging.js";
import { Preferences } from "../editor/preferences.js";
import { reference } from "../editor/reference.js";
import { ReplayPane } from "../editor/replay-pane.js";
import { RivalPicker } from "../editor/rival-picker.js";
import { RunControls } from "../editor/run-controls.js";
import { confirmSignIn } from "../editor/tab-memory.js";
import { formatSentence } from "../format.js";
import { onReplayFile } from "../replay/open-files.js";
import { showSignInForm } from "../sign-in.js";
import { storedToken } from "../storage.js";

const PROMPT = { title: "Sign in", hint: "Type the token on your slip.", label: "Token" };

/** @param {HTMLElement} main */
export default function editorPage(main) {
  setTitle("Editor");
  const token = storedToken.get() ?? undefined;
  // The Back button must not show a team's code after it has signed out.
  addEventListener("pageshow", () => {
    if ((storedToken.get() ?? undefined) !== token) location.reload();
  });
  return poll(1000, async () => {
    try {
      /** @type {EditorInfo} */
      const info = await api("/editor", { secret: token });
      if (info.entrant !== null && !confirmSignIn(info.entrant, null)) return false;
      const isEntrant = token !== undefined && info.entrant !== null;
      showEditor(main, info, token, isEntrant ? await serverStore(token).load() : guestDrafts());
    } catch (error) {
      if (!(error instanceof ApiError) || error.isTransient()) throw error;
      if (error.status === 401) showRefusedToken(main, error.message);
      else render(main, notice("cross", "No editor", formatSentence(error.message)));
    }
    return false;
  });
}

/**
 * @param {HTMLElement} main
 * @param {string} reason
 */
function showRefusedToken(main, reason) {
  storedToken.set(null);
  showSignInForm(main, storedToken, PROMPT, reason);
  main.firstElementChild?.append(h("a", { href: location.href }, "Continue as a guest"));
}

/**
 * @param {HTMLElement} main
 * @param {EditorInfo} info
 * @param {string | undefined} token
 * @param {SavedDraft[]} saved
 */
function showEditor(main, info, token, saved) {
  const preferences = new Preferences(info.entrant);
  const drafts = new Drafts(info, token, saved);
  const first = drafts.firstToOpen(preferences.get().language, saved);
  if (!first) return render(main, notice("cross", "No editor", "This server has no languages."));
  const dialog = new Dialog();
  const pane = new CodePane(drafts, first, dialog);
  const rivals = new RivalPicker(info, preferences);
  const replays = new ReplayPane();
  const controls = new RunControls(info, token, { pane, rivals, replays });

  let shownLanguage = "";
  pane.onChange = () => {
    controls.noteCodeChange();
    const { language } = pane.draft;
    if (language.id === shownLanguage) return;
    if (shownLanguage !== "") preferences.set({ language: language.id });
    shownLanguage = language.id;
    render(replays.reference, reference(language, info));
  };
  pane.onChange();
  pane.actions.append(
    button("button small", () => downloadBot(dialog, pane.draft, token), "Download"),
  );
  if (info.can_hand_in && token) {
    const handIn = () => handInBot(dialog, pane.draft, token);
    pane.actions.append(button("button small highlight", handIn, "Hand in"));
  } else if (info.can_sign_in && info.entrant === null && info.unavailable === null) {
    pane.actions.append(signInButton());
  }

  const runnable = info.unavailable === null;
  document.body.classList.add("has-editor");
  main.replaceChildren(
    h("h1", "visually-hidden", "Write a bot"),
    h(
      "div",
      "editor-layout",
      pane.element,
      runnable ? [controls.bar, rivals.element, controls.results] : unavailableNotice(info),
      replays.element,
    ),
  );
  onClick(main, "sign-in", () => {
    const form = dialog.show("Sign in");
    form.classList.add("sign-in");
    showSignInForm(form, storedToken, PROMPT);
  });
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || dialog.isOpen()) return;
    if (event.key !== "Enter" && event.key !== "s") return;
    // The habit of Ctrl+S would otherwise ask where to save the web page.
    event.preventDefault();
    if (event.key === "s") void drafts.sync();
    else if (!event.repeat) void controls.playOne();
  });
  onReplayFile((source) =>
    replays.open(source, { code: controls.authorsCode() }, "A dropped file"),
  );
  void openLinkedReplay(replays, controls);
}

/** @param {EditorInfo} info */
function unavailableNotice({ unavailable, can_sign_in, entrant }) {
  const text = `${formatSentence(unavailable ?? "")} You can still write a bot, and download it.`;
  const offersSignIn = can_sign_in && entrant === null;
  return h("p", "warning run-bar", h("span", {}, text), offersSignIn && signInButton());
}

function signInButton() {
  return h("button", { class: "button small", "data-sign-in": true }, "Sign in");
}

/**
 * @param {ReplayPane} replays
 * @param {RunControls} controls
 */
async function openLinkedReplay(replays, controls) {
  const linked = linkedPosition(location.search);
  if (linked === null) return;
  if (linked === "invalid") {
    replays.element.prepend(h("p", "warning", "This link does not name a replay."));
    return;
  }
  const { source, ...position } = linked;
  const caption = h("a", { href: source }, "Open this replay on its own page");
  await replays.open(source, { ...position, code: controls.authorsCode() }, caption);
  replays.scrollIntoView();
}
