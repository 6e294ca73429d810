"""The checker against the exhaustive oracle, on a small sample of generated programs."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "driver"))
from harness import ROOT, DriverTest  # noqa: E402


class Sample(DriverTest):
    def test_the_explorer_agrees_with_the_oracle(self):
        done = self.sh([sys.executable, ROOT / "mpi-bugbench/agreement.py", "--count=96"])
        self.assertIn("0 of 96 programs disagree", done.stdout)
        # A checker that gave up on every correct program would agree too.
        self.assertGreaterEqual(int(re.search(r"(\d+) correct: verified\n", done.stdout)[1]), 30)
        self.assertIn("wrong in some runs: errors", done.stdout)


if __name__ == "__main__":
    unittest.main()
