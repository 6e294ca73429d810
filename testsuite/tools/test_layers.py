"""Includes point only down, and what lies above the registry knows no function by name."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = [["driver"], ["grade", "lsp"], ["report"], ["checks"], ["petri"], ["machine"],
          ["analysis"], ["contracts"], ["skeleton"], ["finding"], ["trace"], ["support"]]
BESIDE = {"frontend": {"skeleton", "support"},
          "runtime": {"contracts", "include", "trace", "support"}}


def sources(folder):
    return [path for ending in ("c", "h", "cpp", "hpp")
            for path in (ROOT / folder).rglob(f"*.{ending}")]


def allowed_folders():
    allowed = {folder: {folder} | below for folder, below in BESIDE.items()}
    for depth, layer in enumerate(LAYERS):
        for folder in layer:
            allowed[folder] = {folder}.union(*LAYERS[depth + 1:])
    return allowed


class Layers(unittest.TestCase):
    def test_includes_point_down(self):
        seen = 0
        for folder, allowed in allowed_folders().items():
            for path in sources(folder):
                for target in re.findall(r'^#include "(\w+|\.\.)/', path.read_text(), re.MULTILINE):
                    self.assertIn(target, allowed, path)
                    seen += 1
        self.assertGreater(seen, 100)

    def test_only_the_front_end_sees_llvm(self):
        for folder in allowed_folders().keys() - {"frontend"}:
            for path in sources(folder):
                self.assertNotRegex(path.read_text(), r"#include .(llvm|clang)", path)

    def test_the_explorer_knows_no_name(self):
        for path in sources("petri") + sources("machine") + sources("analysis"):
            code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
            self.assertEqual(re.findall(r"\b(?:P?MPI|shmem)_\w+", code), [], path)


if __name__ == "__main__":
    unittest.main()
