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
/* An operator that does not commute, on every other int. */
void first(void *a, void *b, int *count, MPI_Datatype *type)
{
    for (int i = 0; i < *count; i++)
        ((int *)b)[2 * i] = ((int *)a)[2 * i];
}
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

    def replay_ring_after(self, body):
        """The sends of a ring wait for each other, if the ranks get through the body."""
        self.build(f"""{body}
            MPI_Send(&rank, 1, MPI_INT, (rank + 1) % 4, 9, W);
            MPI_Recv(&x, 1, MPI_INT, (rank + 3) % 4, 9, W, MPI_STATUS_IGNORE);""")
        done = self.sh("spmd run --spmd-np=4 --finding=unsafe-send a.out", 1)
        self.assertIn("spmd: reproduced", done.stderr)
        return done.stdout

    def test_a_member_leaves_before_one_that_it_does_not_need(self):
        for early, late, call in [
                (0, 1, "MPI_Scan(&rank, &x, 1, MPI_INT, MPI_SUM, W)"),
                (1, 2, "MPI_Exscan(&rank, &x, 1, MPI_INT, MPI_SUM, W)"),
                (3, 2, "MPI_Bcast(&x, 1, MPI_INT, 0, W)"),
                (3, 2, "MPI_Scatter(all, 1, MPI_INT, &x, 1, MPI_INT, 0, W)"),
                (2, 3, "MPI_Reduce(&rank, &x, 1, MPI_INT, MPI_SUM, 0, W)"),
                (2, 3, "MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, W)"),
                (2, 0, "MPI_Ibcast(&x, 1, MPI_INT, 2, W, &r)"),
                (0, 1, "MPI_Iscan(&rank, &x, 1, MPI_INT, MPI_SUM, W, &r)"),
                (2, 3, "MPI_Ireduce(&rank, &x, 1, MPI_INT, MPI_SUM, 0, W, &r)"),
                (2, 3, "MPI_Igather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, W, &r)")]:
            with self.subTest(call):
                self.replay_ring_after(f"""int all[4] = {{0}}; MPI_Request r = MPI_REQUEST_NULL;
                    if (rank == {late}) MPI_Recv(&x, 1, MPI_INT, {early}, 0, W, MPI_STATUS_IGNORE);
                    {call};
                    MPI_Wait(&r, MPI_STATUS_IGNORE);
                    if (rank == {early}) MPI_Send(&x, 1, MPI_INT, {late}, 0, W);
                    MPI_Barrier(W);""")

    def test_direct_collectives_give_the_results_of_the_library(self):
        shown = self.replay_ring_after("""
            if (rank == 1) MPI_Recv(&x, 1, MPI_INT, 0, 0, W, MPI_STATUS_IGNORE);
            MPI_Bcast(&x, 1, MPI_INT, 0, W);
            if (rank == 0) MPI_Send(&x, 1, MPI_INT, 1, 0, W);
            MPI_Comm c; MPI_Comm_split(W, 0, -rank, &c);
            MPI_Datatype t; MPI_Type_create_resized(MPI_INT, 0, 8, &t); MPI_Type_commit(&t);
            MPI_Op op; MPI_Op_create(first, 0, &op);
            int v[8] = {10 + rank, 0, 20 + rank}, r[8] = {0}, sum = rank + 1, below, own;
            MPI_Reduce(v, r, 2, t, op, 1, c);
            MPI_Exscan(&sum, &below, 1, MPI_INT, MPI_SUM, c);
            MPI_Scan(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, c);
            MPI_Gather(&sum, 1, MPI_INT, v, 1, t, 2, c);
            MPI_Scatter(v, 1, t, &own, 1, MPI_INT, 2, c);
            MPI_Bcast(v, 8, MPI_INT, 2, c);
            MPI_Request q; MPI_Iscan(&own, &x, 1, MPI_INT, MPI_SUM, c, &q);
            MPI_Wait(&q, MPI_STATUS_IGNORE);
            if (rank == 2) printf("%d %d, %d, %d, ", r[0], r[2], below, own);
            if (rank == 2) printf("%d %d %d %d, %d\\n", v[0], v[2], v[4], v[6], x), fflush(stdout);
            MPI_Barrier(W);""")
        self.assertIn("13 23, 4, 7, 4 7 9 10, 11", shown)

    def test_a_ready_send_blocks(self):
        self.build("""MPI_Request r;
            if (rank == 1) MPI_Irecv(&x, 1, MPI_INT, 0, 0, W, &r);
            MPI_Barrier(W);
            if (rank == 0) MPI_Rsend(&x, 1, MPI_INT, 1, 1, W);
            MPI_Barrier(W);
            if (rank == 0) MPI_Send(&x, 1, MPI_INT, 1, 0, W);
            if (rank == 1) MPI_Wait(&r, MPI_STATUS_IGNORE);
            if (rank == 1) MPI_Recv(&x, 1, MPI_INT, 0, 1, W, MPI_STATUS_IGNORE);""")
        self.assertIn("spmd: reproduced [unsafe-send]: the same ranks are blocked",
                      self.sh("spmd run -n 2 --replay a.out", 1).stderr)

    def test_a_poll_that_keeps_seeing_one_message(self):
        self.build("""MPI_Request r; int seen, done = 0;
            if (rank == 1) MPI_Send(&x, 1, MPI_INT, 0, 0, W);
            if (rank == 0) MPI_Irecv(&x, 1, MPI_INT, 1, 1, W, &r);
            while (rank == 0 && !done) {
                MPI_Iprobe(1, 0, W, &seen, MPI_STATUS_IGNORE);
                MPI_Test(&r, &done, MPI_STATUS_IGNORE);
            }""")
        self.assertIn("spmd: reproduced [deadlock]",
                      self.sh("spmd run -n 2 --timeout=60 --finding=deadlock a.out", 1).stderr)

    def test_a_poll_that_first_finishes_a_request_without_a_partner(self):
        self.build("""MPI_Request r[2]; int y, index, done;
            MPI_Irecv(&x, 1, MPI_INT, rank, 0, W, &r[0]);
            MPI_Irecv(&y, 1, MPI_INT, MPI_PROC_NULL, 0, W, &r[1]);
            for (int i = 0; i < 2; i++)
                for (done = 0; !done;) MPI_Testany(2, r, &index, &done, MPI_STATUS_IGNORE);""")
        self.assertIn("spmd: reproduced [deadlock]",
                      self.sh("spmd run -n 1 --timeout=60 --finding=deadlock a.out", 1).stderr)

    def test_a_choice_that_includes_a_request_without_a_partner(self):
        self.build("""MPI_Request r[2]; int y, index;
            MPI_Recv_init(&x, 1, MPI_INT, rank, 0, W, &r[0]);
            MPI_Recv_init(&y, 1, MPI_INT, MPI_PROC_NULL, 0, W, &r[1]);
            MPI_Startall(2, r);
            for (int i = 0; i < 2; i++) MPI_Waitany(2, r, &index, MPI_STATUS_IGNORE);""")
        self.assertIn("spmd: reproduced [deadlock]",
                      self.sh("spmd run -n 1 --finding=deadlock a.out", 1).stderr)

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
