"""The page of --spmd-html, as Chromium shows it."""

import unittest

from browser import Browser
from harness import ROOT, DriverTest

HALO = """#include <mpi.h>
int main(int argc, char **argv)
{
    int rank, size;
    double u[2] = {0}, total;
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < ROUNDS; step++) {
        MPI_Irecv(u, 1, MPI_DOUBLE, (rank + size - 1) % size, step, MPI_COMM_WORLD, requests);
        MPI_Isend(u + 1, 1, MPI_DOUBLE, (rank + 1) % size, step, MPI_COMM_WORLD, requests + 1);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Allreduce(u, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        MPI_Recv(u, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}
"""

IRREGULAR = """#include <mpi.h>
int main(int argc, char **argv)
{
    int rank, n = 0;
    unsigned state = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 3000; step++) {
        state = state * 1103515245 + 12345;
        if (state >> 16 & 1)
            MPI_Barrier(MPI_COMM_WORLD);
        else
            MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    MPI_Recv(&n, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
"""

CONTRAST = """{
    const probe = document.body.appendChild(document.createElement('span'));
    const light = name => {
        probe.style.color = `var(--${name})`;
        const [r, g, b] = getComputedStyle(probe).color.match(/\\d+/g)
            .map(byte => ((byte / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const ratios = ['ink', 'faint', 'accent', 'fault'].flatMap(ink =>
        ['paper', 'panel', 'now', 'band'].map(ground => light(ink) / light(ground)));
    [Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio))), light('paper')];
}"""


class Timeline(DriverTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, *words, status=1):
        self.sh(["spmd", "check", "--spmd-html=page.html", *map(str, words)], status=status)
        self.browser.open(self.folder / "page.html")
        self.assertEqual(self.browser.problems(), [])

    def marking(self):
        return self.browser.texts(".place:not(.empty) > :last-child")

    def caption(self):
        return self.browser.texts(".caption")[0]

    def test_lanes_messages_and_the_cycle(self):
        self.show("ring.c", "--spmd-np=3")
        self.assertEqual(self.browser.texts(".lane"), ["rank 0", "rank 1", "rank 2"])
        self.assertEqual(self.browser.texts(".wait.cause title"),
                         [f"rank {rank} waits for rank {(rank + 1) % 3}" for rank in range(3)])
        self.assertIn("rank 2 to rank 0 (1 MPI_INT, tag 0), not received",
                      self.browser.texts(".message.unmatched title"))
        self.assertIn("in MPI_Send at ring.c:14 ranks 0 to 2", self.marking())
        self.assertIn("MPI_Send(", self.browser.texts(".line.current")[0])

    def test_keys_and_mouse_move_source_and_marking(self):
        self.show("ring.c")
        self.browser.press("ArrowLeft")
        self.browser.press("ArrowLeft")
        self.assertEqual(self.caption(), "ring.c:14: rank 0 calls MPI_Send, sends to rank 1 "
                                         "(1 MPI_INT, tag 0).")
        self.assertEqual(self.marking(), ["in MPI_Send at ring.c:14 rank 0",
                                          "after MPI_Init at ring.c:9 rank 1",
                                          "messages in flight rank 0 → 1 (1 MPI_INT, tag 0)",
                                          "process: running ranks 0 and 1"])
        self.browser.press("Home")
        self.assertEqual(self.marking(), ["start ranks 0 and 1"])
        self.browser.click(".controls button", 2)
        self.assertEqual(self.caption(), "ring.c:9: rank 0 calls MPI_Init, returns from MPI_Init.")
        self.assertIn("MPI_Init(", self.browser.texts(".line.current")[0])
        self.browser.click(".call.blocked text", 1)
        self.assertIn("rank 1 calls MPI_Send", self.caption())
        self.browser.press("End")
        self.assertIn("The fault: with 2 processes", self.caption())
        self.assertEqual(self.browser.problems(), [])

    def test_folding_keeps_the_marking(self):
        self.write("halo.c", HALO)
        self.show("halo.c", "--spmd-np=12", "--", "-DROUNDS=10")
        self.assertEqual(self.browser.texts(".lane strong"),
                         ["rank 0", "rank 1", "rank 2", "rank 3", "ranks 4 to 10", "rank 11"])
        self.assertEqual(self.browser.texts(".fold text"), ["⋮ 8 more rounds"] * 6)
        self.assertEqual(self.browser.texts(".round title"), ["MPI_Allreduce"] * 2 + ["1 missing"])
        folded = self.marking()
        self.browser.click(".controls input[type=checkbox]")
        self.assertEqual(len(self.browser.texts(".lane")), 12)
        self.assertEqual(len(self.browser.texts(".message")), 120)
        self.assertEqual(self.marking(), folded)

    def test_pages_of_long_and_wide_runs_stay_small(self):
        self.write("halo.c", HALO)
        self.show("halo.c", "--spmd-np=256", "--", "-DROUNDS=40")
        self.assertEqual(len(self.browser.texts(".lane")), 6)
        self.assertLess(len(self.read("page.html")), 200_000)
        self.write("irregular.c", IRREGULAR)
        self.show("irregular.c", "--spmd-np=2")
        self.assertLess(len(self.read("page.html")), 800_000)
        self.assertEqual(len(self.browser.texts(".wait.cause")), 2)

    def test_buffering_and_inputs_are_shown(self):
        self.show(ROOT / "testsuite/cases/reply-before-payload-mixed-sizes.c")
        self.assertIn("buffered", self.browser.texts(".note text"))
        self.edit("ring.c", "    MPI_Send(", '    if (argc < 2 || !getenv("FAST"))\n'
                                             "        return MPI_Finalize();\n    MPI_Send(")
        self.show("ring.c", "--spmd-np=2", "--", "-include", "stdlib.h")
        self.assertRegex(self.browser.texts(".legend")[0], r"^Inputs: arguments: \d+; FAST=\d+\.")

    def test_a_finding_without_a_witness_and_no_finding(self):
        self.show("mistyped.c")
        self.assertEqual(self.browser.texts(".diagram"), [])
        self.assertIn("MPI_", self.browser.texts(".line.current")[0])
        self.show("ring-fixed.c", status=0)
        self.assertEqual(self.browser.texts("main > p"), ["No findings."])

    def test_text_stays_text(self):
        name = "<b>\"é' ]]> \\ &amp;.c"
        comment = "/* </script><script>window.ran = 1</script> <!-- \\u0041 \"x\" ]]>"
        source = self.read("ring.c").replace(
            b"right, 0, MPI_COMM_WORLD);",
            b"right, 0, MPI_COMM_WORLD); " + comment.encode() + b" \xff\x01 */")
        self.write(name, b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"))
        self.show(name)
        self.assertIn(comment, self.browser.texts(".line.current")[0])
        self.assertEqual(self.browser.texts(".origin .link"), [f"{name}:14"])
        self.assertEqual(self.browser.texts("b"), [])
        self.assertIsNone(self.browser.evaluate("window.ran"))

    def test_light_and_dark_are_readable(self):
        self.show("ring.c")
        papers = []
        for scheme in "dark", "light":
            self.browser.prefer(scheme)
            contrast, paper = self.browser.evaluate(CONTRAST)
            self.assertGreaterEqual(contrast, 4.5, scheme)
            papers.append(paper)
        self.assertLess(papers[0], papers[1] / 10)

    def test_recording_changes_no_result(self):
        for case in "wildcard-length-then-payload.c", "task-farm-more-workers-than-tasks.c":
            command = ["spmd", "check", "--spmd-steps=60000", str(ROOT / "testsuite/cases" / case)]
            plain = self.sh(command, status=1)
            recorded = self.sh([*command, "--spmd-html=page.html"], status=1)
            self.assertEqual((recorded.stdout, recorded.stderr), (plain.stdout, plain.stderr))


if __name__ == "__main__":
    unittest.main()
