"""Contracts get from headers and side files to the checker, in every kind of step."""

import unittest

from harness import BIN, CLANG, DriverTest

RULE = "PRE { call!(lamp_connect) }"
DECLARATIONS = "void lamp_connect(void);\nvoid lamp_light(void)"
MAIN = """#include "lamp.h"
int main(void)
{
#ifdef FIXED
    lamp_connect();
#endif
    lamp_light();
    return 0;
}
"""
SIDE = "--spmd-contracts=lamp.contracts"


class LampTest(DriverTest):
    """A program without MPI that lights a lamp too early."""

    def setUp(self) -> None:
        super().setUp()
        self.write("lamp.h", f"{DECLARATIONS};\n")
        self.write("user.c", MAIN)
        self.write("lamp.c", '#include "lamp.h"\n'
                             "void lamp_connect(void) {}\nvoid lamp_light(void) {}\n")
        self.write("lamp.contracts", f"# Lamps\nlamp_light: CONTRACT {{ {RULE} }}\n")

    def annotate(self, contract: str) -> None:
        self.write("lamp.h", f"#include <spmd/contract.h>\n{DECLARATIONS} CONTRACT({contract});\n")


class Header(LampTest):
    def test_every_compiler_takes_it_in_silence(self) -> None:
        self.annotate("TAGS { lamp } POST { no!(call_tag!(dim, $:0)) until!(call!(lamp_connect)) }")
        folder = f"-I'{BIN.parent}/lib/spmdclang/include'"
        strict = "-Wall -Wextra -pedantic -Werror -c lamp.c"
        for compiler in (f"cc {folder}", f"{CLANG} {folder}", "spmdclang -Wno-spmd",
                         "spmdclang -fno-spmd"):
            for language in ("", "-xc++"):
                self.silent(f"{compiler} {language} {strict}")
        self.silent(f"spmdclang -Wno-spmd -std=c89 {strict}")
        self.silent(f"spmdclang -fno-spmd -cc=cc {strict}")
        self.silent(f"cc {self.mpi_flags('compile')} {strict}")

    def test_the_macro_is_empty_unless_checking(self) -> None:
        self.annotate(RULE)
        self.assertIn(RULE, self.sh("spmdclang -E lamp.c").stdout)
        self.assertNotIn(RULE, self.sh("spmdclang -fno-spmd -E lamp.c").stdout)
        self.assertIn("own;", self.silent("spmdclang -E -DCONTRACT(...)=own lamp.c").stdout)

    def test_a_moved_installation_finds_it(self) -> None:
        self.annotate(RULE)
        copy = self.copy_installation()
        self.assertIn(f"{copy}/lib", self.silent(f"{copy}/bin/spmdclang -M lamp.c").stdout)


class BadSideFiles(LampTest):
    def test_each_gets_one_line(self) -> None:
        self.write("binary", b"\x7fELF\0\0")
        self.write("huge", "#" * (2**20 + 1))
        self.silent("spmdclang -c lamp.c user.c")
        for name, cause in (("absent", "No such file"), (".", "folder"), ("binary", "binary"),
                            ("huge", "limit of 1 MiB"), ("/dev/null", "not a regular file"),
                            ("", "takes the name of a file")):
            option = f"--spmd-contracts={name}"
            self.says(f"spmdclang {option} -c user.c", cause, status=1)
            self.says(f"spmdclang {option} user.o lamp.o", cause, status=1)
            self.says(f"spmd check {option} user.c", cause, status=2)
        self.silent("spmdclang -fno-spmd --spmd-contracts=absent -c user.c")


class Malformed(LampTest):
    def test_the_caret_is_inside_and_the_link_does_not_repeat_it(self) -> None:
        self.annotate("PRE { /* first */\n    cal!(lamp_connect) }")
        done = self.warns("spmdclang -c user.c lamp.c", "contract")
        self.assertRegex(done.stderr, r"lamp.h:4:5: .*\n +4 \|     cal!.*\n +\|     \^")
        self.silent("spmdclang user.o lamp.o")
        self.warns("spmdclang user.c lamp.c", "contract")
        self.warns("spmdclang -shared -fPIC lamp.c -o liblamp.so", "contract")
        self.silent("spmdclang user.o -L. -llamp")

    def test_line_ends_and_a_byte_order_mark_change_nothing(self) -> None:
        text = "# Lamps\nlamp_light: CONTRACT {\n  PRE { cal!(lamp_connect) } }\n"
        outputs = set()
        for contents in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r"),
                         text.replace("Lamps", "R\xe8gles").encode("latin-1")):
            self.write("règles du jeu", contents)
            for command in ("spmdclang -c", "spmd check"):
                outputs.add(self.warns(f"{command} '--spmd-contracts=règles du jeu' lamp.c",
                                       "contract", status=int("check" in command)).stderr)
        self.assertEqual(len(outputs), 1, outputs)
        self.assertIn("règles du jeu:3:9: warning", outputs.pop())


class Broken(LampTest):
    def test_a_program_without_mpi(self) -> None:
        self.annotate(RULE)
        self.warns("spmdclang user.c lamp.c", "contract")
        self.warns("spmd check user.c lamp.c", "contract", status=1)
        self.silent("spmdclang -DFIXED user.c lamp.c")
        self.warns("spmdclang -c user.c lamp.c", "contract")
        self.silent("spmdclang user.o lamp.o")

    def test_a_side_file_given_when_compiling(self) -> None:
        self.silent("spmdclang -c user.c")
        self.silent(f"spmdclang {SIDE} -c lamp.c")
        self.warns("spmdclang user.o lamp.o", "contract")
        self.warns("spmd check a.out", "contract", status=1)

    def test_a_side_file_given_when_linking(self) -> None:
        self.silent("spmdclang -c user.c lamp.c")
        self.warns(f"spmdclang {SIDE} --spmd-contracts=./lamp.contracts user.o lamp.o", "contract")
        self.warns("spmd check user.c lamp.c", "contract", status=1, SPMDCLANG_FLAGS=SIDE)
        self.silent(f"spmdclang {SIDE} -DFIXED user.c lamp.c")

    def test_an_edit_gets_past_ccache(self) -> None:
        extra = {"CCACHE_EXTRAFILES": "lamp.contracts"}
        self.write("lamp.contracts", "")
        self.silent(f"ccache spmdclang {SIDE} -c lamp.c", **extra)
        self.silent(f"ccache spmdclang {SIDE} -c user.c", **extra)
        self.write("lamp.contracts", f"lamp_light: CONTRACT {{ {RULE} }}")
        self.warns(f"spmdclang {SIDE} user.o lamp.o", "contract")
        self.warns(f"ccache spmdclang {SIDE} -c user.c", "contract", **extra)


if __name__ == "__main__":
    unittest.main()
