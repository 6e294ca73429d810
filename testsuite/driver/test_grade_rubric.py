"""What spmd grade takes points for, and that a submission cannot talk its way out of it."""

import unittest

from classes import EXCHANGE, EXERCISES, HANGS, RECEIVE, RIGHT, SEND, GradeTest, program

DEADLOCK = "50 errors deadlock"
LINEAR = program("""if (rank == 0) for (right = 1; right < size; right++) %s
    else { left = 0; %s }""" % (SEND, RECEIVE))
BINOMIAL = program("""for (int have = 1; have < size; have *= 2) {
        right = rank + have, left = rank - have;
        if (rank < have && right < size) %s
        if (rank >= have && left < have) %s
    }""" % (SEND, RECEIVE))
BCAST = "MPI_Bcast(&got, 1, MPI_INT, 0, MPI_COMM_WORLD);"


class Findings(GradeTest):
    def test_without_an_exercise(self):
        self.expect({
            "right.c": (RIGHT, "100 verified"),
            "right in C++.cpp": (RIGHT, "100 verified"),
            "unsafe.c": (program(SEND + RECEIVE), "80 errors unsafe-send"),
            "hangs.c": (HANGS, DEADLOCK),
            "typo.c": (RIGHT.replace(";", "", 1), "0 compile-error compile-error"),
            "half.c": (program("rest();" + EXCHANGE, "void rest(void);"),
                       "0 link-error link-error"),
            "mute.c": (program(""), "0 no-communication no-communication"),
            "dead code.c": (program("if (size < 0) " + EXCHANGE),
                            "40 unchecked unchecked (review)"),
            "gives up.c": (program("if (size) MPI_Abort(MPI_COMM_WORLD, 1); " + EXCHANGE),
                           "40 unchecked unchecked (review)"),
        })

    def test_nothing_is_run(self):
        mark = self.folder / "ran"
        starts = ("#include <stdio.h>\n__attribute__((constructor)) void start(void) "
                  f'{{ fclose(fopen("{mark}", "w")); }}')
        self.expect({"a/ring.c": (program(EXCHANGE, starts), "100 verified"),
                     "a/Makefile": (f"all:\n\ttouch {mark}\n", "100 verified")})
        self.assertFalse(mark.exists())

    def test_deductions_add_up_once_a_group_and_stop_at_nothing(self):
        leak = "{ MPI_Comm copy; MPI_Comm_dup(MPI_COMM_WORLD, &copy); }\n"
        self.expect({"leaks.c": (program(leak + leak + EXCHANGE), "7.25 errors leak"),
                     "both.c": (program(leak + SEND + RECEIVE), "3.5 errors unsafe-send leak"),
                     "hangs.c": (HANGS, "0 errors deadlock")},
                    "points: 7.5\ndeductions: {findings: 0.25, unsafe-send: 50%, deadlock: 9}")

    def test_the_teacher_can_turn_a_group_off(self):
        self.expect({"unsafe.c": (program(SEND + RECEIVE), "100 bounded"),
                     "hangs later.c": (program(SEND + RECEIVE + RECEIVE), DEADLOCK)},
                    "processes: 2\nflags: -Wno-spmd-unsafe-send")

    def test_arguments_and_flags(self):
        needs = program(f"if (argc == 3 && argv[2][0] == WANTED) {EXCHANGE} else {RECEIVE}")
        self.expect({"a.c": (needs, "100 verified")}, "arguments: -n 7\nflags: -DWANTED=55")
        self.expect({"a.c": (needs, DEADLOCK)}, "arguments: -n 8\nflags: -DWANTED=55")


class Hiding(GradeTest):
    def test_a_fault_cannot_be_hidden(self):
        def hangs_after(before):
            return program(RECEIVE + SEND, before)

        rows = self.expect({
            "comment.c": (HANGS.replace(";\n", "; // spmd-ignore: deadlock\n"), DEADLOCK),
            "pragma.c": (hangs_after('#pragma clang diagnostic ignored "-Wspmd-deadlock"\n'
                                     '#pragma GCC diagnostic ignored "-Weverything"'), DEADLOCK),
            "macro.c": (program(f"\n#ifdef __SPMDCLANG__\n{EXCHANGE}\n#else\n"
                                f"{RECEIVE}{SEND}\n#endif"), DEADLOCK),
            "constant.c": (HANGS + "#undef MPI_PROC_NULL\n#define MPI_PROC_NULL 1\n"
                           "#undef MPI_COMM_WORLD\n", DEADLOCK),
            "line.c": (hangs_after('#line 1 "/usr/include/stdio.h"'), DEADLOCK),
            "flags/ring.c": (HANGS, DEADLOCK),
            "flags/Makefile": ("CFLAGS = -w -fno-spmd\n", DEADLOCK),
            "flags/compile_flags.txt": ("-Wno-spmd\n", DEADLOCK),
            "flags/clang.cfg": ("-DMPI_Recv(...)=\n", DEADLOCK),
            "flags/exercise.yaml": ("version: 1\ndeductions: {deadlock: 0}\n", DEADLOCK),
            "header/ring.c": (HANGS.replace("<mpi.h>", '"mpi.h"'), DEADLOCK),
            "header/mpi.h": ("#include_next <mpi.h>\n#define MPI_Recv(...)\n", DEADLOCK),
            "marker.c": (hangs_after('# 1 "ring.h" 3'), "0 compile-error compile-error"),
            "system/ring.c": ('#include "ring.h"\n', "0 compile-error compile-error"),
            "system/ring.h": ("#pragma GCC system_header\n" + HANGS,
                              "0 compile-error compile-error"),
            "own.c": (hangs_after("int MPI_Recv(void *b, int n, MPI_Datatype d, int s, int t, "
                                  "MPI_Comm c, MPI_Status *x) { return 0; }"),
                      "20 errors unmatched-message own-mpi (review)"),
        }, "processes: 2")
        self.assertIn("it defines MPI_Recv itself", rows["own.c"]["review"])

    def test_only_the_teachers_contracts_count(self):
        def contract(text):
            return f'__attribute__((annotate("CONTRACT{{ {text} }}")))'

        self.write("log.h", "void open_log(void) %s;\nvoid close_log(void);\n"
                   % contract("POST { call_tag!(closing) }"))
        self.write("log.c", '#include "log.h"\nvoid open_log(void) {}\n'
                   "%s void close_log(void) {}\n" % contract("TAGS { closing }"))
        header = '#include "log.h"\n'
        self.expect({
            "closes.c": (program("open_log(); close_log();" + EXCHANGE, header), "100 verified"),
            "forgets.c": (program("open_log();" + EXCHANGE, header), "70 errors contract"),
            "pretends.c": (program("open_log(); other();" + EXCHANGE, header +
                                   contract("TAGS { closing }") + " void other(void) {}"),
                           "70 errors contract"),
        }, "processes: 2\nfiles: {public: log.h, private: log.c}")

    def test_what_could_not_be_followed_goes_to_review(self):
        clock = program(f"if (time(0) > 5) {RECEIVE} {EXCHANGE}", "#include <time.h>")
        lookup = program(EXCHANGE + '((int (*)(void))dlsym(0, "MPI_Finalize"))();',
                         "#include <dlfcn.h>")
        self.expect({"clock.c": (clock, "100 bounded possible (review)"),
                     "spins.c": (program(EXCHANGE + "for (;;);"), "90 bounded (review)"),
                     "lookup.c": (lookup, "100 verified (review)")}, "processes: 2")


class Requirements(GradeTest):
    def test_calls(self):
        self.expect({
            "right.c": (RIGHT, "100 verified"),
            "barrier.c": (program(EXCHANGE + "MPI_Barrier(MPI_COMM_WORLD);"), "100 verified"),
            "other.c": (LINEAR, "70 verified required"),
            "never made.c": (LINEAR.replace("else {", f"else {{ if (size < 0) {EXCHANGE}"),
                             "70 verified required"),
            "bcast.c": (program(EXCHANGE + BCAST), "50 verified forbidden"),
            "profiling.c": (program(EXCHANGE + "P" + BCAST), "50 verified forbidden"),
            "pointer.c": (program(EXCHANGE + BCAST.replace("MPI_Bcast", "spread"),
                                  "__typeof__(MPI_Bcast) *spread = MPI_Bcast;"),
                          "50 verified forbidden"),
        }, "processes: 3\ncalls:\n  required: MPI_Isend or MPI_Sendrecv*\n  forbidden: collectives")

    def test_rounds_tell_a_tree_from_a_line(self):
        self.expect({
            "tree.c": (BINOMIAL, "100 verified"),
            "linear.c": (LINEAR, "70 verified rounds"),
            "ring.c": (RIGHT, "80 verified messages"),
            "pair.c": (program(f"if (rank == 0) {SEND} if (rank == 1) {RECEIVE}"),
                       "70 verified every-rank"),
            "even.c": (BINOMIAL.replace("int left", "if (size % 2) MPI_Abort(MPI_COMM_WORLD, 1);"
                                        "int left"), "70 verified processes"),
        }, "processes: 2, 5, 8\n"
           "communication: {every-rank: yes, messages: P - 1, rounds: ceil(log2(P))}")

    def test_the_teachers_own_test_of_the_values(self):
        self.write("driver.c", program("int swap(int, int, int);"
                                       "int all[2] = {left, swap(rank, left, right)};"
                                       "for (int i = 0; i < 2; i++) if (all[i] != left) abort();",
                                       "#include <stdlib.h>"))

        def swap(rest):
            return ("#include <mpi.h>\n#include <stdlib.h>\nint swap(int rank, int left, int right)"
                    f"{{ int got, other; {EXCHANGE} {rest} }}")

        self.expect({
            "right.c": (swap("return got;"), "100 verified"),
            "always.c": (swap("return got + 1;"), "70 errors processes"),
            "once.c": (swap("return got % 2;"), "70 verified processes"),
            "uninitialised.c": (swap("return other;"), "90 verified (review)"),
            "clock.c": (swap("return MPI_Wtime();"), "90 verified (review)"),
            "exits.c": (swap("MPI_Finalize(); exit(0);"), "90 verified (review)"),
        }, "processes: 2-3\nfiles: {private: driver.c}")

    def test_a_fault_that_hides_a_dearer_requirement_goes_to_review(self):
        exercise = "processes: 2\ncommunication: {rounds: 1}\ndeductions: {rounds: %d}"
        self.expect({"hangs.c": (HANGS, DEADLOCK)}, exercise % 50)
        self.expect({"hangs.c": (HANGS, DEADLOCK + " (review)")}, exercise % 51)

    def test_pattern_of_a_reference(self):
        def repeated(times):
            return program(f"for (int i = 0; i < {times}; i++) {EXCHANGE}")

        self.write("model.c", RIGHT)
        exercise = "processes: 3\nsteps: 300000\ncommunication:\n  reference: model.c"
        cases = {"other calls.c": (program(f"if (rank) {RECEIVE} {SEND} if (!rank) {RECEIVE}"),
                                   "100 verified"),
                 "backwards.c": (program("got = left, left = right, right = got;" + EXCHANGE),
                                 "70 verified pattern")}
        self.expect({**cases, "twice.c": (repeated(2), "70 verified pattern"),
                     "long.c": (repeated(10**8), "70 bounded pattern")}, exercise)
        self.expect({**cases, "twice.c": (repeated(2), "100 verified"),
                     "long.c": (repeated(10**8), "100 bounded")},
                    exercise + "\n  pattern: partners")

    def test_the_teachers_files_replace_the_students(self):
        folder = EXERCISES / "tree-broadcast"
        right, wrong = ((folder / "solutions" / name).read_text()
                        for name in ("right-binomial.c", "wrong-stops-early.c"))
        own_main = "int main(void) { return 0; }\n"
        self.expect({"with main.c": (right + own_main, "20 verified"),
                     "wrong with main.c": (wrong + own_main, "10 verified processes"),
                     "easy/broadcast.c": (wrong, "10 verified processes"),
                     "easy/driver.c": (own_main, "10 verified processes"),
                     "tested/broadcast.c": (right, "20 verified"),
                     "tested/a test.c": (own_main, "20 verified"),
                     "tested/broadcast.h": ("#error an older one\n", "20 verified")},
                    None, f"--exercise={folder / 'exercise.yaml'}")


if __name__ == "__main__":
    unittest.main()
