/** The form in which an entrant chooses or drops a file, and sends it. */

import { ApiError, upload } from "../api.js";
import { h, render } from "../dom.js";
import { formatBytes } from "../format.js";

/**
 * The form is built once and never redrawn, because a file input would lose its file.
 * @param {string} token
 * @param {() => number} maxBytes
 * @param {(message: string | null) => void} showError
 * @param {() => Promise<void>} onSent
 */
export function uploadForm(token, maxBytes, showError, onSent) {
  const input = h("input", { type: "file", required: true });
  const button = h("button", "button primary", "Hand in");
  const form = h(
    "form",
    "upload-form",
    h("label", {}, h("span", {}, "Choose or drop a source file, or a zip of several"), input),
    button,
  );
  let sending = false;

  input.addEventListener("change", () => showError(null));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const file = input.files?.[0];
    if (!file || sending) return;
    // The button is not disabled meanwhile, because that would take the keyboard's focus from it.
    sending = true;
    render(button, "Sending…");
    showError(null);
    const error = await send(file, token, maxBytes());
    sending = false;
    render(button, "Hand in");
    showError(error);
    if (error !== null) return;
    form.reset();
    await onSent();
  });

  // The whole page takes a drop. Otherwise the browser would open a file that missed the form.
  const isFileDrag = (/** @type {DragEvent} */ { dataTransfer }) =>
    form.getClientRects().length > 0 && dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!isFileDrag(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!isFileDrag(event) || !event.dataTransfer) return;
    form.classList.remove("dragging");
    // A replay has been taken already, to be viewed.
    if (event.defaultPrevented) return;
    event.preventDefault();
    const { files, items } = event.dataTransfer;
    if (files.length > 1 || items[0]?.webkitGetAsEntry()?.isDirectory) {
      return showError("a hand-in is one file, so put these in a zip first");
    }
    input.files = files;
    showError(null);
    button.focus();
  });
  return form;
}

/**
 * Returns why the file was not taken, or null once the server has stored it.
 * @param {File} file
 * @param {string} token
 * @param {number} maxBytes
 */
async function send(file, token, maxBytes) {
  // The server refuses a large file without reading it all, and a browser may then lose the answer.
  if (file.size > maxBytes) return `the file is over the limit of ${formatBytes(maxBytes)}`;
  // A browser will not read a file that was saved again after it was chosen.
  const body = await file.arrayBuffer().catch(() => null);
  if (!body) return "the file has changed or cannot be read, so choose it again";
  try {
    await upload(`/me/submissions?filename=${encodeURIComponent(file.name)}`, token, body);
    return null;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return error.message;
  }
}
