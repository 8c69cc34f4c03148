"""A small client of Mesos's v1 scheduler HTTP API, which both example schedulers use."""

import http.client
import json
import queue
import threading
import time
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

ROLE = "shop"
PRINCIPAL = "ops"
INFO: Json = {
    "user": "root",
    "name": "shop",
    "roles": [ROLE],
    "principal": PRINCIPAL,
    "checkpoint": True,
    "failover_timeout": 7 * 24 * 3600,
    "capabilities": [{"type": name} for name in ("MULTI_ROLE", "RESERVATION_REFINEMENT", "PARTITION_AWARE")],
}
ENDED = {f"TASK_{state}" for state in "FINISHED FAILED KILLED ERROR LOST DROPPED GONE GONE_BY_OPERATOR UNKNOWN".split()}
TICK_SECONDS = 0.1


class Master:
    """Stays subscribed, and acknowledges each status once the scheduler has handled it."""

    def __init__(self, address: str, framework_id: str | None) -> None:
        self.address = address
        self.framework_id = framework_id
        self.stream_id: str | None = None

    def events(self) -> Iterator[Json]:
        """Every event, and a TICK whenever the stream is quiet."""
        while True:
            inbox = self._subscribe()
            while self.stream_id:
                try:
                    event = inbox.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    event = {"type": "TICK"}
                if event is None:
                    break
                if event["type"] == "SUBSCRIBED":
                    self.framework_id = event["subscribed"]["framework_id"]["value"]
                yield event
                self._acknowledge(event)

    def resubscribe(self) -> None:
        """A new subscription also takes back every offer."""
        self.stream_id = None

    def call(self, kind: str, **body: object) -> None:
        """A call that fails may or may not have arrived."""
        if not self.stream_id:
            return
        call = {"type": kind, "framework_id": {"value": self.framework_id}, kind.lower(): body}
        response = self._post(call, {"Mesos-Stream-Id": self.stream_id})
        if response is None or response.status != 202:
            self.resubscribe()

    def accept(self, offer: Json, *operations: Json) -> None:
        print("ACCEPT", *(operation["type"] for operation in operations))
        self.call("ACCEPT", offer_ids=[offer["id"]], operations=operations, filters={"refuse_seconds": 0})

    def decline(self, offer: Json) -> None:
        self.call("DECLINE", offer_ids=[offer["id"]])

    def _post(self, call: Json, headers: dict[str, str]) -> http.client.HTTPResponse | None:
        connection = http.client.HTTPConnection(self.address)
        try:
            connection.request("POST", "/api/v1/scheduler", json.dumps(call), {"Content-Type": "application/json", **headers})
            return connection.getresponse()
        except (OSError, http.client.HTTPException):
            return None

    def _subscribe(self) -> "queue.Queue[Json | None]":
        own = {"value": self.framework_id} if self.framework_id else None
        call = {"type": "SUBSCRIBE", "framework_id": own, "subscribe": {"framework_info": {**INFO, "id": own}}}
        while (stream := self._post(call, {})) is None or stream.status != 200:
            time.sleep(TICK_SECONDS)
        self.stream_id = stream.getheader("Mesos-Stream-Id")
        inbox: queue.Queue[Json | None] = queue.Queue()
        threading.Thread(target=_read, args=(stream, inbox), daemon=True).start()
        return inbox

    def _acknowledge(self, event: Json) -> None:
        status = event.get(event["type"].lower(), {}).get("status", {})
        if event["type"] == "UPDATE" and "uuid" in status:
            self.call("ACKNOWLEDGE", agent_id=status["agent_id"], task_id=status["task_id"], uuid=status["uuid"])
        elif event["type"] == "UPDATE_OPERATION_STATUS" and "uuid" in status and "operation_id" in status:
            ids = {"agent_id": status["agent_id"], "operation_id": status["operation_id"]}
            self.call("ACKNOWLEDGE_OPERATION_STATUS", uuid=status["uuid"]["value"], **ids)


def _read(stream: http.client.HTTPResponse, inbox: "queue.Queue[Json | None]") -> None:
    try:
        while length := stream.readline():
            inbox.put(json.loads(stream.read(int(length))))
    except (OSError, http.client.HTTPException):
        pass
    inbox.put(None)


def reserved(labels: dict[str, str], **amounts: float) -> list[Json]:
    pairs = [{"key": key, "value": value} for key, value in labels.items()]
    reservation = {"type": "DYNAMIC", "role": ROLE, "principal": PRINCIPAL, "labels": {"labels": pairs}}
    return [
        {"name": name, "type": "SCALAR", "scalar": {"value": amount}, "reservations": [reservation]}
        for name, amount in amounts.items()
    ]


def volume(disk: Json, name: str) -> Json:
    persistence = {"id": name, "principal": PRINCIPAL}
    return {**disk, "disk": {"persistence": persistence, "volume": {"container_path": "data", "mode": "RW"}}}


def labels_of(resource: Json) -> dict[str, str]:
    reservation = resource.get("reservations", [{}])[-1]
    return {label["key"]: label["value"] for label in reservation.get("labels", {}).get("labels", [])}


def holds(offer: Json, wanted: list[Json]) -> bool:
    """Whether the offer has at least these resources, with the same labels and volumes."""

    def kind(resource: Json) -> object:
        return resource["name"], labels_of(resource), resource.get("disk", {}).get("persistence", {}).get("id")

    def covers(offered: Json, one: Json) -> bool:
        return kind(offered) == kind(one) and offered["scalar"]["value"] >= one["scalar"]["value"]

    return all(any(covers(offered, one) for offered in offer["resources"]) for one in wanted)
