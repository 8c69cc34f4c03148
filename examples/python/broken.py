"""Runs one task on a persistent volume. It builds on operations that nobody has confirmed, and so it can get stuck.

Usage: broken.py HOST:PORT
"""

import sys

from mesos import ENDED, Json, Master, holds, reserved, volume

CPUS, MEM, DISK = reserved({"owner": "shop"}, cpus=1, mem=512, disk=1024)
VOLUME = volume(DISK, "data")


def launch(offer: Json, task_id: str) -> Json:
    task = {"name": "web", "task_id": {"value": task_id}, "agent_id": offer["agent_id"], "command": {"value": "sleep 600"}}
    return {"type": "LAUNCH", "launch": {"task_infos": [{**task, "resources": [CPUS, MEM, VOLUME]}]}}


def main(master: Master) -> None:
    has_reserved, is_launched, launches = False, False, 0
    for event in master.events():
        for offer in event.get("offers", {}).get("offers", []):
            if not has_reserved:
                reserve = {"type": "RESERVE", "reserve": {"resources": [CPUS, MEM, DISK]}}
                master.accept(offer, reserve, {"type": "CREATE", "create": {"volumes": [VOLUME]}})
                # Two bugs: the CREATE counts on the RESERVE, and nothing here ever reserves again.
                has_reserved = True
            elif not is_launched and holds(offer, [CPUS, MEM, VOLUME]):
                is_launched, launches = True, launches + 1
                master.accept(offer, launch(offer, f"web{launches}"))
            else:
                master.decline(offer)
        if event["type"] == "UPDATE":
            status = event["update"]["status"]
            print(status["task_id"]["value"], status["state"])
            is_launched = status["state"] not in ENDED


if __name__ == "__main__":
    main(Master(sys.argv[1], None))
