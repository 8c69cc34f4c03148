import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "offerlab";

const START = `offerlab 1
agent a1 cpus:4;mem:8192
agent a2 cpus:4;mem:8192
framework shop role shop principal ops partition-aware checkpoint
settle
`;
const LAUNCHED = `${START}hold acknowledgements
shop accept o1
  reserve r1 cpus:1
  launch web cpus:1;mem:64 from r1
settle
`;

const id = (/** @type {string} */ value) => ({ value });
/** @type {(type: string, body?: unknown) => any} */
const call = (type, body) => ({ framework_id: id("shop"), type, [type.toLowerCase()]: body });
const accept = (/** @type {unknown} */ operations) => call("ACCEPT", { offer_ids: [id("o1")], operations });
const cpus = { name: "cpus", type: "SCALAR", scalar: { value: 1 } };
const launch = (/** @type {object} */ task) =>
  accept([{ type: "LAUNCH", launch: { task_infos: [{ task_id: id("web"), resources: [cpus], ...task }] } }]);

test("each call becomes its step", async () => {
  const [web, a1] = [id("web"), id("a1")];
  for (const [sent, lines] of [
    [{ type: "SUBSCRIBE", subscribe: { framework_info: { name: "mine", roles: ["shop"] } } }, "shop subscribe\n"],
    [
      call("UPDATE_FRAMEWORK", { framework_info: { roles: ["a", "b"] }, suppressed_roles: ["b"] }),
      "shop update-framework role a,b suppressed b\n",
    ],
    [call("TEARDOWN"), "shop teardown\n"],
    [call("DECLINE", { offer_ids: [id("o2")], filters: { refuse_seconds: 60 } }), "shop decline o2 refuse 1m\n"],
    [call("DECLINE", { offer_ids: [] }), ""],
    [call("SUPPRESS"), "shop suppress\n"],
    [JSON.stringify(call("REVIVE", { roles: ["shop"] })), "shop revive shop\n"],
    [call("KILL", { task_id: id("my web\nsettle"), agent_id: id("a1~2") }), "shop kill my%20web%0Asettle on a1~2\n"],
    [call("RECONCILE", {}), "shop reconcile tasks\n"],
    [
      call("RECONCILE", { tasks: [{ task_id: web, agent_id: a1 }, { task_id: id("db"), agent_id: null }] }),
      "shop reconcile tasks web on a1\nshop reconcile tasks db no-agent\n",
    ],
    [
      call("RECONCILE_OPERATIONS", { operations: [{ operation_id: id("r1"), agent_id: a1 }] }),
      "shop reconcile operations r1 on a1\n",
    ],
  ]) {
    const run = await load(START);
    run.send(sent);
    assert.equal(run.text(), START + lines);
  }
});

test("an exported ACCEPT does what its scenario did, in both formats of reservation", async () => {
  for (const option of ["checkpoint", "checkpoint refinement"]) {
    const original = await load(LAUNCHED.replace("checkpoint", option));
    const run = await load(`${START.replace("checkpoint", option)}hold acknowledgements\n`);
    run.send(original.export("accept"));
    run.apply("settle");
    assert.ok(run.holds("task web runs and agent a1 has cpus(shop,ops):1"));
    assert.deepEqual(run.takeEvents(), original.takeEvents());
  }
});

test("a status is resent until it is acknowledged", async () => {
  const run = await load(LAUNCHED);
  const statuses = () =>
    run.takeEvents().flatMap((event) => {
      if (event.type === "UPDATE") return [call("ACKNOWLEDGE", event.update.status)];
      if (event.type !== "UPDATE_OPERATION_STATUS") return [];
      const { status } = event.update_operation_status;
      return [call("ACKNOWLEDGE_OPERATION_STATUS", { ...status, uuid: status.uuid?.value })];
    });
  const first = statuses();
  assert.equal(first.length, 2);
  run.apply("wait 10s\nsettle");
  assert.deepEqual(new Set(statuses()), new Set(first));
  for (const acknowledgement of [...first, ...first]) run.send(acknowledgement);
  run.apply("settle\nwait 10m\nsettle");
  assert.deepEqual(statuses(), []);
});

test("a malformed call names its field, and changes nothing", async () => {
  const run = await load(START);
  const cycle = call("REVIVE", {});
  cycle.revive.self = cycle;
  for (const [sent, complaint] of [
    [undefined, /must be an object/],
    ["{", /line 1/],
    ["[]", /a call is an object/],
    [cycle, /circular/],
    [{}, /`type`: it is required/],
    [{ type: "REVIVE" }, /`framework_id`: it is required/],
    [{ ...call("REVIVE"), framework_id: id("other") }, /no framework `other`/],
    [call("MESSAGE", {}), /no call MESSAGE. It has SUBSCRIBE/],
    [call("ACCEPT"), /`accept`: it is required/],
    [call("ACCEPT", { offerIds: [] }), /`accept.offerIds`: .*snake_case/],
    [call("ACCEPT", { offer_ids: id("o1") }), /`accept.offer_ids`: it must be a list/],
    [call("ACCEPT", { offer_ids: [id("o9")] }), /no offer o9 has reached shop/],
    [call("ACCEPT", {}), /names its offers/],
    [call("DECLINE", { offer_ids: [id("")] }), /`decline.offer_ids\[0\].value`: .*empty/],
    [call("DECLINE", 5), /`decline`: it must be an object/],
    [call("RECONCILE", []), /`reconcile`: it must be an object/],
    [call("SUPPRESS", { roles: [""] }), /`suppress.roles\[0\]`: .*empty/],
    [accept([{ type: "RESERVE" }]), /`accept.operations\[0\].reserve`: it is required/],
    [launch({ resources: [{ ...cpus, scalar: { value: NaN } }] }), /resources\[0\].scalar.value`: it must be a number/],
    [launch({ agent_id: id("a9") }), /no agent `a9`/],
    [launch({ task_id: id("") }), /task_id.*empty/],
    [call("ACKNOWLEDGE", { agent_id: id("a1"), task_id: id("web"), uuid: "AAAA" }), /no status of `web`/],
    [call("SUBSCRIBE", { framework_info: { principal: "root" } }), /framework_info.principal`: it differs/],
  ]) {
    assert.throws(() => run.send(sent), complaint);
    assert.equal(run.text(), START);
  }
  run.send(launch({}));
  run.apply("settle");
  assert.ok(run.holds("task web runs"));
});
