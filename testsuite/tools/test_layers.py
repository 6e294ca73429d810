"""Includes point only down, and what lies above the registry knows no function by name."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = [["driver"], ["grade", "lsp"], ["report"], ["checks"], ["petri"], ["machine"],
          ["analysis"], ["contracts"], ["skeleton"], ["finding"], ["trace"], ["support"]]
BESIDE = {"frontend": {"skeleton", "support"},
          "runtime": {"contracts", "include", "trace", "support"},
          "models": set(), "include": set()}
NOT_THE_PRODUCT = ("testsuite", "mpi-bugbench", "examples", "build")


def sources(folder):
    return [path for ending in ("c", "h", "cpp", "hpp")
            for path in (ROOT / folder).rglob(f"*.{ending}")]


def allowed_folders():
    allowed = {folder: {folder} | below for folder, below in BESIDE.items()}
    for depth, layer in enumerate(LAYERS):
        for folder in layer:
            allowed[folder] = {folder}.union(*LAYERS[depth + 1:])
    return allowed


def included_folders(path, text):
    for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', text, re.MULTILINE):
        for target in path.parent / name, ROOT / name:
            if os.path.isfile(target):
                yield target.resolve().relative_to(ROOT).parts[0]


def code_of(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


class Layers(unittest.TestCase):
    def test_includes_point_down(self):
        seen = 0
        for folder, allowed in allowed_folders().items():
            for path in sources(folder):
                for target in included_folders(path, path.read_text()):
                    self.assertIn(target, allowed, path)
                    seen += 1
        self.assertGreater(seen, 100)

    def test_each_spelling_of_an_include_counts(self):
        for line in ('#include <driver/words.h>', '#  include "./driver/words.h"',
                     '#include "../driver/words.h"', '#include "support/../driver/words.h"'):
            self.assertEqual(list(included_folders(ROOT / "petri/a.c", line)), ["driver"])

    def test_each_folder_has_its_place(self):
        for path in ROOT.iterdir():
            if path.is_dir() and not path.name.startswith(NOT_THE_PRODUCT) and sources(path.name):
                self.assertIn(path.name, allowed_folders())

    def test_only_the_front_end_sees_llvm(self):
        for folder in allowed_folders().keys() - {"frontend"}:
            for path in sources(folder):
                self.assertNotRegex(path.read_text(), r"#include .(llvm|clang)", path)

    def test_the_explorer_knows_no_name(self):
        for path in sources("petri") + sources("machine") + sources("analysis"):
            names = re.findall(r"\b(?:P?MPIX?_|shmem_|SHMEM_|mpi://)\w+", code_of(path))
            self.assertEqual(names, [], path)

    def test_no_check_compares_a_name(self):
        for path in sources("checks") + sources("report"):
            self.assertNotRegex(code_of(path), r'(cmp0?|equal|prefix)\([^()]*"(P?MPIX?|shmem)_')


if __name__ == "__main__":
    unittest.main()
