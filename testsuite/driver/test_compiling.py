"""The wrappers as compilers: each way of getting from sources to a program."""

import shutil
import unittest

from finding_files import UNEVEN
from harness import CLANG, DriverTest, groups


class Stages(DriverTest):
    def test_one_step(self):
        done = self.warns("spmdclang deadlock.c", "deadlock")
        self.assertRegex(done.stderr, r"^deadlock\.c:13:5: warning: with 2 processes")
        self.assertTrue(self.exists("a.out"))
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_correct_program_is_silent_and_runs(self):
        self.silent("spmdclang -O2 -Wall -Wextra ring-fixed.c -o program")
        self.runs("program")

    def test_several_sources_at_once(self):
        self.warns("spmdclang main.c exchange.c", "deadlock")

    def test_separate_compilation(self):
        self.silent("spmdclang -Werror -c main.c exchange.c")
        self.warns("spmdclang -Werror main.o exchange.o", "deadlock")

    def test_whole_program_in_one_file_warns_once(self):
        self.assertEqual(groups(self.sh("spmdclang -c deadlock.c"))
                         + groups(self.sh("spmdclang deadlock.o")), ["deadlock"])

    def test_cxx(self):
        self.warns("spmdclang++ ring.cpp", "deadlock")

    def test_preprocessing(self):
        self.assertIn("MPI_Bcast", self.silent("spmdclang -Werror -E mistyped.c").stdout)

    def test_dependencies(self):
        for flag in ("-M", "-MM"):
            self.assertIn("exchange.h", self.silent(f"spmdclang -Werror {flag} mistyped.c").stdout)
        self.warns("spmdclang -MMD -MP -MT other.c -MF deps -c mistyped.c", "buffer-type")
        self.assertTrue(self.read("deps").startswith(b"other.c: mistyped.c"))

    def test_assembly_carries_the_record(self):
        self.silent("spmdclang -Werror -S exchange.c")
        self.warns("spmdclang main.c exchange.s", "deadlock")

    def test_assembly_on_standard_output(self):
        done = self.warns("spmdclang -S mistyped.c -o -", "buffer-type")
        self.assertIn("exchange:", done.stdout)

    def test_syntax_only(self):
        before = sorted(self.folder.iterdir())
        self.warns("spmdclang -fsyntax-only mistyped.c", "buffer-type")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_standard_input(self):
        self.warns("spmdclang -x c -", "deadlock", stdin=self.read("deadlock.c").decode())

    def test_output_thrown_away(self):
        self.warns("spmdclang -c mistyped.c -o /dev/null", "buffer-type")
        self.silent("spmdclang -c exchange.c")
        self.warns("spmdclang main.c exchange.o -o /dev/null", "deadlock")

    def test_saved_temporaries(self):
        self.says("spmdclang -save-temps deadlock.c", "a.out is not checked")

    def test_response_files(self):
        self.write("a b.c", self.read("deadlock.c"))
        self.write("inner", "\ufeff'a b.c'\r\n--spmd-np=3\r\n")
        self.write("outer", '@inner -o "my program" -DQUOTED=\\"x\\"')
        self.assertIn("with 3 processes", self.warns("spmdclang @outer", "deadlock").stderr)
        self.assertTrue(self.exists("my program"))

    def test_response_file_longer_than_a_command_line(self):
        self.write("long", f"-Wl,-L/{'x' * 200}\n" * 12_000 + "deadlock.c")
        self.warns("spmdclang @long", "deadlock")

    def test_precompiled_header(self):
        self.silent("spmdclang -Werror exchange.h -o exchange.h.pch")
        self.warns("spmdclang -include-pch exchange.h.pch main.c exchange.c", "deadlock")

    def test_openmp(self):
        self.edit("deadlock.c", "    MPI_Init(", "#pragma omp parallel\n    {}\n    MPI_Init(")
        self.warns("spmdclang -fopenmp deadlock.c", "deadlock")

    def test_link_time_optimisation(self):
        for flag in ("-flto", "-flto=thin"):
            self.warns(f"spmdclang -O2 {flag} -c mistyped.c", "buffer-type")
            self.silent(f"spmdclang -O2 {flag} -c main.c exchange.c")
            self.warns(f"spmdclang -O2 {flag} main.o exchange.o", "deadlock")

    def test_compile_error_is_clangs_own(self):
        self.write("broken.c", "int main(void) { return missing; }\n")
        ours = self.sh("spmdclang broken.c", status=1)
        self.assertEqual(ours.stderr, self.sh(f"{CLANG} broken.c", status=1).stderr)


class Linking(DriverTest):
    def test_archive_gives_only_the_chosen_members(self):
        self.silent("spmdclang -w -c main.c exchange.c mistyped.c")
        self.sh("ar rc libboth.a exchange.o mistyped.o")
        self.warns("spmdclang main.o -L. -lboth", "deadlock")

    def test_shared_library(self):
        (self.folder / "lib").mkdir()
        self.silent("spmdclang -shared -fPIC exchange.c -o lib/libexchange.so")
        self.warns("spmdclang main.c -Llib -lexchange", "deadlock")
        self.warns("spmdclang main.c lib/libexchange.so", "deadlock")

    def test_partial_link(self):
        self.silent("spmdclang -c main.c exchange.c")
        self.silent("spmdclang -r main.o exchange.o -o both.o")
        self.warns("spmdclang both.o", "deadlock")

    def test_stripping(self):
        self.silent("spmdclang -g -ffunction-sections -c main.c exchange.c")
        self.sh("strip --strip-unneeded main.o exchange.o")
        self.warns("spmdclang -s -Wl,--gc-sections main.o exchange.o", "deadlock")

    def test_foreign_object_without_mpi(self):
        self.write("helper.c", "int helper(void) { return 1; }\n")
        self.sh("cc -c helper.c")
        done = self.warns("spmdclang deadlock.c helper.o", "deadlock")
        self.assertNotIn("helper.o", done.stderr)

    def test_foreign_object_with_mpi(self):
        self.sh(f"cc -DFIXED -c exchange.c {self.mpi_flags('compile')}")
        self.says("spmdclang main.c exchange.o", "MPI calls in exchange.o are not checked")
        self.runs("a.out")

    def test_foreign_main(self):
        self.write("start.c", "int exchange(int, int, int);\n"
                              "int main(void) { return exchange(0, 0, 0); }\n")
        self.sh("cc -c start.c")
        self.says("spmdclang start.o exchange.c", "did not compile its main")

    def test_missing_main_is_the_linkers_error(self):
        self.assertIn("main", self.warns("spmdclang exchange.c", status=1).stderr)


class OncePerBuild(DriverTest):
    def test_link_does_not_repeat_the_compile(self):
        self.warns("spmdclang -c main.c mistyped.c", "buffer-type")
        self.silent("spmdclang main.o mistyped.o")

    def test_one_step_prints_once(self):
        self.warns("spmdclang main.c mistyped.c", "buffer-type")

    def test_link_prints_what_the_compile_hid(self):
        for flag in ("-w", "-Wno-spmd", "-Wno-spmd-buffer-type"):
            self.silent(f"spmdclang {flag} -c mistyped.c")
            self.warns("spmdclang main.c mistyped.o", "buffer-type")

    def test_link_repeats_what_is_now_an_error(self):
        self.warns("spmdclang -c main.c mistyped.c", "buffer-type")
        self.warns("spmdclang -Werror=spmd main.o mistyped.o", "buffer-type", status=1)

    def test_verdict_counts_what_the_compile_printed(self):
        self.warns("spmdclang -c main.c mistyped.c", "buffer-type")
        done = self.warns("spmdclang --spmd-verdict main.o mistyped.o")
        self.assertIn("verdict: errors (1 finding)\n", done.stderr)

    def test_program_does_not_repeat_its_library(self):
        self.warns("spmdclang -shared -fPIC mistyped.c -o libmistyped.so", "buffer-type")
        self.silent("spmdclang main.c -L. -lmistyped")

    def test_divergence_does_not_return_as_a_deadlock(self):
        self.write("uneven.c", UNEVEN)
        self.warns("spmdclang -c uneven.c", "divergence")
        self.silent("spmdclang main.c uneven.o")


class Output(DriverTest):
    def machine_code(self, name):
        self.sh(f"objcopy -O binary -j .text -j .rodata* -j .data {name} code")
        self.assertGreater(len(self.read("code")), 0)
        return self.read("code")

    def test_same_machine_code_as_clang(self):
        for flags in ("-O0", "-O2", "-O2 -g"):
            for source in ("deadlock.c", "ring.cpp"):
                with self.subTest(flags=flags, source=source):
                    self.sh(f"spmdclang {flags} -c {source} -o ours.o")
                    self.sh(f"{CLANG} {flags} -c {source} -o plain.o {self.mpi_flags('compile')}")
                    self.assertEqual(self.machine_code("ours.o"), self.machine_code("plain.o"))

    def test_objects_are_reproducible(self):
        for flags in ("", "-g", "-g -grecord-command-line -frecord-command-line"):
            self.warns(f"spmdclang {flags} -c mistyped.c", "buffer-type")
            first = self.read("mistyped.o")
            self.warns(f"spmdclang {flags} -c mistyped.c", "buffer-type")
            self.assertEqual(first, self.read("mistyped.o"), flags)

    def test_no_spmd_gives_clangs_object(self):
        self.silent("spmdclang -fno-spmd -c mistyped.c -o ours.o")
        self.sh(f"{CLANG} -c mistyped.c -o plain.o {self.mpi_flags('compile')}")
        self.assertEqual(self.read("ours.o"), self.read("plain.o"))


class Installation(DriverTest):
    def with_checker(self, script):
        copy = self.copy_installation()
        (copy / "bin" / "spmd").write_text(f"#!/bin/sh\n{script}\n")
        return copy / "bin" / "spmdclang"

    def test_crashed_checker(self):
        wrapper = self.with_checker("ulimit -c 0; echo one >&2; echo two >&2; kill -SEGV $$")
        self.says(f"{wrapper} -Werror=spmd ring-fixed.c", "checker failed (Segmentation fault: two")
        self.runs("a.out")
        self.says(f"{wrapper} -c mistyped.c", "checker failed")
        self.assertTrue(self.exists("mistyped.o"))

    def test_failing_checker(self):
        self.says(f"{self.with_checker('exit 1')} deadlock.c", "exit status 1")

    def test_checker_is_not_started_without_mpi(self):
        wrapper = self.with_checker("exit 1")
        self.write("serial.c", "int main(void) { return 0; }\n")
        self.silent(f"{wrapper} -c serial.c")
        self.silent(f"{wrapper} serial.c -lm")

    def test_terminated_wrapper_cleans_up(self):
        wrapper = self.with_checker("kill -TERM $PPID; exec sleep 600")
        self.silent(f"{wrapper} deadlock.c", status=-15)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_missing_parts(self):
        copy = self.copy_installation()
        (copy / "bin" / "spmd").unlink()
        self.says(f"{copy}/bin/spmdclang deadlock.c", "cannot run")
        shutil.rmtree(copy / "lib")
        self.says(f"{copy}/bin/spmdclang deadlock.c", "plugin.so is missing")

    def test_moved_and_linked_under_another_name(self):
        (self.folder / "mpicc").symlink_to(self.copy_installation() / "bin" / "spmdclang")
        self.warns("./mpicc deadlock.c", "deadlock")

    def test_no_temporary_folder_leaves_findings_to_the_link(self):
        self.silent("spmdclang -c mistyped.c", TMPDIR=str(self.temporary / "missing"))
        self.warns("spmdclang main.c mistyped.o", "buffer-type")

    def test_wrapper_loads_no_large_library(self):
        libraries = self.sh(["ldd", shutil.which("spmdclang", path=self.environment["PATH"])])
        self.assertIn("libglib", libraries.stdout)
        self.assertNotRegex(libraries.stdout, "LLVM|clang|z3|gvc|stdc")


if __name__ == "__main__":
    unittest.main()
