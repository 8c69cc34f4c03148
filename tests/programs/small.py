"""A scheduler that keeps one task running. Each word after the master's address gives it a quirk."""

import os
import subprocess
import sys
import time

sys.path.append(os.path.join(os.path.dirname(__file__), "../../examples/python"))
from mesos import ENDED, Master  # noqa: E402

address, *quirks = sys.argv[1:]
state = os.path.join(os.environ["OFFERLAB_STATE"], "id")
master = Master(address, open(state).read() if os.path.exists(state) else None)
task = "web" if master.framework_id and "forgets" not in quirks else None
if "daemon" in quirks:
    subprocess.run(["setsid", "--fork", "tail", "-f", quirks[-1]])

for event in master.events():
    if event["type"] == "SUBSCRIBED":
        with open(state + ".new", "w") as file:
            file.write(master.framework_id)
        os.replace(state + ".new", state)
        if task:
            master.call("RECONCILE", tasks=[{"task_id": {"value": task}}])
    for offer in event.get("offers", {}).get("offers", []):
        if task and "eager" in quirks:
            master.call("DECLINE", offer_ids=[offer["id"]], filters={"refuse_seconds": 0})
        elif task or "idle" in quirks:
            master.decline(offer)
        else:
            task = f"web{time.time_ns()}" if "forgets" in quirks else "web"
            resources = [{"name": "mem", "type": "SCALAR", "scalar": {"value": 64}}]
            info = {"name": "web", "task_id": {"value": task}, "agent_id": offer["agent_id"], "command": {"value": "true"}}
            master.accept(offer, {"type": "LAUNCH", "launch": {"task_infos": [{**info, "resources": resources}]}})
            if "suppresses" in quirks:
                master.call("SUPPRESS")
    status = event.get("update", {}).get("status", {})
    if status.get("state") == "TASK_RUNNING" and "exits" in quirks:
        sys.exit()
    if status.get("state") in ENDED and "batch" in quirks:
        sys.exit()
    assert "fragile" not in quirks or status.get("reason") != "REASON_RECONCILIATION"
    if status.get("state") in ENDED:
        print("<lost> & \x1b[31m", status["state"])
        task = None
