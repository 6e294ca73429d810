"""The options of the checker, and how findings look."""

import os
import pty
import subprocess
import unittest

from harness import DriverTest

BCAST = "    MPI_Bcast(&share, 1, MPI_INT, 0, MPI_COMM_WORLD);"


class Warnings(DriverTest):
    def test_turned_off(self):
        for flags in ("-w", "-Wno-spmd", "-Wno-spmd-deadlock", "-fno-spmd", "-Werror=spmd -w",
                      "-Wspmd-deadlock -Wno-spmd"):
            self.silent(f"spmdclang -Werror {flags} deadlock.c")

    def test_later_options_win(self):
        for flags in ("-Wno-spmd -Wspmd-deadlock", "-Wno-spmd -Wspmd", "-fno-spmd -fspmd",
                      "-Wno-spmd-leak", "-Werror=spmd -Wno-error=spmd-deadlock",
                      "-Werror=spmd-deadlock -Wno-error=spmd", "-Werror=spmd-leak"):
            self.warns(f"spmdclang {flags} deadlock.c", "deadlock")

    def test_plain_werror_does_not_fail(self):
        self.warns("spmdclang -Werror deadlock.c", "deadlock")

    def test_old_c_is_a_warning_as_with_gcc(self):
        self.write("old.c", "int main(void) { return abs(0); }\n")
        self.assertIn("warning: call to undeclared", self.sh("spmdclang old.c").stderr)
        self.sh("spmdclang -Werror old.c", status=1)
        self.sh("spmd check old.c")

    def test_errors_leave_no_output(self):
        for flags in ("-Werror=spmd", "-Wno-spmd -Werror=spmd-deadlock"):
            done = self.warns(f"spmdclang {flags} deadlock.c", "deadlock", status=1)
            self.assertRegex(done.stderr, r"error: .* \[-Werror,-Wspmd-deadlock\]")
            self.assertFalse(self.exists("a.out"))
        for flags, output in (("-c", "mistyped.o"), ("-S", "mistyped.s"), ("-c -oother", "other")):
            self.warns(f"spmdclang -Werror=spmd {flags} mistyped.c", "buffer-type", status=1)
            self.assertFalse(self.exists(output))

    def test_environment_comes_before_the_command_line(self):
        self.silent("spmdclang deadlock.c", SPMDCLANG_FLAGS="-Wno-spmd")
        self.warns("spmdclang -Wspmd deadlock.c", "deadlock", SPMDCLANG_FLAGS="-Wno-spmd")

    def test_value_of_another_option_is_left_alone(self):
        self.warns("spmdclang deadlock.c -o -fno-spmd", "deadlock")
        self.assertTrue(self.exists("-fno-spmd"))

    def test_unknown_group_only_warns(self):
        self.says("spmdclang -Wspmd-dedlock ring-fixed.c", "unknown warning option '-Wspmd-dedl")


class Checker(DriverTest):
    def test_process_counts(self):
        done = self.sh("spmdclang --spmd-np=6-8,2,7 --spmd-verdict ring-fixed.c")
        self.assertTrue(done.stderr.endswith("verdict: verified for P = 2,6,7,8\n"), done.stderr)

    def test_arguments(self):
        self.edit("deadlock.c", "    MPI_Recv", "if (argc == 2 && argv[1][1] == ' ') MPI_Recv")
        self.edit("deadlock.c", "    MPI_Send", "    // MPI_Send")
        self.warns(["spmdclang", "--spmd-args='a b'", "deadlock.c"], "deadlock")
        self.silent(["spmdclang", "--spmd-args=a b", "deadlock.c"])
        self.silent(["spmdclang", "--spmd-args=", "deadlock.c"])

    def test_steps(self):
        done = self.sh("spmdclang --spmd-steps=1 --spmd-verdict ring-fixed.c")
        self.assertRegex(done.stderr, r"verdict: (bounded|unchecked)")

    def test_wrong_options(self):
        for option, text in (("--spmd-np=0", "from 1 to"), ("--spmd-np=5-2", "not '5-2'"),
                             ("--spmd-np=2,,3", "not '2,,3'"), ("--spmd-np=", "not ''"),
                             ("--spmd-np=99999999999", "from 1 to"), ("--spmd-np", "needs a value"),
                             ("--spmd-steps=-1", "positive"), ("--spmd-args='", "not closed"),
                             ("--spmd-npp=2", "unknown option"), ("--spmd-html", "needs a value"),
                             ("--spmd-sarif=", "name of a file"), ("--spmd-sarif=-", "name of a"),
                             ("--spmd-source-root=absent", "takes a folder")):
            self.says(["spmdclang", option, "deadlock.c"], text, status=1)
            self.says(["spmd", "check", option, "deadlock.c"], text, status=2)
        self.says("spmdclang deadlock.c", "in SPMDCLANG_FLAGS: '-O2'", status=1,
                  SPMDCLANG_FLAGS="-O2")
        self.assertFalse(self.exists("a.out"))


class Ignoring(DriverTest):
    def with_lines(self, lines):
        self.write("edited.c", self.read("mistyped.c").decode().replace(BCAST, lines))
        return "spmdclang -c edited.c"

    def test_comments_that_silence(self):
        for lines in (f"{BCAST} // spmd-ignore: buffer-type",
                      f"    // spmd-ignore: buffer-type\n{BCAST}",
                      f"    /* spmd-ignore: leak, buffer-type */\r\n{BCAST}",
                      f"{BCAST} /*spmd-ignore:buffer-type because the bits are wanted*/"):
            self.silent(self.with_lines(lines))

    def test_comments_that_do_not(self):
        for lines in (f"{BCAST} // spmd-ignore: leak",
                      f"{BCAST} // spmd-ignore: leak but not buffer-type",
                      f"    // spmd-ignore: buffer-type\n\n{BCAST}",
                      f"{BCAST}\n    // spmd-ignore: buffer-type",
                      f'{BCAST} (void)"// spmd-ignore: buffer-type";'):
            self.warns(self.with_lines(lines), "buffer-type")

    def test_ignored_finding_is_no_error(self):
        self.edit("deadlock.c", "STATUS_IGNORE);", "STATUS_IGNORE); // spmd-ignore: deadlock")
        self.silent("spmdclang -Werror=spmd deadlock.c")
        self.silent("spmd check deadlock.c")


class Appearance(DriverTest):
    def test_source_line_and_caret(self):
        lines = self.sh("spmdclang deadlock.c").stderr.splitlines()
        source = self.read("deadlock.c").decode().splitlines()[12]
        self.assertEqual(lines[1], f"   13 | {source}")
        self.assertEqual(lines[2], f"      |     ^{'~' * (len(source) - 6)}")

    def test_no_caret(self):
        done = self.warns("spmdclang -fno-caret-diagnostics deadlock.c", "deadlock")
        self.assertNotIn(" | ", done.stderr)

    def test_colour_options(self):
        for flags, is_coloured in (("", False), ("-fcolor-diagnostics", True),
                                   ("-fdiagnostics-color=always", True),
                                   ("-fdiagnostics-color -fno-color-diagnostics", False)):
            done = self.sh(f"spmdclang {flags} -c mistyped.c")
            self.assertEqual("\033[0;1;35mwarning: " in done.stderr, is_coloured, flags)

    def on_terminal(self, **variables):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run(["spmdclang", "-c", "mistyped.c"], cwd=self.folder, stderr=theirs,
                       env={**self.environment, **variables}, check=True)
        os.write(theirs, b"\n")
        return os.read(ours, 4096)

    def test_colour_on_a_terminal(self):
        self.assertTrue(self.on_terminal(TERM="xterm").startswith(b"\033[1mmistyped.c"))
        self.assertTrue(self.on_terminal(TERM="dumb").startswith(b"mistyped.c"))
        self.assertTrue(self.on_terminal(TERM="xterm", NO_COLOR="1").startswith(b"mistyped.c"))

    def test_link_in_another_folder_names_the_source_from_there(self):
        (self.folder / "elsewhere").mkdir()
        self.silent("spmdclang -w -c deadlock.c")
        done = self.warns("env -C elsewhere spmdclang ../deadlock.o", "deadlock")
        self.assertTrue(done.stderr.startswith(f"{self.folder}/deadlock.c:13:5: "), done.stderr)
        self.assertIn("   13 | ", done.stderr)

    def test_source_that_is_gone(self):
        self.silent("spmdclang -w -c deadlock.c")
        (self.folder / "deadlock.c").unlink()
        self.assertNotIn(" | ", self.warns("spmdclang deadlock.o", "deadlock").stderr)


if __name__ == "__main__":
    unittest.main()
