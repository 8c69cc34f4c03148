// Scenario text to a link's fragment, and back.
import { deflateSync, inflateSync } from "node:zlib";

export const link = (text) => `#v1=${deflateSync(text).toString("base64url")}`;

export const linkedText = (address) => inflateSync(Buffer.from(address.split("v1=")[1], "base64url")).toString();

/** Check, on a cluster with far fewer states than that of a first visit. */
export const CHECK_WITHOUT_PROVIDER = link(`offerlab 1
mesos 1.11.0
agent a1 cpus:4;mem:8192;disk:10240
framework shop role shop principal ops partition-aware checkpoint
`).replace("#", "#check/");
