"""A generated class of 200 on the five exercises, with awkward and broken submissions."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "driver"))
from harness import BIN, ROOT, DriverTest  # noqa: E402


class Class(DriverTest):
    def test_every_grade_is_the_expected_one(self):
        done = self.sh([sys.executable, ROOT / "mpi-bugbench/grading.py", "--rounds=0",
                        "--bin", BIN])
        self.assertEqual(done.stdout, "200 of 200 graded as expected\n")


if __name__ == "__main__":
    unittest.main()
