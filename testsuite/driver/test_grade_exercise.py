"""The exercise file as people save it, and the errors of spmd grade's own input."""

import re
import shutil
import unittest

from classes import EXERCISES, HANGS, RIGHT, GradeTest
from harness import ROOT

SAMPLE = (ROOT / "testsuite/formats/exercise-1.yaml").read_text(encoding="utf-8")
GRADE = "spmd grade --exercise exercise.yaml class"


class Sample(GradeTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXERCISES / "tree-broadcast", self.folder, dirs_exist_ok=True)
        self.hand_in({"linear.c": self.read("solutions/wrong-linear.c")})

    def test_version_1_in_many_spellings(self):
        spellings = {
            "as stored": SAMPLE,
            "Notepad": "\ufeff" + SAMPLE.replace("\n", " \r\n").rstrip(),
            "UTF-16": SAMPLE.encode("utf-16"),
            "web page": SAMPLE.replace(" ", "\u00a0"),
            "word processor": SAMPLE.replace("P - 1", "1 × P – 1").replace("2-4", "2–4")
                                    .replace("-DCOUNT_MATTERS=1", "–DCOUNT_MATTERS=“1”"),
            "capitals": re.sub(r"(?m)^ *[a-z-]+:", lambda key: key[0].title().replace("-", "_"),
                               SAMPLE).replace("true", "Yes"),
            "formal": "---\n" + SAMPLE.replace("2-4, 8", "[2, 3, 4, 8]").replace("12.5", "'12.50'")
                                      .replace("\n  ", "\n    ") + "...\n",
        }
        for name, text in spellings.items():
            with self.subTest(name):
                self.write("exercise.yaml", text)
                self.assertEqual(self.silent(GRADE).stdout.splitlines()[1],
                                 'linear.c,9.25,verified,12.5,,rounds pattern,'
                                 '"verified for P = 2,3,4,8"')

    def test_the_guides_example(self):
        guide = (ROOT / "docs/grading.md").read_text(encoding="utf-8")
        self.write("exercise.yaml", re.search(r"```yaml\n(.*?)```", guide, re.DOTALL)[1])
        self.assertIn("\nlinear.c,12,verified,20,,rounds,", self.silent(GRADE).stdout)


class Errors(GradeTest):
    def setUp(self):
        super().setUp()
        self.hand_in({"a.c": RIGHT})

    def test_each_names_its_line_and_cause(self):
        for text, message in {
            "pionts: 3": "2: unknown key 'pionts'; did you mean 'points'?",
            "points: 3\npoints: 4": "3: 'points' is given in line 2 already",
            "points: 2,5": "2: expected points such as 10 or 2.5, not '2,5'",
            "points: 0": "2: an exercise needs more than 0 points",
            "processes: two": "2: this key",
            "rounds: P": "2: 'rounds' belongs under 'communication:', indented",
            "deductions:\n  deadlok: 3": "3: unknown key 'deadlok'; did you mean 'deadlock'?",
            "deductions:\n  leak: -3": "3: expected points such as 10 or 2.5, or a share",
            "calls:\n\tforbidden: x": "3: found character that cannot start any token; indent with",
            "calls:\n  forbidden: MPI_BCast": "3: MPI has no function 'MPI_BCast'; did you mean "
                                              "'MPI_Bcast'?",
            "calls:\n  required: MPI_Send MPI_Recv": "put commas between names",
            "communication:\n  rounds: log2(P": "3: in 'log2(P', expected ')' at the end",
            "communication:\n  every-rank: maybe": "3: expected 'no' or 'yes', not 'maybe'",
            "files:\n  public: gone.h": "3: there is no 'gone.h' beside the exercise file",
            "flags: -Wno-spmd-deadlok": "exercise.yaml:2: ",
            "```": "remove the lines of backquotes",
            "#" * 70000: "it is larger than 65536 bytes",
        }.items():
            with self.subTest(text[:40]):
                self.says(self.command(text), message, status=2)

    def test_version_and_encoding(self):
        for text, message in {b"": "needs the line 'version: 1'",
                              b"version: 2\nnew: 1\n": "of version 1, not '2'",
                              b"version: 1\ntitle: \xdcbung\n": "as plain UTF-8"}.items():
            self.write("exercise.yaml", text)
            self.says(GRADE, message, status=2)

    def test_the_teachers_mistake_fails_no_student(self):
        self.write("hangs.c", HANGS)
        self.write("typo.c", "int x = ;\n")
        for text, message in {"flags: -fno-such-flag": "Clang compiles nothing",
                              "files: {private: typo.c}": "file typo.c does not compile",
                              "communication: {reference: hangs.c}": "it has findings"}.items():
            done = self.sh(self.command(text), status=2)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_command_line(self):
        (self.folder / "nobody").mkdir()
        for words, message in {"": "takes one folder", "gone": "cannot read gone",
                               "nobody": "there are no submissions",
                               "--format=xls class": "--format takes csv,",
                               "-j0 class": "-j takes a number",
                               "--exercise gone.yaml class": "gone.yaml",
                               "class -o gone/grades.csv": "cannot write gone/grades.csv"}.items():
            self.says(f"spmd grade {words}", message, status=2)


if __name__ == "__main__":
    unittest.main()
