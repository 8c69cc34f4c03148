// A scheduler that reserves a provider's disk and launches a task on it, in one ACCEPT.
// The provider fails the first RESERVE, after the master has already counted on it.

import { load } from "offerlab";

/** @typedef {import("offerlab").Resource} Resource */

const DISK_MB = 61440;

/** It knows only Mesos's v1 API: events come in, and calls go out. */
class Scheduler {
  attempts = 0;
  /** @type {"idle" | "launching" | "running"} */
  phase = "idle";
  /** @type {Set<string>} The ids of the offers that it sits on until a launch is decided. */
  held = new Set();
  frameworkId = { value: "" };

  /** @param {(call: import("offerlab").Call) => void} send */
  constructor(send) {
    this.send = send;
  }

  /**
   * @param {import("offerlab").Call["type"]} type
   * @param {object} body
   */
  call(type, body) {
    this.send({ framework_id: this.frameworkId, type, [type.toLowerCase()]: body });
  }

  /** @param {import("offerlab").Event} event */
  handle(event) {
    switch (event.type) {
      case "SUBSCRIBED":
        this.frameworkId = event.subscribed.framework_id;
        break;
      case "OFFERS":
        for (const offer of event.offers.offers) this.consider(offer);
        break;
      case "RESCIND":
        console.log(`offer ${event.rescind.offer_id.value} is rescinded`);
        this.held.delete(event.rescind.offer_id.value);
        break;
      case "UPDATE": {
        const { task_id, agent_id, state, reason, uuid } = event.update.status;
        console.log(`task ${task_id.value}: ${state}${reason ? ` (${reason})` : ""}`);
        if (uuid) this.call("ACKNOWLEDGE", { agent_id, task_id, uuid });
        this.phase = state === "TASK_RUNNING" ? "running" : "idle";
        // With no filter, so that what it held comes back in one offer.
        const offer_ids = [...this.held].map((value) => ({ value }));
        this.call("DECLINE", { offer_ids, filters: { refuse_seconds: 0 } });
        this.held.clear();
        break;
      }
      case "UPDATE_OPERATION_STATUS": {
        const { operation_id, agent_id, resource_provider_id, state, uuid } = event.update_operation_status.status;
        console.log(`operation ${operation_id?.value}: ${state}`);
        const acknowledgement = { agent_id, resource_provider_id, operation_id, uuid: uuid?.value };
        if (uuid) this.call("ACKNOWLEDGE_OPERATION_STATUS", acknowledgement);
        break;
      }
    }
  }

  /** @param {import("offerlab").Offer} offer */
  consider(offer) {
    /** @type {(name: string, value: number) => Resource | undefined} */
    const take = (name, value) => {
      const found = offer.resources.find((r) => r.name === name && !r.reservations && (r.scalar?.value ?? 0) >= value);
      return found && { ...found, scalar: { value } };
    };
    const [cpus, mem, disk] = [take("cpus", 1), take("mem", 2048), take("disk", DISK_MB)];
    const isReserved = offer.resources.some((resource) => resource.reservations);
    const heading = `offer ${offer.id.value}${isReserved ? ", with reserved disk" : ""}`;
    if (this.phase === "launching") {
      console.log(`${heading}: hold`);
      this.held.add(offer.id.value);
      return;
    }
    if (this.phase === "running" || !cpus || !mem || !disk) {
      console.log(`${heading}: decline`);
      this.call("DECLINE", { offer_ids: [offer.id] });
      return;
    }
    this.phase = "launching";
    const attempt = ++this.attempts;
    const reserved = { ...disk, reservations: [{ type: "DYNAMIC", role: "shop", principal: "ops" }] };
    const task = {
      name: "web",
      task_id: { value: `web${attempt}` },
      agent_id: offer.agent_id,
      resources: [cpus, mem, { ...reserved, scalar: { value: 40960 } }],
      command: { value: "./serve" },
    };
    console.log(`${heading}: RESERVE r${attempt} and LAUNCH web${attempt}`);
    this.call("ACCEPT", {
      offer_ids: [offer.id],
      operations: [
        { type: "RESERVE", id: { value: `r${attempt}` }, reserve: { resources: [reserved] } },
        { type: "LAUNCH", launch: { task_infos: [task] } },
      ],
      filters: { refuse_seconds: 0 },
    });
  }
}

const run = await load(`offerlab 1
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:102400
framework shop role shop principal ops partition-aware refinement checkpoint
hold acknowledgements
p1 fail next operation
`);
const scheduler = new Scheduler((call) => run.send(call));

// Deliver one message at a time. A LAUNCH goes last, so the provider's failure overtakes it.
for (;;) {
  for (const event of run.takeEvents()) scheduler.handle(event);
  const deliveries = run.actions().filter((action) => action.startsWith("deliver"));
  const next = deliveries.find((action) => !action.includes("LAUNCH")) ?? deliveries[0];
  if (!next) break;
  run.apply(next);
}

const hasRecovered = run.holds("task web1 TASK_DROPPED and task web2 runs and agreement");
console.log(hasRecovered ? "The second attempt runs." : "The scheduler did not recover.");
process.exitCode = hasRecovered ? 0 : 1;
