"""spmd explain, and the examples that it prints."""

import re
import shlex
import unittest

from harness import ROOT, DriverTest, groups

DIAGNOSTIC = re.compile(r"^ *(\S+:\d+:\d+: (?:warning|note): .*)$", re.MULTILINE)
TOKEN = re.compile(r"\w+|\S")


def sections(page):
    parts = re.split(r"\n(.+)\n-{3,}\n", page)
    return dict(zip(parts[1::2], parts[2::2]))


def statements(code):
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", code, flags=re.DOTALL)
    code = re.sub(r"(?m)^(\s*#.*)", r"\1;", code)
    return [words for piece in re.split(r"[;{}]", code) if (words := TOKEN.findall(piece))]


def example(section):
    return statements("\n".join(line for line in section.splitlines()
                                if line.startswith("    ") and not DIAGNOSTIC.match(line)))


def variant(source, is_fixed):
    def choose(match):
        return match[2] if (match[1] == "ifdef") == is_fixed else match[3] or ""
    return statements(re.sub(r"#(ifn?def) FIXED\n(.*?)(?:#else\n(.*?))?#endif", choose, source,
                             flags=re.DOTALL))


def missing(excerpt, program):
    """The first statement that is not in the program, in that order."""
    rest = iter(program)
    return next((" ".join(statement) for statement in excerpt if statement not in rest), None)


class Explain(DriverTest):
    def listed_groups(self):
        return re.findall(r"^  ([a-z-]+) +\S", self.silent("spmd explain").stdout, re.MULTILINE)

    def test_lists_every_group(self):
        pages = {page.stem for page in (ROOT / "docs" / "warnings").glob("*.md")} - {"README"}
        self.assertEqual(set(self.listed_groups()), pages)
        self.assertEqual(self.listed_groups(),
                         self.sh("spmd --help").stdout.partition("Warning groups:")[2].split())

    def check_examples(self, group, parts):
        path = ROOT / re.search(r"The whole program is\s+(\S+)\.", parts["Right"])[1]
        source = path.read_text()
        wrong, right = example(parts["Wrong"]), example(parts["Right"])
        self.assertIsNone(missing(wrong, variant(source, False)))
        self.assertIsNone(missing(right, variant(source, True)))
        self.assertTrue(missing(wrong, variant(source, True))
                        or missing(right, variant(source, False)), "they do not show the fix")

        self.write(path.name, source)
        options = re.search(r"options: (.*)|$", source)[1] or ""
        check = ["spmd", "check", path.name, "--", *shlex.split(options)]
        done = self.sh(check, status=1)
        self.assertEqual(set(groups(done)), {group})
        self.assertEqual(DIAGNOSTIC.findall(parts["Wrong"]), DIAGNOSTIC.findall(done.stderr))
        self.silent([*check, "-DFIXED"])

    def test_pages_are_complete_and_their_examples_run(self):
        self.maxDiff = None
        for group in self.listed_groups():
            with self.subTest(group):
                page = self.silent(f"spmd explain {group}").stdout
                self.assertRegex(page, rf"^-Wspmd-{group}\n\n[A-Z]")
                self.assertNotRegex(page, r"`|\]\(.*\.md")
                parts = sections(page)
                if group not in ("contract", "possible"):
                    self.assertRegex(parts["The rule"], r"\(MPI\s+4\.0,\s+\d")
                self.check_examples(group, parts)

    def test_spellings(self):
        page = self.silent("spmd explain unsafe-send").stdout
        for word in ("-Wspmd-unsafe-send", "[-Werror,-Wspmd-unsafe-send]", "-Wno-spmd-unsafe-send",
                     "spmd-unsafe-send", "Unsafe_Send"):
            self.assertEqual(self.silent(["spmd", "explain", word]).stdout, page)

    def test_refusals(self):
        for word, text in (("dedlock", "did you mean 'deadlock'?"), ("-Wspmd-leek", "'leak'?"),
                           ("overflow", "'buffer-overflow'?"), ("''", "lists them"),
                           ("x" * 1000, "lists them"), ("init leak", "one group at a time")):
            self.says(f"spmd explain {word}", text, status=2)


if __name__ == "__main__":
    unittest.main()
