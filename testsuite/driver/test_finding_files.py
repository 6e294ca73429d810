"""One SARIF file and one page for all the steps of a build."""

import os
import stat
import unittest

from finding_files import UNEVEN, FindingFilesTest, mistyped_function
from harness import groups

BOTH = "--spmd-sarif=out.sarif --spmd-html=out.html"
MISTYPED = ("buffer-type", "mistyped.c", 7)


class Builds(FindingFilesTest):
    def holds(self, *expected):
        self.assertEqual(self.listed(), list(expected))
        self.assertEqual([entry["group"] for entry in self.page_entries()],
                         [group for group, _, _ in expected])

    def test_parallel_steps_lose_nothing(self):
        names = [f"unit{number:02}" for number in range(16)]
        for name in names:
            self.write_unit(f"{name}.c", mistyped_function(name))
        before = set(os.listdir(self.folder))
        objects = [f"{name}.o" for name in names]
        done = self.sh(["make", "-j16", "CC=spmdclang", *objects], SPMDCLANG_FLAGS=BOTH)
        self.assertEqual(len(groups(done)), len(names))
        self.holds(*[("buffer-type", f"{name}.c", 5) for name in names])
        self.assertEqual(set(os.listdir(self.folder)) - before, {*objects, "out.sarif", "out.html"})

    def test_finding_of_compile_and_link_is_there_once_until_it_is_fixed(self):
        self.warns(f"spmdclang {BOTH} -c main.c mistyped.c", "buffer-type")
        self.silent(f"spmdclang {BOTH} main.o mistyped.o -o program")
        self.holds(MISTYPED)
        self.edit("mistyped.c", "int exchange", "\n\nint exchange")
        self.warns(f"spmdclang {BOTH} -c mistyped.c -o ./mistyped.o", "buffer-type")
        self.holds(("buffer-type", "mistyped.c", 9))
        self.edit("mistyped.c", "MPI_INT", "MPI_FLOAT")
        self.silent(f"spmdclang {BOTH} -c mistyped.c")
        self.holds()

    def test_link_writes_what_the_compile_printed(self):
        self.warns("spmdclang -c main.c mistyped.c", "buffer-type")
        self.silent(f"spmdclang {BOTH} main.o mistyped.o")
        self.holds(MISTYPED)

    def test_link_replaces_only_its_own(self):
        self.warns(f"spmdclang {BOTH} main.c exchange.c -o one", "deadlock")
        self.warns(f"spmdclang {BOTH} ring.c -o two", "unsafe-send")
        self.holds(("deadlock", "exchange.c", 10), ("unsafe-send", "ring.c", 14))
        self.silent(f"spmdclang {BOTH} -DFIXED main.c exchange.c -o one")
        self.holds(("unsafe-send", "ring.c", 14))

    def test_steps_that_share_an_output_are_still_two(self):
        self.sh(f"spmdclang {BOTH} main.c exchange.c")
        self.sh(f"spmdclang {BOTH} ring.c")
        self.sh(f"spmdclang {BOTH} -c mistyped.c -o /dev/null")
        self.sh(f"spmdclang {BOTH} -c main.c -o /dev/null")
        self.holds(("deadlock", "exchange.c", 10), MISTYPED, ("unsafe-send", "ring.c", 14))

    def test_finding_stays_while_another_object_has_it(self):
        self.sh(f"spmdclang {BOTH} -c mistyped.c -o first.o")
        self.sh(f"spmdclang {BOTH} -c mistyped.c -o second.o")
        self.silent(f"spmdclang {BOTH} -w -c mistyped.c -o first.o")
        self.holds(MISTYPED)

    def test_fix_that_removes_all_mpi(self):
        self.sh(f"spmdclang {BOTH} -c mistyped.c")
        self.write("mistyped.c", "int nothing;\n")
        self.silent(f"spmdclang {BOTH} -c mistyped.c")
        self.holds()

    def test_divergence_gives_way_to_its_witness(self):
        self.write("uneven.c", UNEVEN)
        self.warns(f"spmdclang {BOTH} -c main.c uneven.c", "divergence")
        self.silent(f"spmdclang {BOTH} main.o uneven.o")
        self.holds(("collective-mismatch", "uneven.c", 7))
        self.warns(f"spmdclang {BOTH} -c uneven.c", "divergence")
        self.holds(("collective-mismatch", "uneven.c", 7))

    def test_steps_in_several_folders(self):
        for folder in ("a", "b"):
            self.write_unit(f"{folder}/unit.c", mistyped_function("f"))
            self.sh(f"env -C {folder} spmdclang -c unit.c --spmd-sarif=../out.sarif")
        self.assertEqual(self.listed(), [("buffer-type", "a/unit.c", 5),
                                         ("buffer-type", "b/unit.c", 5)])

    def test_failing_step_writes_too(self):
        self.sh(f"spmdclang {BOTH} -Werror=spmd -c mistyped.c", status=1)
        self.holds(MISTYPED)

    def test_check_replaces_and_a_clean_one_leaves_an_empty_list(self):
        self.sh(f"spmdclang {BOTH} -c mistyped.c")
        self.sh(f"spmd check {BOTH} --spmd-np=2 ring.c", status=1)
        self.holds(("unsafe-send", "ring.c", 14))
        self.silent("spmd check --spmd-np=2 ring-fixed.c", SPMDCLANG_FLAGS=BOTH)
        self.holds()

    def test_objects_keep_no_path(self):
        self.sh("spmd check --write-baseline=known.sarif mistyped.c")
        self.silent("spmdclang -c exchange.c -o plain.o")
        self.silent(f"spmdclang {BOTH} --spmd-source-root=. -c exchange.c")
        self.assertEqual(self.read("exchange.o"), self.read("plain.o"))
        self.silent("spmdclang --spmd-baseline=known.sarif -c exchange.c -o first.o")
        self.write("other.sarif", self.read("known.sarif"))
        self.silent("spmdclang --spmd-baseline=other.sarif -c exchange.c -o second.o")
        self.assertEqual(self.read("first.o"), self.read("second.o"))


class Refusals(FindingFilesTest):
    def refuses(self, option, text):
        self.says(f"spmd check {option} main.c", text, status=2)
        self.says(f"spmdclang {option} -c main.c", text, status=1)
        self.assertFalse(self.exists("main.o"))

    def test_foreign_file_is_left_alone(self):
        other_tool = '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "other"}}}]}'
        for option, contents, cause in (("sarif", "notes\n", "it is not JSON (line 1"),
                                        ("sarif", other_tool, "it is not a SARIF log of SPMDClang"),
                                        ("sarif", "\0", "it is binary"),
                                        ("html", "<p>mine</p>", "it is not a page")):
            self.write("mine", contents)
            self.refuses(f"--spmd-{option}=mine", f"cannot write mine: {cause}")
            self.assertEqual(self.read("mine"), contents.encode())

    def test_later_format(self):
        self.silent("spmd check --spmd-sarif=out.sarif exchange.c")
        self.edit("out.sarif", '"spmdFormat": 1', '"spmdFormat": 2')
        self.refuses("--spmd-sarif=out.sarif", "it has format 2")

    def test_unwritable_paths(self):
        os.mkfifo(self.folder / "pipe")
        self.refuses("--spmd-sarif=absent/x", "cannot write absent/x: No such file or directory")
        self.refuses("--spmd-html=.", "cannot write .: Is a directory")
        self.refuses("--spmd-sarif=pipe", "it is not a regular file")
        self.refuses("--spmd-sarif=one --spmd-html=./one", "two options name it")

    def test_compile_error_leaves_the_old_file_or_none(self):
        self.write("broken.c", "int main(void) { return missing; }\n")
        self.sh(f"spmd check {BOTH} broken.c", status=2)
        self.assertFalse(self.exists("out.sarif") or self.exists("out.html"))
        self.sh(f"spmd check {BOTH} mistyped.c", status=1)
        self.sh(f"spmd check {BOTH} broken.c", status=2)
        self.assertEqual(self.listed(), [MISTYPED])

    def test_link_and_mode_are_kept(self):
        self.write("real.sarif", "").chmod(0o600)
        (self.folder / "out.sarif").symlink_to("real.sarif")
        self.sh("spmdclang --spmd-sarif=out.sarif -c mistyped.c")
        self.assertEqual(self.listed("real.sarif"), [MISTYPED])
        self.assertEqual(stat.S_IMODE((self.folder / "real.sarif").stat().st_mode), 0o600)

    def test_dev_null_undoes_the_environment(self):
        self.silent("spmdclang --spmd-sarif=/dev/null -c main.c",
                    SPMDCLANG_FLAGS="--spmd-sarif=out.sarif")
        self.assertFalse(self.exists("out.sarif"))


if __name__ == "__main__":
    unittest.main()
