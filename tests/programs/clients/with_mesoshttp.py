"""Keeps one task running, with mesoshttp."""

import sys
import uuid

from mesoshttp.client import MesosClient

ENDED = {"TASK_FINISHED", "TASK_FAILED", "TASK_KILLED", "TASK_ERROR", "TASK_LOST"}
tasks = {}


def on_subscribed(driver):
    if tasks:
        driver.reconcile([{"task_id": {"value": task}, "agent_id": agent} for task, agent in tasks.items()])


def on_offers(offers):
    for offer in offers:
        if tasks:
            offer.decline()
            continue
        name, agent = str(uuid.uuid4()), offer.get_offer()["agent_id"]
        tasks[name] = agent
        resources = [
            {"name": name, "type": "SCALAR", "scalar": {"value": 32 if name == "mem" else 0.1}} for name in ("cpus", "mem")
        ]
        offer.accept(
            [
                {
                    "name": "web",
                    "task_id": {"value": name},
                    "agent_id": agent,
                    "resources": resources,
                    "command": {"value": "sleep 600"},
                }
            ]
        )


def on_update(update):
    status = update["status"]
    print(status["state"], flush=True)
    if status["state"] in ENDED:
        tasks.pop(status["task_id"]["value"], None)


client = MesosClient([f"http://{sys.argv[1]}"], frameworkName="mesoshttp")
client.set_failover_timeout(3600)
client.on(MesosClient.SUBSCRIBED, on_subscribed)
client.on(MesosClient.OFFERS, on_offers)
client.on(MesosClient.UPDATE, on_update)
client.register()
