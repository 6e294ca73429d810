"""spmd run --replay: findings on the real MPI."""

import re
import unittest

from harness import ROOT, DriverTest, groups, launcher

HANGS = ("deadlock", "unsafe-send", "message-race")

PROGRAM = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define W MPI_COMM_WORLD
#define STAY MPI_Recv(&x, 1, MPI_INT, rank, 9, W, MPI_STATUS_IGNORE)
int main(int argc, char **argv)
{
    int rank, x = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(W, &rank);
    BODY
    MPI_Finalize();
}
"""


class Replay(DriverTest):
    def setUp(self):
        launcher()
        super().setUp()

    def build(self, body):
        self.write("a.c", PROGRAM.replace("BODY", body))
        self.sh("spmdclang -w a.c")

    def test_each_hang_and_race_of_the_cases_and_its_twin(self):
        replayed = 0
        for case in sorted((ROOT / "testsuite/cases").glob("*.c")):
            text = case.read_text()
            if not re.search(f"BUG: .*({'|'.join(HANGS)})", text):
                continue
            options = re.findall(r"--spmd-np=\S+", text)[:1]
            with self.subTest(case.name):
                found = groups(self.sh(["spmdclang", *options, case, "-lm"]))
                size = "3"
                for group in set(found) & set(HANGS):
                    done = self.sh(["spmd", "run", *options, f"--finding={group}", "a.out"], 1)
                    self.assertIn(f"spmd: reproduced [{group}]", done.stderr)
                    size = re.search(r"replaying it with (\d+)", done.stderr)[1]
                    replayed += 1
                self.sh(["spmdclang", "-DFIXED", case, "-lm"])
                self.assertIn("runs to its end",
                              self.sh(f"spmd run -n {size} --replay a.out").stderr)
        self.assertGreaterEqual(replayed, 7)

    def test_it_works_on_a_laptop_until_sends_block(self):
        self.sh("spmdclang -w ring.c")
        self.assertIn("runs to its end", self.sh("spmd run -n 2 a.out").stderr)
        self.assertIn("spmd: reproduced", self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_inputs(self):
        for condition in ("argc > 1 && atoi(argv[1]) == 17", 'getenv("MODE")',
                          'rank == 0 && scanf("%d", &x) == 1 && x == 31'):
            self.build(f"if ({condition}) STAY;")
            self.assertIn("spmd: reproduced", self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_each_match_of_a_wildcard(self):
        for first in 1, 2:
            self.build(f"""MPI_Status s;
                if (rank > 0) MPI_Send(&x, 1, MPI_INT, 0, 0, W);
                for (int i = 0; rank == 0 && i < 2; i++) {{
                    MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, &s);
                    if (i == 1 && s.MPI_SOURCE != {first}) STAY;
                }}""")
            self.assertIn("spmd: reproduced [message-race]",
                          self.sh("spmd run -n 3 --replay a.out", 1).stderr)

    def test_the_send_of_a_nonblocking_exchange_blocks(self):
        self.build("""int y; MPI_Request r;
            if (rank == 0) {
                MPI_Isendrecv(&x, 1, MPI_INT, 1, 0, &y, 1, MPI_INT, 1, 1, W, &r);
                MPI_Wait(&r, MPI_STATUS_IGNORE);
            } else MPI_Send(&x, 1, MPI_INT, 0, 1, W);
            MPI_Barrier(W);
            if (rank == 1) MPI_Recv(&y, 1, MPI_INT, 0, 0, W, MPI_STATUS_IGNORE);""")
        self.assertIn("spmd: reproduced", self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_a_persistent_request_outlives_its_communicator(self):
        self.build("""MPI_Comm c; MPI_Request r; MPI_Comm_dup(W, &c);
            if (rank == 0) MPI_Send_init(&x, 1, MPI_INT, 1, 0, c, &r);
            else MPI_Recv_init(&x, 1, MPI_INT, 0, 0, c, &r);
            MPI_Comm_free(&c); MPI_Start(&r); MPI_Wait(&r, MPI_STATUS_IGNORE);
            MPI_Request_free(&r);""")
        self.assertIn("runs to its end", self.sh("spmd run -n 2 --replay a.out").stderr)

    def test_an_error_that_another_member_gets(self):
        self.build("int in[4], out[2] = {0};"
                   "MPI_Gather(out, 1 + rank, MPI_INT, in, 1, MPI_INT, 0, W);")
        self.assertIn("spmd: reproduced", self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_a_rank_that_forgets_to_finalise(self):
        self.build("MPI_Barrier(W); if (rank == 1) return 0;")
        self.assertIn("spmd: reproduced [init]", self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_a_fault_that_no_run_shows(self):
        self.build("MPI_Bcast(&x, 1, MPI_FLOAT, 0, W);")
        self.assertIn("not reproduced [buffer-type]: a run does not show",
                      self.sh("spmd run -n 2 --replay a.out").stderr)

    def test_a_run_that_leaves_the_witness(self):
        self.write("leave.c", "#include <stdlib.h>\nint usleep(unsigned n) { exit(n); }")
        self.sh("spmdclang -fno-spmd -c leave.c")
        self.write("a.c", PROGRAM.replace("BODY", "int usleep(unsigned); usleep(4); STAY;"))
        self.sh("spmdclang -w a.c leave.o")
        self.assertRegex(self.sh("spmd run -n 1 --replay a.out", 1).stderr,
                         "not reproduced .* rank 0 does not reach the MPI_Recv")

    def test_refusals(self):
        self.sh("spmdclang -w ring.c")
        self.says("spmd run --finding=leak a.out", "neither the number nor the group", status=2)
        self.sh("spmdclang -fno-spmd ring.c")
        self.says("spmd run --replay a.out", "cannot replay", status=2)


if __name__ == "__main__":
    unittest.main()
