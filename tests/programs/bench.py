"""Times the check of the repaired example, beside fresh real masters and agents. See docs/performance.md.

Usage: bench.py OFFERLAB [--json]. OFFERLAB_MESOS names a folder with mesos-master and mesos-agent.
"""

import json
import os
import re
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent.parent / "examples" / "python"
REAL_RUNS = 10


def search(offerlab: str) -> dict[str, float]:
    program = [sys.executable, "repaired.py", "{master}", "{state}"]
    start = time.monotonic()
    with subprocess.Popen(
        [offerlab, "check", "cluster.offerlab", "--", *program], cwd=EXAMPLES, stdout=subprocess.PIPE, text=True
    ) as check:
        output = check.stdout.read() if check.stdout else ""
        # Until it is reaped, /proc tells its own time from that of its children.
        os.waitid(os.P_PID, check.pid, os.WEXITED | os.WNOWAIT)
        ticks = [int(field) / os.sysconf("SC_CLK_TCK") for field in Path(f"/proc/{check.pid}/stat").read_text().split()[13:17]]
    result = re.search(r"nothing found in (\d+) runs", output)
    if check.returncode or not result:
        sys.exit(output)
    runs, seconds, harness, own = int(result[1]), time.monotonic() - start, sum(ticks[:2]), sum(ticks[2:])
    return {
        "runs": runs,
        "seconds": seconds,
        "seconds_a_run": seconds / runs,
        "harness_cpu_seconds": harness,
        "program_cpu_seconds": own,
        "harness_share": harness / own,
    }


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def real_run(mesos: Path) -> float:
    """From nothing to the end of one run without a fault, with Mesos's waits turned down."""
    start, port = time.monotonic(), free_port()
    with tempfile.TemporaryDirectory() as work:
        common = ["--ip=127.0.0.1", "--hostname=localhost", "--no-hostname_lookup"]
        master = [
            f"{mesos}/mesos-master",
            *common,
            f"--port={port}",
            f"--work_dir={work}/master",
            "--registry=in_memory",
            "--allocation_interval=10ms",
        ]
        agent = [
            f"{mesos}/mesos-agent",
            *common,
            f"--port={free_port()}",
            f"--work_dir={work}/agent",
            f"--runtime_dir={work}/run",
        ]
        agent += [f"--master=127.0.0.1:{port}", "--resources=cpus:4;mem:8192;disk:10240", "--registration_backoff_factor=10ms"]
        agent += [f"--launcher_dir={mesos}", "--launcher=posix", "--isolation=posix/cpu,posix/mem,filesystem/posix"]
        agent += ["--no-systemd_enable_support", "--no-switch_user"]
        quiet = subprocess.DEVNULL
        daemons = [subprocess.Popen(it, stdout=quiet, stderr=quiet, start_new_session=True) for it in (master, agent)]
        program = [sys.executable, "-u", "repaired.py", f"127.0.0.1:{port}", work]
        with subprocess.Popen(program, cwd=EXAMPLES, stdout=subprocess.PIPE, text=True) as scheduler:
            next(line for line in scheduler.stdout or [] if "LAUNCH" in line)
            scheduler.kill()
        for daemon in daemons:
            os.killpg(daemon.pid, signal.SIGKILL)
            daemon.wait()
    return time.monotonic() - start


def main() -> None:
    figures = search(sys.argv[1])
    if mesos := os.environ.get("OFFERLAB_MESOS"):
        figures["real_seconds_a_run"] = statistics.median(real_run(Path(mesos)) for _ in range(REAL_RUNS))
    rounded = {name: round(value, 3) for name, value in figures.items()}
    print(json.dumps(rounded) if "--json" in sys.argv else "\n".join(f"{name}: {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
