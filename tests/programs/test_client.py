"""A client that others have written."""

import sys

from harness import HERE, Case


class Client(Case):
    def test_mesoshttp_survives_a_lost_launch(self):
        program = ["--", sys.executable, HERE / "clients" / "with_mesoshttp.py", "{master}"]
        self.assert_check(0, ["Goal: 1 task running", "by kind: lost 1"], "--inject", "drop @ LAUNCH to a1", *program)
