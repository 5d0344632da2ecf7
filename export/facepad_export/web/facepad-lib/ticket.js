// A server's ticket, and the evidence that answers it. docs/model-file.md describes both.

import { join, utf8 } from "./bytes.js";
import { require } from "./errors.js";

const NUMBER = "[0-9]{1,16}(?:\\.[0-9]{1,6})?";
const TICKET = new RegExp(`^fp1:[A-Za-z0-9_-]{16,64}:((?:${NUMBER},){0,15}${NUMBER})$`);
const LONGEST_TICKET = 255;

/** The values of the `settings` input that a ticket asks for. */
export function ticketSettings(ticket, { codes }) {
  const found = typeof ticket === "string" && ticket.length <= LONGEST_TICKET && TICKET.exec(ticket);
  require(found, "The ticket is damaged, or from a newer facepad; pass it on just as the server issued it.");
  require(codes.settings.includes("evidence"), "This model file is too old to answer a ticket; export it again.");
  return found[1].split(",").map(Number);
}

/** `parts` are the frames' `evidence` outputs. */
export function joinEvidence(ticket, parts) {
  return join([utf8("FPEV\x01"), [ticket.length], utf8(ticket), ...parts]);
}
