"""Runs one task with task-processing, which does the scheduling. It runs it again if it is told that it has failed."""

import sys

from task_processing.task_processor import TaskProcessor

processor = TaskProcessor()
processor.load_plugin("task_processing.plugins.mesos")
executor = processor.executor_from_config("mesos_task", {"role": "*", "mesos_address": sys.argv[1], "initial_decline_delay": 0.1})


def submit():
    executor.run(executor.TASK_CONFIG_INTERFACE(cmd="sleep 600", containerizer="MESOS"))


submit()
while True:
    event = executor.get_event_queue().get()
    print(f"TASK_{event.platform_type}".upper(), flush=True)
    if event.terminal and not event.success:
        submit()
