"""`offerlab check FILE -- COMMAND`."""

import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

from harness import AGENT, EXAMPLES, HERE, OFFERLAB, Case

SMALL = ["--", sys.executable, HERE / "small.py", "{master}"]
BROKEN = ["--", sys.executable, EXAMPLES / "broken.py", "{master}"]
REPAIRED = ["--", sys.executable, EXAMPLES / "repaired.py", "{master}", "{state}"]
BRIEF = ["--patience", "4s"]


def processes_with(word):
    def command(process):
        try:
            return process.read_text()
        except OSError:
            return ""

    return [line for line in map(command, Path("/proc").glob("[0-9]*/cmdline")) if word in line]


class Findings(Case):
    def test_the_broken_example_fails_with_a_link_and_a_command_that_repeat_it(self):
        phrases = ["FAIL The scheduler never gets stuck", "Fault: drop @", "A second run confirmed it", "| ACCEPT RESERVE CREATE"]
        self.assert_check(1, phrases, *BRIEF, *BROKEN, lines="check not-stuck\ncheck faults 1 of lost\n")
        link, repeat = re.search(r"#v1=\S+", self.printed)[0], re.search(r"Repeat it: offerlab (.*)", self.printed)[1]
        self.assertIn("lost", subprocess.run([OFFERLAB, "run", link], capture_output=True, text=True, check=True).stdout)
        self.assertEqual(subprocess.run([OFFERLAB, *shlex.split(repeat)], capture_output=True).returncode, 1)

    def test_the_repaired_example_survives_lost_messages(self):
        self.assert_check(0, ["nothing found in", "by kind: lost"], *REPAIRED, lines="check faults 1 of lost\n")
        self.assertNotIn("hold", self.printed)

    def test_a_restart_keeps_the_state_folder(self):
        restart = ["--inject", "restart program @ rest"]
        self.assert_check(0, ["by kind: restart 1"], *BRIEF, *restart, *SMALL)
        self.assert_check(1, ["(no-extra-task)"], *BRIEF, *restart, *SMALL, "forgets")

    def test_suppression_starves_and_junit_says_so(self):
        file = self.folder() / "new" / "report.xml"
        lines = "check not-starved, no-leak\ncheck faults 1 of task\n"
        self.assert_check(1, ["(not-starved)", "a1 fail task 1"], *BRIEF, "--junit", file, *SMALL, "suppresses", lines=lines)
        suite = ElementTree.parse(file).getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures"), suite.get("errors")), ("3", "1", "0"))
        self.assertIn("<lost> &", suite.find("testcase[@name='not-starved']/failure").text)

    def test_a_pair_is_tried_only_where_it_is_allowed(self):
        self.assert_check(0, ["single faults", "pairs"], *SMALL, "exits", lines="check faults 2 of late\ncheck no-leak\n")

    def test_a_condition_of_the_user_is_judged(self):
        lines = "framework shop role shop\ncheck never task web TASK_FAILED\ncheck no-leak\ncheck faults 1 of task\n"
        self.assert_check(1, ["FAIL Never: task web TASK_FAILED"], *SMALL, lines=lines)

    def test_a_program_may_exit_once_it_is_done(self):
        self.assert_check(0, ["at some time", "nothing found"], "--inject", "cut stream @ OFFER to scheduler", *SMALL, "exits")

    def test_a_batch_job_must_finish(self):
        fault = ["--finish-tasks", "--inject", "a1 fail task 1 @ TASK_RUNNING to scheduler"]
        self.assert_check(1, ["Goal: 1 task finished", "0 of 1 task finished"], *fault, *SMALL, "batch")

    def test_a_service_must_not_die_once_its_task_runs(self):
        self.assert_check(1, ["exit status: 1", "| AssertionError"], "--inject", "cut stream @ rest", *SMALL, "fragile")

    def test_declining_with_no_filter_is_rest(self):
        self.assert_check(0, ["nothing found"], "--inject", "drop @ LAUNCH to a1", *SMALL, "eager")


class NoVerdict(Case):
    def test_a_copy_that_does_not_start_is_no_finding(self):
        starts = self.folder() / "starts"
        script = f'echo >> {starts}; [ $(wc -l < {starts}) -gt 2 ] && exit 1; exec "$@"'
        self.assert_check(
            3, ["made no call at all"], "--jobs", "1", "--inject", "none", "--", "sh", "-c", script, "sh", *SMALL[1:]
        )

    def test_a_program_that_never_subscribes(self):
        self.assert_check(2, ["never subscribed", "exit status: 7", "| oops"], "--", "sh", "-c", "echo oops; exit 7")
        self.assert_check(2, ["never subscribed", "It was given 0.5 s"], "--patience", "500ms", "--", "sleep", "60")
        self.assert_check(2, ["cannot start no-such-program"], "--", "no-such-program")

    def test_a_check_that_tests_nothing_does_not_pass(self):
        self.assert_check(4, ["Not checked", "no task"], *BRIEF, *SMALL, "idle")
        self.assert_check(4, ["no task", "TASK_ERROR"], *BRIEF, *SMALL, cluster=AGENT.replace("mem:8192", "mem:32"))
        self.assert_check(4, ["`provider` fits anywhere"], *SMALL, lines="check faults 1 of provider\n")
        self.assert_check(4, ["its point never came", "LAUNCH to a1"], "--inject", "drop @ RESERVE to a1", *SMALL)
        self.assert_check(2, ["needs a search"], *SMALL, lines="check endings\n")

    def test_a_time_limit_cuts_it_short(self):
        self.assert_check(3, ["Cut short"], "--time-limit", "4", *SMALL, lines="check faults 3\ncheck no-leak\n")

    def test_no_child_outlives_an_interrupt(self):
        marker, cluster = self.folder() / "marker", self.folder() / "cluster.offerlab"
        marker.touch()
        cluster.write_text(AGENT + "check faults 3\n")
        check = self.start(OFFERLAB, "check", cluster, *SMALL, "daemon", marker)
        while check.poll() is None and not any(line.startswith("tail") for line in processes_with(str(marker))):
            time.sleep(0.01)
        check.send_signal(signal.SIGINT)
        self.assertEqual(check.wait(), 3)
        self.assertEqual(processes_with(str(marker)), [])
