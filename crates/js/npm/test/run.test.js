import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { importPaste, load } from "offerlab";

const example = (/** @type {string} */ name) => fileURLToPath(new URL(`../examples/${name}`, import.meta.url));
const node = (/** @type {string} */ name) => execFileSync(process.execPath, [example(name)], { encoding: "utf8" });

const GALLERY = readFileSync(example("provider-fails-reserve.offerlab"), "utf8");
const SENT = GALLERY.slice(0, GALLERY.indexOf("p1 fail"));

test("the examples run", () => {
  assert.match(node("run.js"), /^ok +expect task web TASK_DROPPED/m);
  assert.match(node("scheduler.js"), /r1: OPERATION_FAILED.*rescinded.*web1: TASK_DROPPED.*web2: TASK_RUNNING/s);
});

test("a link opens the run that it was made from", async () => {
  const run = await load(SENT);
  run.apply("deliver shop -> master ACCEPT");
  const link = run.link("http://localhost/page/#old");
  assert.match(link, /^http:\/\/localhost\/page\/#v1=/);
  assert.deepEqual((await load(link)).state(), run.state());
  assert.equal((await load(run.link())).text(), `${SENT}deliver shop -> master ACCEPT\n`);
  await assert.rejects(load(link.slice(0, -9)), /cut short/);
  await assert.rejects(load("http://localhost/page/"), /holds no scenario/);
});

test("a bad scenario is refused with its place", async () => {
  await assert.rejects(load("offerlab 1\nagnet a1 cpus:1"), /^Error: line 2, column 1/);
  await assert.rejects(load(`${SENT}a1 start`), /line 13.*already up/);
  await assert.rejects(load(""), /empty/);
  // @ts-expect-error: not a string
  await assert.rejects(load(7), TypeError);
});

test("the state shows the speculation", async () => {
  const run = await load(`${SENT}deliver shop -> master ACCEPT`);
  const { master, agents, providers, inFlight } = run.state();
  const isReserved = (/** @type {{ resources: import("offerlab").Resource[] }[]} */ holders) =>
    holders.some(({ resources }) => resources.some((resource) => resource.reservations));
  assert.deepEqual([master.agents, agents, providers].map(isReserved), [true, false, false]);
  assert.deepEqual(inFlight.map(({ label }) => label), ["OFFER o2", "RESERVE r1", "LAUNCH web"]);
  run.apply("settle\nwait 1.5s");
  assert.deepEqual(run.state().agents[0]?.tasks, [{ framework: "shop", id: "web" }]);
  assert.equal(run.state().seconds, 1.5);
});

test("every listed action can be applied, and the result replays", async () => {
  const start = `${SENT}hold acknowledgements\nsettle except master -> a1 LAUNCH\n`;
  const actions = (await load(start)).actions();
  assert.ok(actions.includes("drop master -> a1 LAUNCH web") && actions.includes("shop acknowledge r1"));
  for (const action of actions) {
    const run = await load(start);
    run.apply(action);
    assert.deepEqual((await load(run.text())).state(), run.state(), action);
  }
});

test("a step in the past starts a branch", async () => {
  const run = await load(GALLERY.replace("p1 fail", "cursor\np1 fail"));
  run.apply("settle");
  const again = await load(run.text());
  assert.ok(again.holds("task web runs"));
  assert.deepEqual(again.expectations().map(({ holds }) => holds), Array(6).fill(true));
});

test("an error changes nothing", async () => {
  const run = await load(SENT);
  assert.throws(() => run.apply("settle\na1 start"), /line 2.*already up/);
  assert.throws(() => run.apply("deliver a1 -> master"), /^Error: `a1 -> master` is not in flight/);
  assert.throws(() => run.apply("agent a2 cpus:1"), /not a step/);
  assert.throws(() => run.holds("task"), Error);
  assert.throws(() => run.takeEvents("nobody"), /no framework `nobody`. It has: shop/);
  // @ts-expect-error: no such format
  assert.throws(() => run.export("png"), /one of: accept, curl/);
  // @ts-expect-error: no such option
  assert.throws(() => run.export("curl", { mater: "x" }), /unknown field `mater`/);
  assert.equal(run.text(), SENT);
  run.apply("settle");
  assert.ok(run.holds("task web runs"));
});

test("events are taken once, and match the export", async () => {
  const run = await load(SENT);
  const events = run.takeEvents();
  run.apply("settle");
  events.push(...run.takeEvents("shop"));
  assert.deepEqual(run.takeEvents(), []);
  assert.deepEqual(events, run.export("events").trim().split("\n").map((line) => JSON.parse(line)));
});

test("a search gives verdicts, and a counterexample that loads", async () => {
  const run = await load(SENT);
  const check = ["never task web TASK_DROPPED", "possible task web runs", "faults 1 of provider"];
  const { verdict, findings } = await run.search({ check });
  assert.deepEqual([verdict, ...findings.filter(({ counts }) => counts).map((finding) => finding.verdict)], ["violated", "violated", "holds"]);
  assert.ok((await load(findings[0]?.example?.scenario ?? "")).holds("task web TASK_DROPPED"));
  assert.equal(run.text(), SENT);
  assert.ok((await run.search({ check: ["endings"] })).endings.length > 1);
});

test("a search that tests nothing does not hold", async () => {
  const run = await load(SENT);
  const misspelt = await run.search({ check: ["never task wbe runs", "faults 0"] });
  assert.equal(misspelt.verdict, "not-checked");
  const unasked = await run.search({ check: ["faults 0"] });
  assert.deepEqual([unasked.verdict, unasked.notChecked.length, unasked.unfiredRules], ["not-checked", 1, []]);
  await assert.rejects(run.search({ check: ["never sent master -> a1 LANCH"] }), /LAUNCH/);
  const failing = await (await load(`${SENT}expect task wbe runs\n`)).search({ check: ["always a1 up", "faults 0"] });
  assert.deepEqual([failing.verdict, failing.failedExpectations.length], ["violated", 1]);
});

test("a search keeps to its bounds", async () => {
  const run = await load(SENT);
  const check = ["never task other runs", "faults 3"];
  assert.equal((await run.search({ check, maxStates: 50 })).verdict, "unfinished");
  const controller = new AbortController();
  const search = run.search({ check, signal: controller.signal });
  controller.abort();
  await assert.rejects(search, { name: "AbortError" });
  await assert.rejects(run.search({ check: ["nonsense"] }), /nonsense/);
  await assert.rejects(run.search({ maxStates: -1 }), /in the options/);
});

test("a paste that cannot be read is refused with its place", async () => {
  await assert.rejects(importPaste("{"), /^Error: line 1, column/);
  await assert.rejects(importPaste(new TextEncoder().encode("{")), /^Error: line 1, column/);
});

test("a pasted operation gives a verdict and a scenario that loads", async () => {
  const paste = `type: RESERVE reserve { resources { name: "cpus" type: SCALAR scalar { value: 2 } role: "db" reservation { } } }`;
  const { verdicts, scenario } = await importPaste(paste);
  assert.deepEqual(verdicts.map(({ outcome }) => outcome), ["unknown"]);
  assert.ok((await load(scenario)).holds("agent a1 reserved"));
});

test("the option `mesos` takes the place of the line", async () => {
  const text = "offerlab 1\nagent a1 cpus:4\nframework shop role shop\nsettle\nshop accept o1\nreserve r1 cpus:1\nsettle\n";
  const run = await load(text, { mesos: "1.7" });
  assert.ok(run.holds("operation r1 OPERATION_ERROR"));
  assert.match(run.text(), /^mesos 1\.7\.3$/m);
  await assert.rejects(load(text, { mesos: "1.8.0" }), /The nearest is 1\.8\.1/);
});
