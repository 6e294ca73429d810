"""The machine's values against a real run's, on a small sample of generated C programs."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "driver"))
from harness import BIN, CLANG, ROOT, DriverTest  # noqa: E402

TOOL = [sys.executable, ROOT / "mpi-bugbench/semantics.py", "--bin", BIN]


class Sample(DriverTest):
    def test_no_value_is_wrong(self):
        done = self.sh([*TOOL, "--count=4"])
        self.assertIn("0 of 4 programs disagree", done.stdout)
        # A machine that knew no value would agree too.
        right, unknown = map(int, re.search(r"^all +(\d+) +(\d+)", done.stdout, re.M).groups())
        self.assertGreater(right, 400)
        self.assertLess(unknown, right / 20)
        self.assertRegex(done.stdout, r"the static analyses alone knew [1-9]\d+ values")

    def test_a_real_run_that_computes_otherwise_is_noticed(self):
        self.write("other.h", "#include <stdint.h>\n#define int32_t uint32_t\n")
        done = self.sh([*TOOL, "--count=2", "--topic=integers", "--topic=floats", "--mode=run",
                        f"--cc={CLANG} -include other.h"], status=1)
        self.assertRegex(done.stdout, r"seed \d: line \d+ \(\w+, run\): .* is 0x")


if __name__ == "__main__":
    unittest.main()
