/** The page for playing, as a guest in a pit or, with `?heat`, as an entrant in a fest. */

import { setTitle } from "../dom.js";
import { playInPit } from "../play/casual-pit.js";
import { playHeats } from "../play/heat.js";
import { storedToken } from "../storage.js";

/** @param {HTMLElement} main */
export default function playPage(main) {
  const query = new URLSearchParams(location.search);
  setTitle("Play");
  if (!query.has("heat")) return playInPit(main, query.get("pit") ?? "main");
  const token = storedToken.get();
  return token === null ? location.replace("/me") : playHeats(main, token);
}
