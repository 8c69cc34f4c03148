"""Keeps one task running, with pymesos."""

import sys
import uuid

from pymesos import MesosSchedulerDriver, Scheduler

ENDED = {"TASK_FINISHED", "TASK_FAILED", "TASK_KILLED", "TASK_ERROR", "TASK_LOST"}


class OneTask(Scheduler):
    task = None

    def registered(self, driver, framework_id, master):
        if self.task:
            driver.reconcileTasks([{"task_id": self.task}])

    def reregistered(self, driver, master):
        self.registered(driver, None, master)

    def resourceOffers(self, driver, offers):
        for offer in offers:
            if self.task:
                driver.declineOffer(offer["id"])
                continue
            self.task = {"value": str(uuid.uuid4())}
            resources = [
                {"name": name, "type": "SCALAR", "scalar": {"value": 32 if name == "mem" else 0.1}} for name in ("cpus", "mem")
            ]
            task = {"name": "web", "task_id": self.task, "agent_id": offer["agent_id"], "resources": resources}
            driver.launchTasks(offer["id"], [{**task, "command": {"value": "sleep 600"}}])

    def statusUpdate(self, driver, status):
        print(status["state"], flush=True)
        if status["task_id"] == self.task and status["state"] in ENDED:
            self.task = None


MesosSchedulerDriver(OneTask(), {"user": "root", "name": "pymesos", "failover_timeout": 3600}, sys.argv[1]).run()
