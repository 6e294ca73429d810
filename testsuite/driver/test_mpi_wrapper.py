"""What MPICH's and Open MPI's wrappers understand, beyond the compiler's own options."""

import os
import shlex
import unittest

from harness import CLANG, MPICC, ROOT, DriverTest, is_mpich

OTHER_MPICC = os.environ.get("SPMD_OTHER_MPICC")


class Queries(DriverTest):
    def answer(self, query, **variables):
        return shlex.split(self.silent(f"spmdclang {query}", **variables).stdout)

    def test_whole_command(self):
        for query in ("-show", "--show", "-showme", "--showme", "-compile-info", "-compile_info",
                      "-link-info", "-link_info"):
            command = self.answer(f"{query} -O2 ring-fixed.c -o {query[1:]}.out")
            self.assertFalse(self.exists(f"{query[1:]}.out"))
            self.silent(command)
            self.assertTrue(self.exists(f"{query[1:]}.out"))

    def test_command_has_libraries_only_if_it_links(self):
        library = "-l" + self.answer("-showme:libs")[0]
        self.assertIn(library, self.answer("-show"))
        self.assertNotIn(library, self.answer("-show -c main.c"))
        self.assertNotIn(library, self.answer("-show -nativelinking"))

    def test_flags_work_with_another_compiler_which_says_that_it_checks_nothing(self):
        for compiler, compiling, linking in (("cc", "-show-compile-info", "-show-link-info"),
                                             (CLANG, "--showme:compile", "-showme:link")):
            done = self.sh([compiler, "-Wall", "-pedantic", "-Werror", "ring-fixed.c",
                            *self.answer(compiling), *self.answer(linking)])
            self.assertIn("this file is not checked", done.stderr)
            self.runs("a.out")

    def test_flags_given_back_to_the_wrapper(self):
        done = self.warns(["spmdclang", "deadlock.c", *self.answer("-showme:compile")], "deadlock")
        self.assertNotIn("not checked", done.stderr)

    def test_parts(self):
        self.assertTrue(any(os.path.exists(f"{folder}/mpi.h")
                            for folder in self.answer("-showme:incdirs")))
        for suffix in ("", "_static"):
            self.assertIn("mpi", "".join(self.answer(f"-showme:libs{suffix}")))
            self.assertTrue(os.path.isdir(self.answer(f"-showme:libdirs{suffix}")[0]))
        self.assertIn("clang", self.answer("-showme:command")[0])
        self.assertRegex(self.sh("spmdclang++ --showme:version").stdout,
                         r"^spmdclang\+\+: \D+ \d+\.\d+.* \(Language: C\+\+\)")
        self.says("spmdclang -showme:colour", "unknown option '-showme:colour'", status=1)

    def test_help(self):
        for option in ("-help", "--help", "-showme:help"):
            self.assertIn("--spmd-np", self.silent(f"spmdclang {option}").stdout)

    def test_questions_for_the_compiler(self):
        for option in ("-dumpmachine", "-print-prog-name=ld", "-print-search-dirs"):
            self.assertEqual(self.silent(f"spmdclang {option}").stdout,
                             self.sh(f"{CLANG} {option}").stdout)
        self.assertIn("no input files", self.sh("spmdclang", status=1).stderr)

    def test_banner_is_the_mpis(self):
        done = self.sh("spmdclang -v")
        self.assertEqual(done.stdout, self.sh(f"{MPICC} -v").stdout)
        self.assertIn("clang version", done.stderr)

    def test_echo(self):
        self.says("spmdclang -echo -c main.c", "-fplugin=")


class Compilers(DriverTest):
    def test_another_compiler_checks_nothing_and_says_so(self):
        self.says("spmdclang -cc=cc deadlock.c", "-cc= chooses cc")
        self.says("spmdclang -fcolor-diagnostics deadlock.c", "MPICH_CC", MPICH_CC="cc")
        self.says("spmdclang deadlock.c", "OMPI_CC", OMPI_CC="cc")
        self.says("spmdclang++ ring.cpp", "MPICH_CXX", MPICH_CXX="c++")
        self.silent("spmdclang -fno-spmd deadlock.c", MPICH_CC="cc")

    def test_the_same_clang_still_checks(self):
        self.warns("spmdclang main.c exchange.c", "deadlock", MPICH_CC=CLANG)
        self.silent("spmdclang main.c exchange.c", OMPI_CC=f"{CLANG} -DFIXED")

    def test_missing_compiler(self):
        self.says("spmdclang -fno-spmd -cc=absent deadlock.c", "cannot run absent", status=1)

    def test_below_the_real_mpicc(self):
        self.warns(f"{MPICC} deadlock.c", "deadlock", MPICH_CC="spmdclang", OMPI_CC="spmdclang")


class Mpis(DriverTest):
    def test_open_mpi_variables_replace_flags(self):
        done = self.sh("spmdclang -show x.c", OMPI_CPPFLAGS="-Ia", OMPI_CFLAGS="-fb",
                       OMPI_LDFLAGS="-Lc", OMPI_LIBS="-ld -le")
        self.assertRegex(done.stdout, r" x.c \S+/spmdclang/include -Ia -fb -Lc -ld -le$")

    @unittest.skipUnless(is_mpich(), "MPICH's options")
    def test_profiles_and_static_mpi(self):
        self.write("tracing.conf", "PROFILE_PRELIB=-ltracing\n")
        self.assertIn("-ltracing", self.sh("spmdclang -profile=./tracing -show").stdout)
        self.assertIn("-ltracing", self.sh("spmdclang -show", MPICC_PROFILE="./tracing").stdout)
        self.says("spmdclang -profile=absent -show", "absent.conf not found")
        self.assertRegex(self.sh("spmdclang -static-mpi -show").stdout, r"libmpi\w*\.a")

    def test_mpi_chosen_at_run_time(self):
        for name, library in (("mpicc", "-lmpi"), ("mpicxx", "-lmpi_cxx")):
            script = f'#!/bin/sh\nshift\necho gcc -flto=auto "$@" -I/other -pthread {library}\n'
            self.write(f"other/{name}", script).chmod(0o755)
        other = {"SPMDCLANG_MPICC": str(self.folder / "other" / "mpicc")}
        self.assertRegex(self.sh("spmdclang -show", **other).stdout,
                         r"^\S+ \S+/spmdclang/include -I/other -pthread -lmpi$")
        self.assertIn("-lmpi_cxx", self.sh("spmdclang++ -show", **other).stdout)
        self.says("spmdclang -static-mpi x.c", "no option '-static-mpi'", status=1, **other)

    def test_wrong_mpi(self):
        self.says("spmdclang x.c", "cannot run the MPI wrapper", status=1, SPMDCLANG_MPICC="absent")
        self.says("spmdclang x.c", "does not answer -show", status=1, SPMDCLANG_MPICC="false")

    @unittest.skipUnless(OTHER_MPICC, "SPMD_OTHER_MPICC is not set")
    def test_second_mpi(self):
        self.environment["SPMDCLANG_MPICC"] = OTHER_MPICC
        self.warns("spmdclang deadlock.c", "deadlock")
        self.warns("spmdclang -c mistyped.c", "buffer-type")
        self.warns("spmdclang++ ring.cpp", "deadlock")
        self.warns("spmd check ring.c", "unsafe-send", status=1)
        leak = ROOT / "testsuite/cases/communicator-leak-per-step.c"
        self.assertNotIn("no definition", self.sh(["spmd", "check", leak], status=1).stdout)
        self.silent("spmdclang ring-fixed.c")
        self.assertIn(self.mpi_flags("libdirs"), self.sh("ldd a.out").stdout)


if __name__ == "__main__":
    unittest.main()
