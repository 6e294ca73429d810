"""An installation works after it has been moved."""

import unittest

from harness import BIN, DriverTest, launcher


class Installation(DriverTest):
    def test_each_command_of_a_moved_prefix(self):
        self.sh(["cmake", "--install", BIN.parent, "--prefix", self.folder / "first"])
        prefix = (self.folder / "first").rename(self.folder / "d\xe9j\xe0 vu")
        self.environment["PATH"] = self.environment["PATH"].replace(str(BIN), f"{prefix}/bin", 1)
        self.assertIn(f"{prefix}/lib/spmdclang", self.sh("spmdclang -echo -c ring.c").stderr)
        self.warns("spmdclang++ ring.cpp", "deadlock")
        self.warns("spmdclang ring.c", "unsafe-send")
        self.silent("spmd net a.out -o net.svg")
        self.assertIn("MPI_Sendrecv", self.sh("spmd explain unsafe-send").stdout)
        exercise = prefix / "share/doc/spmdclang/examples/exercises/ring"
        grading = ["spmd", "grade", f"--exercise={exercise}/exercise.yaml", exercise / "solutions"]
        self.assertIn(",verified,", self.sh(grading).stdout)
        launcher()
        self.assertIn("spmd: reproduced", self.sh("spmd run --replay a.out", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
