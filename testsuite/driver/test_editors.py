"""What editors/ ships: the configuration in real Neovim, and VS Code's problem matcher."""

import json
import os
import re
import shutil
import unittest

from editing import ODD_NAME, RECEIVE, SEND, program
from harness import HERE, ROOT, DriverTest


class Neovim(DriverTest):
    def test_from_a_fault_to_its_fix(self):
        neovim = shutil.which(os.environ.get("SPMD_NVIM", "nvim"))
        if not neovim:
            self.skipTest("there is no nvim; SPMD_NVIM may name one")
        home = self.folder / "home"
        self.write("home/nvim/plugin/spmd.lua", (ROOT / "editors/neovim/spmd.lua").read_bytes())
        folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        text = program("static char room[999];\n    MPI_Buffer_attach(room, sizeof room);\n"
                       f"    /* é€😀 */ {SEND.replace('Send', 'Bsend')};\n    /* 😀 */ {RECEIVE};")
        for name, mark, line_break in ("plain.c", "", "\n"), ("é 😀 #%41;'.c", "\ufeff", "\r\n"):
            with self.subTest(name):
                self.write(name, mark + text.replace("\n", line_break))
                self.sh([neovim, "--headless", "-n", "-S", HERE / "neovim_user.lua", name],
                        LC_ALL="C.UTF-8", **folders)
                seen = json.loads(self.read("seen.json"))
                self.assertIsNone(seen.get("failure"))
                self.assertEqual(seen["warnings_as_saved"], 0)
                self.assertIn(f"MPI_Bsend at {name}:11", seen["hover"])
                self.assertEqual(seen["warning"], [11, "MPI_Send"])
                self.assertIn("wait for each other in MPI_Send", seen["message"])
                self.assertIn("use MPI_Sendrecv", seen["message"])
                self.assertEqual(seen["definition"], "MPI_Recv")
                saved = self.read(name).decode()
                self.assertIn("/* é€😀 */ MPI_Sendrecv(&out", saved)
                self.assertEqual(saved.count("\n"), saved.count(line_break))
                self.silent(["spmdclang", name])


class VsCode(DriverTest):
    MANIFEST = json.loads((ROOT / "editors/vscode/package.json").read_text())

    def problems(self, command, **settings):
        pattern = self.MANIFEST["contributes"]["problemMatchers"][0]["pattern"]
        matches = map(re.compile(pattern["regexp"]).search,
                      self.sh(command, **settings).stderr.splitlines())
        return [{field: match[group] for field, group in pattern.items() if field != "regexp"}
                for match in matches if match]

    def test_the_matcher_takes_each_warning_and_no_other_line(self):
        self.write(ODD_NAME, program(f"{SEND}; // a.c:1:2: warning: no\n{RECEIVE};"))
        for flag, severity, status in ("-Wall", "warning", 0), ("-Werror=spmd", "error", 1):
            self.assertEqual(self.problems(["spmdclang", flag, ODD_NAME], status=status), [{
                "file": ODD_NAME, "line": "9", "column": "5", "severity": severity,
                "code": "-Wspmd-unsafe-send",
                "message": "with 2 processes, ranks 0 and 1 wait for each other in MPI_Send "
                           "unless the library buffers the message"}])

    def test_the_matcher_takes_clangs_own_too(self):
        self.write("a.c", "void f(void) { int unused; }\n")
        self.write("b.c", "#include <nothing.h>\n")
        found = self.problems("spmdclang -Wall -c a.c b.c", status=1)
        self.assertEqual([(one["file"], one["severity"], one["code"]) for one in found],
                         [("a.c", "warning", "-Wunused-variable"), ("b.c", "error", None)])

    def test_it_has_the_projects_version(self):
        self.assertIn(f" {self.MANIFEST['version']}", self.sh("spmd --version").stdout)


if __name__ == "__main__":
    unittest.main()
