"""spmd run: real jobs that end, hang, crash or are interrupted; their traces and their pages."""

import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from browser import Browser
from harness import PATIENCE_SECONDS, ROOT, DriverTest, launcher


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


class RunTest(DriverTest):
    def setUp(self):
        launcher()
        super().setUp()
        self.sh("spmdclang -w traced.c -o traced")

    def place(self, text):
        lines = self.read("traced.c").decode().splitlines()
        return f"traced.c:{next(at for at, line in enumerate(lines, 1) if text in line)}"

    def act(self, name, *options, status=0):
        done = self.sh(["spmd", "run", "-n", "2", *options, "./traced", name], status=status)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return done

    def start_staying(self, *options):
        """Returns the command's process, and those of the ranks."""
        job = subprocess.Popen(["spmd", "run", "-n", "2", *options, "./traced", "stay"],
                               cwd=self.folder, env=self.environment, text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(job.kill)
        return job, [int(job.stdout.readline().split()[1]) for _ in range(2)]


class Endings(RunTest):
    def test_tracing_changes_no_result(self):
        done = self.act("variety")
        self.assertCountEqual(done.stdout.splitlines(),
                              self.sh(f"{launcher()} -n 2 ./traced variety").stdout.splitlines())
        self.assertIn("runs to its end", done.stderr)
        self.assertIn("2 messages (8 bytes), 5 collectives, 2 one-sided accesses", done.stderr)

    def test_a_slow_partner_is_no_hang(self):
        self.assertIn("runs to its end", self.act("slow").stderr)

    def test_a_hang_ends_the_jobs_own_processes(self):
        bystander = subprocess.Popen(["sleep", "600"])
        self.addCleanup(bystander.wait)
        self.addCleanup(bystander.kill)
        done = self.act("child", status=1)
        self.assertIn("ranks 0 and 1 wait for each other", done.stderr)
        self.assertIn(f"{self.place('// receive')}: rank 1 waits in MPI_Recv for a message from "
                      "rank 0", done.stderr)
        processes = re.findall(r"process (\d+)", done.stdout)
        self.assertEqual([is_alive(each) for each in processes], [False] * 4)
        self.assertIsNone(bystander.poll())

    def test_a_hang_in_a_polling_loop(self):
        self.assertRegex(self.act("poll", status=1).stderr,
                         "rank 0 polls in MPI_Iprobe .* but rank 1 has finished")

    def test_a_hang_after_the_trace_is_full(self):
        done = self.act("late", "--trace-limit=1", status=1)
        self.assertIn("rank 0 waits for ever in MPI_Recv", done.stderr)
        self.assertIn("the trace reached its limit", done.stderr)

    def test_a_crash_keeps_the_trace(self):
        done = self.act("crash", status=1)
        self.assertIn("rank 1 is killed by signal 11", done.stderr)
        self.assertIn(f"{self.place('// receive')}: its last call was MPI_Recv", done.stderr)
        self.assertIn("last words", done.stdout)
        self.assertIn(b"last words", self.read("traced.run.html"))

    def test_an_abort(self):
        self.assertIn("rank 1 aborts the job in MPI_Abort", self.act("abort", status=1).stderr)

    def test_timeout(self):
        self.assertIn("the limit of --timeout", self.act("stay", "--timeout=1", status=1).stderr)

    def test_control_c(self):
        job, ranks = self.start_staying()
        job.send_signal(signal.SIGINT)
        self.assertIn("the job is interrupted", job.communicate(timeout=PATIENCE_SECONDS)[1])
        self.assertEqual(job.returncode, -signal.SIGINT)
        self.assertEqual([is_alive(rank) for rank in ranks], [False, False])
        self.assertIn(b"MPI_Barrier", self.read("traced.run.html"))
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_the_trace_outlives_spmd_and_the_job_does_not(self):
        job, ranks = self.start_staying("--keep=kept")
        job.kill()
        job.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual([is_alive(rank) for rank in ranks], [False, False])
        done = self.sh("spmd run --open=kept")
        self.assertIn("the trace ends before the job does", done.stderr)
        self.assertIn("1 collective", done.stderr)


class Programs(RunTest):
    def test_one_that_was_built_without_the_checker(self):
        self.sh(["spmdclang", "-fno-spmd", "-g", "-O2", "deadlock.c", "-o", "d\xe9j\xe0 vu"])
        done = self.sh(["spmd", "run", "-n", "2", "d\xe9j\xe0 vu"], status=1)
        self.assertIn("deadlock.c:13: rank 0 waits in MPI_Recv", done.stderr)
        self.assertTrue(self.exists("d\xe9j\xe0 vu.run.html"))

    def test_lines_of_optimised_code_come_from_a_run_of_the_checker(self):
        receive = "MPI_Recv(y, %d, MPI_INT, 1 - rank, argc, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"
        self.write("a.c", "#include <mpi.h>\nint main(int argc, char **argv) { int rank, y[2];"
                   "MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                   f"if (rank == 0) {receive % 1} MPI_Barrier(MPI_COMM_SELF);\n"
                   f"if (rank == 1) {receive % 2} MPI_Finalize(); }}")
        self.sh("spmdclang -w -O2 a.c")
        self.assertRegex(self.sh("spmd run -n 2 a.out", 1).stderr,
                         "a.c:3: rank 0 waits .*\n  a.c:4: rank 1 waits")

    def test_collectives_that_disagree_and_yet_finish(self):
        self.edit("ring.c", "MPI_Finalize", "MPI_Bcast(&size, 1, MPI_INT, rank, MPI_COMM_WORLD);"
                                            "MPI_Finalize")
        self.sh("spmdclang -w ring.c")
        self.assertIn("meets the MPI_Bcast of rank 1, which has another root",
                      self.sh("spmd run -n 2 a.out").stderr)

    def test_a_region_named_by_a_temporary(self):
        self.write("a.cpp", "#include <spmd/trace.h>\n#include <string>\nint main() {"
                   "MPI_Init(0, 0); SPMD_REGION_BEGIN(std::string(40, 'x').c_str());"
                   "SPMD_REGION_END(); MPI_Finalize(); }")
        self.silent("spmdclang++ -Wall -O2 a.cpp")
        self.sh("spmd run -n 1 a.out")
        self.assertIn(b"x" * 40, self.read("a.out.run.html"))

    def test_refusals(self):
        self.write("notes.html", "mine")
        for arguments, text in (("./traced", "how many processes"), ("-n 2", "no program"),
                                ("-n 4097 ./traced", "from 1 to 4096"),
                                ("-n 2 ./absent", "No such file"),
                                ("-n 2 traced.c", "is not a program"),
                                ("-n 1 true", "made no call"),
                                ("-n 2 -hosts x ./traced", "--mpiexec-flags"),
                                ("-n 2 --spmd-html=notes.html ./traced", "is not a timeline"),
                                ("--open=absent", "absent/job")):
            self.says(f"spmd run {arguments}", text, status=2)
        self.assertEqual(self.read("notes.html"), b"mine")


class Page(RunTest):
    def test_regions_values_and_lines_stand_in_their_places(self):
        self.act("regions")
        browser = Browser()
        self.addCleanup(browser.close)
        browser.open(self.folder / "traced.run.html")
        self.assertEqual(browser.problems(), [])
        self.assertEqual(len(browser.texts(".message")), 2)
        browser.press("Home")
        captions = []
        while not captions or captions[-1] != browser.texts(".caption")[0]:
            captions += browser.texts(".caption")
            browser.press("ArrowRight")
        self.assertRegex("\n".join(captions), "(?s)" + ".*".join(
            ["solve", "<exchange>", "asks in step 0", f"{self.place('// send')}: rank 0 calls",
             "hears in step 0", "residual = 0.5", "asks in step 1", "hears in step 1",
             "residual = 0.25", "MPI_Allreduce"]))


class StoredTraces(DriverTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "testsuite/formats/trace-1", self.folder / "kept")

    def test_each_version_opens(self):
        samples = sorted((ROOT / "testsuite/formats").glob("trace-*"))
        self.assertTrue(samples)
        for sample in samples:
            done = self.sh(["spmd", "run", f"--open={sample}"], status=1)
            self.assertIn("ring.c:14: rank 1 waits in MPI_Send for rank 0", done.stderr)
            self.assertIn("reproduced [unsafe-send]", done.stderr)

    def test_newer_version(self):
        self.write("kept/1.calls", self.read("kept/1.calls").replace(b"RUN\0\1", b"RUN\0\xc8", 1))
        self.says("spmd run --open=kept", "trace format 200", status=2)

    def test_what_is_whole_of_a_damaged_one_is_shown(self):
        self.write("kept/1.calls", self.read("kept/1.calls")[:-20])
        done = self.sh("spmd run --open=kept", status=1)
        self.assertIn("kept/1.calls is cut short or damaged", done.stderr)
        self.assertIn(b"MPI_Send", self.read("ring.run.html"))


if __name__ == "__main__":
    unittest.main()
