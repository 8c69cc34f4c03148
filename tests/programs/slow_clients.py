"""Clients that others have written, unmodified, and a long life of the master."""

import json
import os
import re
import socket
import sys
from pathlib import Path

from harness import API, EXAMPLES, HERE, Case, launch

CLIENTS = HERE / "clients"


class Clients(Case):
    def test_pymesos(self):
        self.assert_runs_a_task(sys.executable, CLIENTS / "with_pymesos.py")

    def test_mesoshttp(self):
        self.assert_runs_a_task(sys.executable, CLIENTS / "with_mesoshttp.py")

    def test_task_processing(self):
        self.assert_runs_a_task(sys.executable, CLIENTS / "with_task_processing.py")

    def test_mesos_framework(self):
        self.assert_runs_a_task("node", CLIENTS / "with_mesos_framework.cjs")

    def test_mesos_go(self):
        self.assert_runs_a_task(Path(os.environ["OFFERLAB_CLIENTS"]) / "with_mesos_go")


class LongRuns(Case):
    def test_the_repaired_example_survives_every_single_fault(self):
        program = ["--", sys.executable, EXAMPLES / "repaired.py", "{master}", "{state}"]
        self.assert_check(0, ["nothing found"], *program, cluster=(EXAMPLES / "cluster.offerlab").read_text())

    def test_memory_stays_bounded_over_a_million_calls(self):
        self.serve("--quiet")
        shop = self.subscribe()
        offer = shop.offer()
        host, port = self.address.split(":")
        line = socket.create_connection((host, port))
        self.addCleanup(line.close)
        answers = line.makefile("rb")
        self.addCleanup(answers.close)
        head = f"POST {API} HTTP/1.1\r\nContent-Type: application/json\r\nMesos-Stream-Id: {shop.headers['Mesos-Stream-Id']}\r\n"

        def kilobytes_after(numbers):
            """Each call names a task that no other has named, and is answered on the stream."""
            for first in numbers[::100]:
                for number in range(first, first + 100):
                    kind, body = [
                        ("ACCEPT", {"offer_ids": [{"value": f"x{number}"}], "operations": [launch(offer, f"task-{number}")]}),
                        ("RECONCILE", {"tasks": [{"task_id": {"value": f"task-{number}"}}]}),
                    ][number % 2]
                    call = json.dumps({"type": kind, "framework_id": shop.id, kind.lower(): body})
                    line.sendall(f"{head}Content-Length: {len(call)}\r\n\r\n{call}".encode())
                for number in range(first, first + 100):
                    self.assertIn(b" 202 ", b"".join(iter(answers.readline, b"\r\n")))
                    self.assertEqual(shop.next("UPDATE")["status"]["task_id"]["value"], f"task-{number}")
            return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())[1])

        early, late = kilobytes_after(range(100_000)), kilobytes_after(range(100_000, 1_000_000))
        print(f"{early} kB after 100,000 calls, and {late} kB after a million", end=" ", file=sys.stderr)
        self.assertLess(late, early * 1.2)
