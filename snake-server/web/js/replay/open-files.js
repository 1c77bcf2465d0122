/**
 * Opens the `.replay` and `.drawings` files that are dropped on a page, or chosen with a button.
 * A replay is sent to the server, which alone knows the rules. Drawings stay in the browser.
 *
 * @import {Child} from "../dom.js"
 */

import { ApiError, api, upload } from "../api.js";
import { h, onClick, render } from "../dom.js";
import { formatBytes, formatSentence } from "../format.js";
import { icon } from "../icons.js";
import { FileError, checkDrawings, readDrawingsFile } from "./drawings-file.js";
import { keepDroppedDrawings } from "./dropped-drawings.js";

/** The server's limit. A browser may lose its answer to a larger file, so that is never sent. */
const MAX_REPLAY_BYTES = 8 * 2 ** 20;
const REPLAY_MAGIC = "SNAKEPIT";

/**
 * Gives drawings to the replay that is open, if there is one. It may throw a FileError.
 * @type {((content: unknown) => void) | null}
 */
let addToOpenReplay = null;
/** @type {(source: string) => void} */
let showReplay = (source) => location.assign(source);
const message = h("div", { class: "file-message", role: "alert" });
onClick(message, "dismiss", () => showMessage());

/**
 * Makes the whole page take dropped files.
 * @param {boolean} isPlaying Whether opening a replay would cost the visitor their game.
 */
export function acceptDroppedFiles(isPlaying) {
  const hint = h("p", { class: "drop-hint", hidden: true }, "Drop a replay, or its drawings");
  document.body.append(hint, message);
  addEventListener("dragover", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    hint.hidden = isPlaying;
  });
  addEventListener("dragleave", () => (hint.hidden = true));
  /** @param {DragEvent} event */
  const onDrop = (event) => {
    hint.hidden = true;
    const files = [...(event.dataTransfer?.files ?? [])];
    const isCapturing = event.eventPhase === Event.CAPTURING_PHASE;
    // A file with a replay's name is taken before the page sees it. Any other is offered to the
    // page first, which may take it as a hand-in.
    if (isCapturing && !files.some(({ name }) => /\.(replay|drawings)$/i.test(name))) return;
    if (files.length === 0 || event.defaultPrevented) return;
    event.preventDefault();
    if (isPlaying) showMessage("That would end your game. Drop the file on another page.");
    else void openFiles(files);
  };
  addEventListener("drop", onDrop, { capture: true });
  addEventListener("drop", onDrop);
  // The Back button may bring this page back as it was left.
  addEventListener("pagehide", () => showMessage());
}

/**
 * A button that does what a drop does, for keyboards and phones.
 * @param {string} label
 */
export function openFilesButton(label) {
  // It has no `accept`, because iOS then refuses every file whose extension it does not know.
  const input = h("input", { type: "file", multiple: true, hidden: true });
  const button = h("button", "button small", label);
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) void openFiles(files);
  });
  return [button, input];
}

/**
 * From now on a replay file is given to `show`, and does not open a page of its own.
 * @param {(source: string) => void} show
 */
export function onReplayFile(show) {
  showReplay = show;
}

/**
 * Until `signal` is aborted, drawings that come without a replay are given to `add`.
 * @param {(content: unknown) => void} add
 * @param {AbortSignal} signal
 */
export function onDrawingsFile(add, signal) {
  addToOpenReplay = add;
  signal.addEventListener("abort", () => {
    if (addToOpenReplay === add) addToOpenReplay = null;
  });
}

/**
 * Shows why a file could not be opened. Any other kind of error is thrown again.
 * @param {unknown} error
 * @param {Child} [remedy]
 */
export function showFileError(error, remedy) {
  if (!(error instanceof FileError || error instanceof ApiError)) throw error;
  showMessage(error.message, remedy);
}

/**
 * @param {string} [text] With none, the message is removed.
 * @param {Child} [remedy]
 */
function showMessage(text, remedy) {
  const dismiss = h("button", { "data-dismiss": true, "aria-label": "Dismiss" }, icon("cross"));
  render(message, text && [h("p", {}, formatSentence(text), " ", remedy), dismiss]);
}

/** @param {File[]} files */
async function openFiles(files) {
  showMessage();
  try {
    const areReplays = await Promise.all(files.slice(0, 3).map(isReplay));
    const [replay, ...moreReplays] = files.filter((_, index) => areReplays[index]);
    const [other, ...moreOthers] = files.filter((_, index) => !areReplays[index]);
    if (moreReplays.length > 0 || moreOthers.length > 0) {
      throw new FileError("only one replay can be opened at a time, with its drawings");
    }
    if (replay) return await openReplayFile(replay, other);
    if (!other) return;
    const content = await readDrawingsFile(other);
    if (addToOpenReplay) return addToOpenReplay(content);
    throw new FileError(
      `the file ${other.name} is not a replay. Open drawings together with their replay`,
    );
  } catch (error) {
    showFileError(error);
  }
}

/** @param {File} file */
async function isReplay(file) {
  if (/\.replay$/i.test(file.name)) return true;
  const start = file.slice(0, REPLAY_MAGIC.length);
  return (await start.text().catch(() => "")) === REPLAY_MAGIC;
}

/**
 * @param {File} replay
 * @param {File | undefined} drawings
 */
async function openReplayFile(replay, drawings) {
  if (replay.size > MAX_REPLAY_BYTES) {
    throw new FileError(
      `the file ${replay.name} is over the limit of ${formatBytes(MAX_REPLAY_BYTES)}`,
    );
  }
  const bytes = await replay.arrayBuffer().catch(() => {
    throw new FileError(`the file ${replay.name} cannot be read`);
  });
  showMessage(`Opening ${replay.name}…`);
  /** @type {{source: string}} */
  const { source } = await upload("/replays", "", bytes);
  try {
    if (drawings) {
      const content = checkDrawings(await readDrawingsFile(drawings), await api(source));
      if (!(await keepDroppedDrawings(source, content))) {
        throw new FileError("this browser will not store the drawings, so add them afterwards");
      }
    }
    showMessage();
    showReplay(source);
  } catch (error) {
    showFileError(error, h("a", { href: source }, "View the replay without them"));
  }
}
