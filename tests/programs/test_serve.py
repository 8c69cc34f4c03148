"""`offerlab serve`. The expected statuses and fields are those of a real master of 1.11.0."""

import json
import socket
import subprocess

from harness import AGENT, API, MODERN, OFFERLAB, Case, launch, scalar

SUBSCRIBE = {"type": "SUBSCRIBE", "subscribe": {"framework_info": {"user": "root", "name": "shop"}}}


class Api(Case):
    def setUp(self):
        self.serve("--quiet")

    def test_a_task_runs_and_is_killed(self):
        shop = self.subscribe()
        self.assertEqual(shop.accept(offer := shop.offer(), launch(offer)), 202)
        self.assertEqual(shop.status()["state"], "TASK_RUNNING")
        shop.call("KILL", task_id={"value": "web"})
        self.assertEqual(shop.status()["state"], "TASK_KILLED")

    def test_a_malformed_call_gets_the_status_that_mesos_gives(self):
        for status, body, headers in [
            (400, "", {}),
            (400, "[]", {}),
            (400, {"type": "SUBSCRIBE"}, {}),
            (400, {**SUBSCRIBE, "type": 1}, {}),
            (400, {**SUBSCRIBE, "framework_id": {"value": "other"}}, {}),
            (400, SUBSCRIBE, {"Mesos-Stream-Id": "any"}),
            (400, {"type": "REVIVE", "framework_id": {"value": "nobody"}}, {}),
            (406, SUBSCRIBE, {"Accept": "text/html"}),
            (415, SUBSCRIBE, {"Content-Type": "application/json; charset=utf-8"}),
            (200, {**SUBSCRIBE, "novel": None}, {}),
        ]:
            self.assertEqual(self.request(body, headers).status, status, body)
        for status, path in [(405, API), (200, "/master/health"), (307, "/redirect"), (404, "/master/version")]:
            self.assertEqual(self.request(None, path=path, method="GET").status, status, path)

    def test_protobuf_is_answered_in_kind(self):
        info = b"\x0a\x04root\x12\x04shop"
        call = b"\x10\x01\x1a\x0e\x0a\x0c" + info
        stream = self.request(call, dict.fromkeys(["Content-Type", "Accept"], "application/x-protobuf"))
        self.assertEqual(stream.getheader("Content-Type"), "application/x-protobuf")
        self.assertEqual(stream.read(int(stream.readline()))[:3], b"\x08\x01\x12")

    def test_a_second_subscription_ends_the_first(self):
        first = self.subscribe(failover_timeout=60)
        first.next("SUBSCRIBED")
        second = self.subscribe(failover_timeout=60, id=first.id)
        self.assertEqual(first.next("ERROR"), {"message": "Framework failed over"})
        self.assertIsNone(first.next("ANY"))
        second.next("SUBSCRIBED")
        self.assertEqual((first.call("SUPPRESS"), second.call("SUPPRESS")), (400, 202))

    def test_by_default_a_framework_goes_with_its_connection(self):
        first = self.subscribe()
        first.offer()
        first.hang_up()
        self.subscribe(name="other").offer()
        self.assertEqual(self.subscribe(id=first.id).next("ERROR"), {"message": "Framework has been removed"})

    def test_each_capability_changes_the_offer(self):
        for capabilities, fields in [([], {"role"}), (MODERN[:1], {"role", "allocation_info"}), (MODERN, {"allocation_info"})]:
            shop = self.subscribe(capabilities=capabilities, roles=["shop"] if capabilities else None)
            self.assertEqual(set(shop.offer()["resources"][0]) - {"name", "type", "scalar"}, fields)
            shop.call("TEARDOWN")

    def test_what_mesos_validates_is_refused(self):
        shop = self.subscribe()
        shop.accept(offer := shop.offer(), launch(offer, kill_policy={"grace_period": {"nanoseconds": -1}}))
        self.assertEqual(shop.status()["state"], "TASK_ERROR")
        shop.accept(offer, launch(offer))
        self.assertEqual(shop.status()["reason"], "REASON_INVALID_OFFERS")

    def test_another_site_cannot_drive_it(self):
        for headers in [{"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"Origin": "null"}]:
            self.assertEqual(self.request(SUBSCRIBE, headers).status, 403)
            self.assertEqual(self.request("master restart", headers, "/offerlab/command").status, 403)
        self.assertEqual(self.request("pause", {"Origin": f"http://{self.address}"}, "/offerlab/command").status, 204)

    def test_a_long_body_is_refused_and_silent_clients_stall_nobody(self):
        self.assertEqual(self.request(" " * 4_000_001).status, 413)
        host, port = self.address.split(":")
        for _ in range(600):
            silent = socket.create_connection((host, port))
            self.addCleanup(silent.close)
            silent.sendall(b"POST / HTTP/1.1\r\n")
        self.assertIn("resources", self.subscribe().offer())


class Steering(Case):
    def link(self):
        self.type("link")
        return next(line for line in self.server.stdout if line.startswith("#v1="))

    def test_a_typed_step_is_taken(self):
        self.serve()
        shop = self.subscribe()
        shop.accept(offer := shop.offer(), launch(offer))
        shop.status()
        self.type("a1 fail task web")
        self.assertEqual(shop.status()["state"], "TASK_FAILED")
        self.type("a1 explode")
        self.assertTrue(any(line.startswith("Not done") for line in self.server.stdout))

    def test_a_link_replays_the_run_and_holds_no_secret(self):
        self.serve()
        shop = self.subscribe(user="hunter2")
        labels = {"labels": [{"key": "api_token", "value": "hunter2"}]}
        cpus = scalar("cpus", 1, reservations=[{"type": "DYNAMIC", "role": "shop", "labels": labels}])
        command = {"value": "echo hunter2", "environment": {"variables": [{"name": "A", "value": "hunter2"}]}}
        shop.accept(offer := shop.offer(), {"type": "RESERVE", "reserve": {"resources": [cpus]}}, launch(offer, command=command))
        shop.status()
        shop.call("REVIVE")
        self.assertIn("hunter2", json.dumps(shop.offer()))
        told = subprocess.run([OFFERLAB, "run", self.link().strip()], capture_output=True, text=True, check=True).stdout
        self.assertIn("web TASK_RUNNING", told)
        text = self.request(None, path="/offerlab/run", method="GET").read().decode()
        self.assertIn("api_token", text)
        self.assertNotIn("hunter2", text)

    def test_a_file_gives_the_cluster_and_the_release(self):
        file = self.folder() / "cluster.offerlab"
        file.write_text(AGENT.replace("a1", "big"))
        self.serve(file, "--mesos", "1.7", "--quiet")
        self.assertEqual(json.load(self.request(None, path="/version", method="GET")), {"version": "1.7.3"})
        shop = self.subscribe()
        self.assertEqual(shop.offer()["agent_id"], {"value": "big"})
        self.assertEqual(shop.call("UPDATE_FRAMEWORK", framework_info=SUBSCRIBE["subscribe"]["framework_info"]), 400)
