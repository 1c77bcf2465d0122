/**
 * The page for playing: in a casual pit, alone with `?solo`, in a friends' pit with `?friends`, or
 * as an entrant of a fest with `?heat`.
 *
 * @import {ServerInfo} from "../api-types.js"
 */

import { setTitle } from "../dom.js";
import { playUrl } from "../pit-names.js";
import { randomName } from "../pit/guest-name.js";
import { playInPit } from "../play/casual-pit.js";
import { FriendsPit } from "../play/friends-pit.js";
import { playHeats } from "../play/heat.js";
import { playSolo } from "../play/solo.js";
import { storedToken } from "../storage.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function playPage(main, server) {
  const query = new URLSearchParams(location.search);
  setTitle("Play");
  if (query.has("heat")) {
    const token = storedToken.get();
    return token === null ? location.replace("/me") : playHeats(main, token);
  }
  if (query.has("solo")) return playSolo(main);
  const pit = query.get("pit") || (query.has("friends") ? newPitName() : "main");
  if (!query.has("friends")) return playInPit(main, server, pit);
  history.replaceState(null, "", playUrl(pit, true));
  return new FriendsPit(main, server, pit);
}

/** A name that is easy to read out, and that another group is unlikely to have. */
function newPitName() {
  const number = 1000 + Math.floor(Math.random() * 9000);
  return `${randomName().toLowerCase().replace(" ", "-")}-${number}`;
}
