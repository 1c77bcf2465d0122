/**
 * Downloads the code as a zip with its library, or hands that zip in.
 *
 * @import {OwnSubmissions, Submission} from "../hand-ins/api-types.js"
 * @import {Dialog} from "./dialog.js"
 * @import {Draft} from "./draft.js"
 */

import { ApiError, api, fetchFile, poll, saveFile, upload } from "../api.js";
import { h, render } from "../dom.js";
import { formatSentence } from "../format.js";
import { hasVerdict, listenForDownloads, submissionList } from "../hand-ins/submission.js";
import { button } from "./button.js";

const ZIP_NAME = "my-bot.zip";
const SUBMISSIONS = "/me/submissions";
const VERDICT_POLL_MS = 500;

/**
 * @param {Dialog} dialog
 * @param {Draft} draft
 * @param {string | undefined} secret
 */
export async function downloadBot(dialog, draft, secret) {
  const { language, code } = draft;
  try {
    saveFile(await fetchZip(draft, secret), ZIP_NAME);
    dialog.show(
      "Run it at home",
      h(
        "p",
        {},
        `${ZIP_NAME} has your code and its library. Run this in the folder where you saved it:`,
      ),
      h("pre", "log", language.run_at_home),
      h("p", "muted", `You need snake-server and ${language.name}.`),
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const saveCode = () => saveFile(code, language.file_name);
    dialog.show(
      "The zip could not be made",
      errorText(error.message),
      h("p", "actions", button("button primary", saveCode, `Download only ${language.file_name}`)),
    );
  }
}

/**
 * Hands the code in, and follows it to its verdict for as long as the dialog is open.
 * @param {Dialog} dialog
 * @param {Draft} draft
 * @param {string} secret
 */
export async function handInBot(dialog, draft, secret) {
  const verdict = h("div", "page-section hand-ins", h("p", { role: "status" }, "Sending…"));
  const link = h("a", { href: "/me" }, "All your hand-ins");
  const body = dialog.show("Hand-in", verdict, h("p", {}, link));
  const showError = (/** @type {string} */ message) => render(verdict, errorText(message));
  listenForDownloads(verdict, SUBMISSIONS, () => secret, showError);
  /** @type {Submission} */
  let sent;
  try {
    const zip = await (await fetchZip(draft, secret)).arrayBuffer();
    sent = await upload(`${SUBMISSIONS}?filename=${ZIP_NAME}`, secret, zip);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // The author must hear of this even if the dialog was closed meanwhile.
    dialog.show("Not handed in", errorText(error.message), h("p", {}, link));
    return;
  }
  void poll(VERDICT_POLL_MS, async () => {
    /** @type {OwnSubmissions} */
    const { submissions } = await api(SUBMISSIONS, { secret });
    const own = submissions.filter(({ id }) => id === sent.id);
    render(verdict, submissionList(own));
    return dialog.isShowing(body) && !own.every(hasVerdict);
  });
}

/**
 * @param {Draft} draft
 * @param {string | undefined} secret
 */
function fetchZip({ language, code }, secret) {
  return fetchFile("/editor/package", { secret, body: { language: language.id, code } });
}

/** @param {string} message */
function errorText(message) {
  return h("p", { class: "error-text", role: "alert" }, formatSentence(message));
}
