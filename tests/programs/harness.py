"""What the tests share: the command, a served master, and a bare client."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples" / "python"
OFFERLAB = os.environ.get("OFFERLAB", str(HERE.parent.parent / "target" / "debug" / "offerlab"))
AGENT = "offerlab 1\nmesos 1.11.0\nagent a1 cpus:4;mem:8192;disk:10240;ports:[31000-32000]\n"
API = "/api/v1/scheduler"
MODERN = [{"type": "MULTI_ROLE"}, {"type": "RESERVATION_REFINEMENT"}]


def scalar(name, value, **more):
    return {"name": name, "type": "SCALAR", "scalar": {"value": value}, **more}


def launch(offer, task_id="web", **more):
    task = {"name": "web", "task_id": {"value": task_id}, "agent_id": offer["agent_id"], "command": {"value": "true"}}
    return {"type": "LAUNCH", "launch": {"task_infos": [{**task, "resources": [scalar("cpus", 1), scalar("mem", 64)], **more}]}}


class Case(unittest.TestCase):
    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def start(self, *command, **options):
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def serve(self, *arguments):
        self.server = self.start(OFFERLAB, "serve", "--port", "0", *arguments)
        self.address = re.search(r"http://(\S+)", self.server.stdout.readline())[1]

    def type(self, line):
        print(line, file=self.server.stdin, flush=True)

    def request(self, body, headers=(), path=API, method="POST"):
        connection = http.client.HTTPConnection(self.address, timeout=60)
        self.addCleanup(connection.close)
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {"Content-Type": "application/json", **dict(headers)})
        response = connection.getresponse()
        response.connection = connection
        return response

    def subscribe(self, **info):
        return Framework(self, {"user": "root", "name": "shop", "roles": ["shop"], "capabilities": MODERN, **info})

    def check(self, *arguments, lines="", cluster=AGENT):
        """The exit code and the output, with each run of white space as one space."""
        file = self.folder() / "cluster.offerlab"
        file.write_text(cluster + lines)
        command = [OFFERLAB, "check", file, *map(str, arguments)]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)
        self.printed = done.stdout
        return done.returncode, " ".join(done.stdout.split())

    def assert_check(self, code, phrases, *arguments, **options):
        status, output = self.check(*arguments, **options)
        self.assertEqual(status, code, self.printed)
        for phrase in phrases:
            self.assertTrue(phrase in output, f"{phrase!r} is not in:\n{self.printed}")

    def assert_runs_a_task(self, *command):
        self.serve("--quiet")
        client = self.start(*command, self.address, env={**os.environ, "TMPDIR": str(self.folder())})
        self.assertIn("TASK_RUNNING\n", iter(client.stdout.readline, ""))


class Framework:
    def __init__(self, case, info):
        self.case, self.id = case, info.get("id")
        self.stream = case.request({"type": "SUBSCRIBE", "framework_id": self.id, "subscribe": {"framework_info": info}})
        self.headers = {"Mesos-Stream-Id": self.stream.getheader("Mesos-Stream-Id")}

    def next(self, kind):
        """The body of the next event of this type, or None once the stream has ended."""
        while length := self.stream.readline():
            event = json.loads(self.stream.read(int(length)))
            if event["type"] == "SUBSCRIBED":
                self.id = event["subscribed"]["framework_id"]
            if event["type"] == kind:
                return event.get(kind.lower(), {})

    def offer(self):
        return self.next("OFFERS")["offers"][0]

    def call(self, kind, **body):
        return self.case.request({"type": kind, "framework_id": self.id, kind.lower(): body}, self.headers).status

    def accept(self, offer, *operations):
        return self.call("ACCEPT", offer_ids=[offer["id"]], operations=operations, filters={"refuse_seconds": 0})

    def status(self):
        """The next status of a task that is past its start. Each is acknowledged."""
        status = self.next("UPDATE")["status"]
        if "uuid" in status:
            self.call("ACKNOWLEDGE", **{field: status[field] for field in ("agent_id", "task_id", "uuid")})
        return self.status() if status["state"] == "TASK_STARTING" else status

    def hang_up(self):
        self.stream.close()
        self.stream.connection.close()
