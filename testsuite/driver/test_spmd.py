"""spmd check."""

import json
import unittest

from harness import DriverTest


def verdict(done):
    return done.stdout.splitlines()[-1]


class Check(DriverTest):
    def test_findings(self):
        done = self.warns("spmd check main.c exchange.c", "deadlock", status=1)
        self.assertEqual(verdict(done), "verdict: errors (1 finding)")
        self.assertNotIn("warning", done.stdout)

    def test_verified_and_leaves_no_files(self):
        before = sorted(self.folder.iterdir())
        done = self.silent("spmd check --spmd-np=2-4 main.c exchange.c -- -DFIXED -O2 -lm")
        self.assertEqual(verdict(done), "verdict: verified for P = 2,3,4")
        self.assertRegex(done.stdout, r"(?m)^([1-9]\d*) of \1 communication calls reached$")
        self.assertEqual(sorted(self.folder.iterdir()), before)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_program_that_never_ends(self):
        self.edit("ring-fixed.c", "    printf",
                  "    for (long n = 0; n >= 0; n++)\n"
                  "        MPI_Bcast(&size, 1, MPI_INT, (int)(n % size), MPI_COMM_WORLD);\n"
                  "    printf")
        done = self.silent("spmd check --spmd-steps=100000 ring-fixed.c")
        self.assertRegex(verdict(done), r"^verdict: bounded for P = [\d,]+ \(.+\)$")

    def test_objects_archives_and_programs(self):
        self.sh("spmdclang -c main.c exchange.c")
        self.sh("ar rc libexchange.a exchange.o")
        self.sh("spmdclang -s main.o exchange.o")
        for files in ("main.o exchange.o", "main.c libexchange.a", "a.out", "ring.cpp"):
            self.warns(f"spmd check {files}", "deadlock", status=1)

    def test_library_gets_the_checks_that_need_no_caller(self):
        self.warns("spmd check mistyped.c", "buffer-type", status=1)
        self.assertRegex(verdict(self.silent("spmd check exchange.c")), r"unchecked \(.*main")

    def test_several_programs(self):
        done = self.warns("spmd check deadlock.c ring-fixed.c ring.c", "deadlock", "unsafe-send",
                          status=1)
        self.assertIn("program ring-fixed.c: verified", done.stdout)
        self.assertEqual(verdict(done), "verdict: errors (2 findings)")

    def test_hidden_findings_do_not_count(self):
        self.assertNotIn("errors", verdict(self.silent("spmd check -w deadlock.c")))

    def test_hidden_findings_are_not_passed_off_as_proof(self):
        done = self.silent("spmd check -Wno-spmd deadlock.c")
        self.assertIn("assumption: the hidden deadlock finding at deadlock.c:13", done.stdout)
        self.assertNotIn("verified", verdict(done))

    def test_windows_files(self):
        self.write("saved.c", b"\xef\xbb\xbf" + self.read("deadlock.c").replace(b"\n", b"\r\n"))
        saved = self.sh("spmd check saved.c", status=1).stderr
        self.assertEqual(saved.replace("saved", "deadlock"),
                         self.sh("spmd check deadlock.c", status=1).stderr)

    def test_odd_names(self):
        for name in ("my ring (2).c", "größe.c", "@odd.c", "./-ring.c", "a,b=c%s.c", "a'\"\\.c"):
            self.write(name, self.read("deadlock.c"))
            done = self.warns(["spmd", "check", name], "deadlock", status=1)
            self.assertIn(f"{name.removeprefix('./')}:13:5: warning", done.stderr)
            self.assertIn("   13 | ", done.stderr)

    def test_control_bytes_in_a_name(self):
        self.write("a\033[2J.c", self.read("deadlock.c"))
        done = self.warns(["spmd", "check", "a\033[2J.c"], "deadlock", status=1)
        self.assertNotIn("\033", done.stderr + done.stdout)


class CompileCommands(DriverTest):
    def database(self, *entries):
        self.write("build/compile_commands.json",
                   json.dumps([{"directory": str(self.folder), **entry} for entry in entries]))

    def test_flags_come_from_the_database(self):
        self.database({"file": "main.c", "command": "gcc -fipa-pta -MD -MF x.d -c main.c -o x.o"},
                      {"file": "exchange.c", "arguments": ["gcc", "-D", "FIXED", "exchange.c"]},
                      {"file": "other.f90", "command": "gfortran -c other.f90"})
        self.assertIn("verified", verdict(self.silent("spmd check -p build")))
        self.assertIn("unchecked", verdict(self.silent("spmd check -p build exchange.c")))
        self.warns("spmd check -p build -- -UFIXED", "deadlock", status=1)
        self.assertFalse(self.exists("x.d") or self.exists("x.o"))
        self.says("spmd check -p build ring.c", "do not list ring.c", status=2)

    def test_each_target_is_its_own_program(self):
        self.database(*({"file": file, "command": f"cc {flags} -c {file} -o {target}.dir/{file}.o"}
                        for target, flags in (("good", "-DFIXED"), ("bad", ""))
                        for file in ("main.c", "exchange.c")))
        done = self.warns("spmd check -p build", "deadlock", status=1)
        self.assertRegex(done.stdout, r"(?s)main.c: verified.*main.c: errors")

    def test_bad_databases(self):
        self.says("spmd check -p absent", "there is no absent/compile_commands.json", status=2)
        for text, message in (("[\n{", ":2: this is not JSON"), ("{}", "not a list"),
                              ("[]", "lists no C or C++ source"), ("[{}]", "entry 1: it lacks"),
                              ('[{"file": "a.c", "directory": "."}]', "neither"),
                              ('[{"file": "a.c", "directory": "gone", "command": "cc"}]',
                               "does not exist")):
            self.write("build/compile_commands.json", text)
            self.says("spmd check -p build", message, status=2)


class BadInput(DriverTest):
    def test_usage(self):
        for arguments, text in (("", "no command"), ("chek", "unknown command 'chek'"),
                                ("ring.c", "try 'spmd check ring.c'"),
                                ("check", "no input"), ("check -p", "needs a folder"),
                                ("check -DFIXED ring.c", "go after '--'"),
                                ("check -Wspmd-dedlock ring.c", "unknown warning option"),
                                ("check ring.c -o x", "takes no -o"), ("build-step", "own use")):
            self.says(f"spmd {arguments}", text, status=2)

    def test_files(self):
        self.says("spmd check absent.c", "cannot read absent.c: No such file", status=2)
        self.says("spmd check .", "is a folder", status=2)
        self.says("spmd check Makefile", "Makefile", status=2)
        self.sh("spmdclang -fno-spmd -c ring.c")
        self.says("spmd check ring.o", "no skeleton", status=2)

    def test_damaged_skeleton(self):
        self.sh("spmdclang -c ring.c")
        sections = self.sh("objdump -h ring.o").stdout.splitlines()
        _, _, size, _, _, offset, _ = next(line for line in sections if "spmd" in line).split()
        contents = bytearray(self.read("ring.o"))
        contents[int(offset, 16) + int(size, 16) // 2] ^= 0xFF
        self.write("ring.o", bytes(contents))
        self.says("spmd check ring.o", "ring.o", status=2)
        self.says("spmdclang ring.o", "not checked")
        self.assertTrue(self.exists("a.out"))

    def test_compile_error(self):
        self.write("broken.c", "int main(void) { return missing; }\n")
        done = self.sh("spmd check broken.c", status=2)
        self.assertTrue(done.stderr.startswith("broken.c:1:25: error: use of undeclared"))
        self.assertEqual(done.stdout, "")

    def test_empty_source(self):
        self.write("empty.c", "")
        self.assertIn("unchecked", verdict(self.silent("spmd check empty.c")))

    def test_help_and_version(self):
        self.assertIn("unsafe-send", self.silent("spmd --help").stdout)
        self.assertIn("OUT.dot", self.silent("spmd net --help").stdout)
        self.assertRegex(self.silent("spmd --version").stdout, r"^spmd \(SPMDClang\) \d+\.\d+")


if __name__ == "__main__":
    unittest.main()
