// Scenario text to a link's fragment, and back.
import { deflateSync, inflateSync } from "node:zlib";

export const link = (text) => `#v1=${deflateSync(text).toString("base64url")}`;

export const linkedText = (address) => inflateSync(Buffer.from(address.split("v1=")[1], "base64url")).toString();
