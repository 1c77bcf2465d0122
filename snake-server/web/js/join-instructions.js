/** @import {JoinInfo} from "./api-types.js" */

import { h } from "./dom.js";

/**
 * The address and QR code by which people join this server.
 * @param {JoinInfo} join
 */
export function joinInstructions({ web, open }) {
  return h(
    "div",
    "join-instructions",
    open && h("img", { class: "qr", src: "/api/qr", alt: `A QR code for ${web}` }),
    h(
      "div",
      {},
      h("p", "overline", open ? "Join from any phone or laptop" : "Join on this computer"),
      h("p", "address", web.replace("http://", "")),
      !open &&
        h(
          "p",
          "muted",
          "To let the room in, join its network and start with ",
          h("code", {}, "--bind 0.0.0.0"),
          ".",
        ),
    ),
  );
}
