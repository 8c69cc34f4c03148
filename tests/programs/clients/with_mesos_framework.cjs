// Runs one task with mesos-framework, which does the scheduling.
const { mkdirSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { Scheduler, Mesos } = require("mesos-framework");

const [masterUrl, port] = process.argv[2].split(":");
const commandInfo = new (Mesos.getMesos().CommandInfo)(null, null, true, "sleep 600");
const web = { instances: 1, commandInfo, resources: { cpus: 0.1, mem: 32, ports: 0, disk: 0 } };
// The library writes its log there.
process.chdir(tmpdir());
mkdirSync("logs", { recursive: true });
const logging = { level: "error" };
const scheduler = new Scheduler({ masterUrl, port, frameworkName: "mesos-framework", tasks: { web }, logging });
scheduler.on("update", ({ status }) => console.log(status.state));
scheduler.on("error", (error) => console.log(error.message));
scheduler.on("ready", () => scheduler.subscribe());
