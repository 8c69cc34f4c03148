"""Runs one task on a persistent volume, and builds only on what the agent has confirmed.

This is the guide's strategy "Confirm each step". Its deadlines are short, so that a check is quick.

Usage: repaired.py HOST:PORT STATE_FOLDER
"""

import json
import os
import sys
import time

from mesos import ENDED, Json, Master, holds, labels_of, reserved, volume

ASK_AFTER_SECONDS = 0.5
GIVE_UP_AFTER_SECONDS = 2.0
UNRESERVED: list[Json] = [
    {"name": name, "scalar": {"value": amount}} for name, amount in {"cpus": 1.1, "mem": 544, "disk": 1024}.items()
]


class Scheduler:
    def __init__(self, address: str, folder: str) -> None:
        self.path = os.path.join(folder, "shop.json")
        self.stored: Json = {"phase": "wanting", "attempt": 0, "run": 0, "agent": None, "framework": None}
        if os.path.exists(self.path):
            with open(self.path) as file:
                self.stored = json.load(file)
        self.master = Master(address, self.stored["framework"])
        self.since = time.monotonic()

    def store(self, **changes: object) -> None:
        """This comes before the call that it is about, so that a restart knows what may have been sent."""
        self.stored.update(changes)
        with open(self.path + ".new", "w") as file:
            json.dump(self.stored, file)
        os.replace(self.path + ".new", self.path)
        self.since = time.monotonic()
        print(self.stored["phase"])

    def labels(self) -> dict[str, str]:
        return {"owner": "shop", "attempt": str(self.stored["attempt"])}

    def operation_id(self) -> Json:
        return {"value": f"{self.stored['phase']}-{self.stored['attempt']}"}

    def task_id(self) -> Json:
        return {"value": f"web{self.stored['run']}"}

    def start_afresh(self) -> None:
        """Until a task has run no data is at stake, so any doubt means a new attempt with new labels."""
        self.store(phase="wanting", attempt=self.stored["attempt"] + 1)
        self.master.resubscribe()

    def on_offer(self, offer: Json) -> None:
        phase, labels = self.stored["phase"], self.labels()
        cpus, mem, disk = reserved(labels, cpus=1.1, mem=544, disk=1024)
        data = volume(disk, f"data{self.stored['attempt']}")
        strays = [it for it in offer["resources"] if labels_of(it).get("owner") == "shop" and labels_of(it) != labels]
        if strays:
            self.master.accept(offer, *release(strays))
        elif phase == "wanting" and holds(offer, UNRESERVED):
            self.store(phase="reserving", agent=offer["agent_id"])
            self.master.accept(offer, {"type": "RESERVE", "id": self.operation_id(), "reserve": {"resources": [cpus, mem, disk]}})
        elif phase == "reserved" and holds(offer, [disk]):
            # Once only: a second CREATE of a volume that exists aborts the agent at every start.
            self.store(phase="creating", agent=offer["agent_id"])
            self.master.accept(offer, {"type": "CREATE", "id": self.operation_id(), "create": {"volumes": [data]}})
        elif phase in ("created", "ready") and holds(offer, [cpus, mem, data]):
            self.store(phase="launched", run=self.stored["run"] + 1, agent=offer["agent_id"])
            self.master.accept(offer, self.launch(data))
        else:
            self.master.decline(offer)

    def launch(self, data: Json) -> Json:
        """A launch that was reported dropped can still arrive. The executor's fixed id locks the volume."""
        executor = {
            "executor_id": {"value": f"keeper{self.stored['attempt']}"},
            "command": {"value": "./executor"},
            "resources": reserved(self.labels(), cpus=0.1, mem=32),
        }
        resources = [*reserved(self.labels(), cpus=1, mem=512), data]
        task = {
            "name": "web",
            "task_id": self.task_id(),
            "agent_id": self.stored["agent"],
            "executor": executor,
            "resources": resources,
        }
        return {"type": "LAUNCH", "launch": {"task_infos": [task]}}

    def on_operation(self, status: Json) -> None:
        phase, state = self.stored["phase"], status["state"]
        if status.get("operation_id") != self.operation_id() or state in (
            "OPERATION_PENDING",
            "OPERATION_RECOVERING",
            "OPERATION_UNREACHABLE",
        ):
            return
        if state == "OPERATION_FINISHED":
            self.store(phase={"reserving": "reserved", "creating": "created"}[phase])
            self.master.call("REVIVE")
        elif phase == "reserving":
            self.start_afresh()
        else:
            # A dropped CREATE can still arrive, and it then needs its reservation.
            self.store(phase="doubting")

    def on_task(self, status: Json) -> None:
        if self.stored["phase"] == "launched" and status["task_id"] == self.task_id() and status["state"] in ENDED:
            self.store(phase="ready")
            self.master.call("REVIVE")

    def ask(self) -> None:
        phase, agent = self.stored["phase"], self.stored["agent"]
        if phase in ("reserving", "creating"):
            self.master.call("RECONCILE_OPERATIONS", operations=[{"operation_id": self.operation_id(), "agent_id": agent}])
        elif phase == "launched":
            self.master.call("RECONCILE", tasks=[{"task_id": self.task_id(), "agent_id": agent}])

    def mind_deadline(self) -> None:
        phase, waited = self.stored["phase"], time.monotonic() - self.since
        if phase in ("reserving", "creating", "launched") and waited > ASK_AFTER_SECONDS:
            self.since = time.monotonic()
            self.ask()
        elif phase in ("reserved", "created", "doubting") and waited > GIVE_UP_AFTER_SECONDS:
            self.start_afresh()

    def run(self) -> None:
        for event in self.master.events():
            if event["type"] == "SUBSCRIBED":
                self.store(framework=self.master.framework_id)
                self.master.call("REVIVE")
                self.ask()
            elif event["type"] == "UPDATE":
                self.on_task(event["update"]["status"])
            elif event["type"] == "UPDATE_OPERATION_STATUS":
                self.on_operation(event["update_operation_status"]["status"])
            for offer in event.get("offers", {}).get("offers", []):
                self.on_offer(offer)
            self.mind_deadline()


def release(resources: list[Json]) -> list[Json]:
    volumes = [it for it in resources if "persistence" in it.get("disk", {})]
    bare = [{field: value for field, value in it.items() if field != "disk"} for it in resources]
    destroy = [{"type": "DESTROY", "destroy": {"volumes": volumes}}] if volumes else []
    return [*destroy, *({"type": "UNRESERVE", "unreserve": {"resources": [it]}} for it in bare)]


if __name__ == "__main__":
    Scheduler(*sys.argv[1:]).run()
