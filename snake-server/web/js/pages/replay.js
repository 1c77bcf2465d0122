/**
 * A replay that the server keeps for a while: a game from the editor, or a dropped file.
 *
 * @import {ServerInfo} from "../api-types.js"
 */

import { ApiError, poll } from "../api.js";
import { notice } from "../components.js";
import { setTitle } from "../dom.js";
import { formatSentence } from "../format.js";
import { openFilesButton } from "../replay/open-files.js";
import { tickInUrl } from "../replay/playback.js";
import { openReplay } from "../replay/viewer.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function replayPage(main, server) {
  setTitle("Replay");
  return poll(1000, async () => {
    try {
      await openReplay(main, location.pathname, { tick: tickInUrl(), hasEditor: server.editor });
    } catch (error) {
      if (!(error instanceof ApiError) || error.isTransient()) throw error;
      main.replaceChildren(
        notice(
          "cross",
          "No replay",
          formatSentence(error.message),
          openFilesButton("Open a replay file…"),
        ),
      );
    }
    return false;
  });
}
