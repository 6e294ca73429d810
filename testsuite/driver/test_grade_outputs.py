"""The formats that spmd grade writes, and that the grades depend on the input alone."""

import json
import re
import shutil
import unittest
from xml.etree import ElementTree

from browser import Browser
from classes import HANGS, RECEIVE, RIGHT, SEND, GradeTest, program

MARKUP = "<img src=x onerror=alert(1)> & ]]>"
CLASS = {"right.c": RIGHT, "hangs.c": HANGS.replace("IGNORE);", "IGNORE); // </script>\x01"),
         "hangs too.c": HANGS, "unsafe.c": program(SEND + RECEIVE),
         f"{MARKUP}.c": f"#error {MARKUP}\n", "essay.txt": "sorry"}
EXERCISE = f"title: '{MARKUP}'\npoints: 10\nprocesses: 2"


class Formats(GradeTest):
    def output(self, *options):
        self.hand_in(CLASS)
        return self.sh(self.command(EXERCISE, *options)).stdout

    def test_csv_cells_stay_text(self):
        names = {"=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@x": "'@x", " =x": "' =x",
                 'a,"b"': 'a,"b"', "a;=1": "a;'=1", "a\n=1": "a\n'=1", "plain": "plain",
                 "007": "'007", "1e5": "'1e5", "3-4": "'3-4", "12 b": "12 b", "12": "12"}
        rows = self.grade({f"{name}/notes.txt": "" for name in names})
        self.assertEqual(set(rows), set(names.values()))
        self.assertEqual(list(rows["plain"])[:3], ["submission", "score", "verdict"])

    def test_gradescope(self):
        tests = {test["name"]: (test["score"], test["max_score"], test["status"])
                 for test in json.loads(self.output("--format=gradescope"))["tests"]}
        self.assertEqual(tests["right.c"], (10, 10, "passed"))
        self.assertEqual(tests["hangs.c"], (5, 10, "failed"))
        self.write("submission/ring.c", HANGS)
        self.silent("spmd grade --single --format=gradescope submission -o results.json")
        results = json.loads(self.read("results.json"))
        self.assertEqual((results["score"], results["test_output_format"]), (50, "text"))
        self.assertIn("ring.c:10:5: warning: with 2 processes", results["tests"][0]["output"])

    def test_junit(self):
        suite = ElementTree.fromstring(self.output("--format=junit")).find("testsuite")
        self.assertEqual(suite.attrib,
                         {"name": MARKUP, "tests": "6", "failures": "4", "errors": "1"})
        cases = {case.get("name"): case for case in suite}
        self.assertEqual(cases["hangs.c"].find("failure").get("message"), "deadlock")
        self.assertIn(f"#error {MARKUP}", cases[f"{MARKUP}.c"].find("failure").text)
        self.assertEqual(cases["essay.txt"].find("error").get("type"), "review")
        self.assertEqual(cases["right.c"].find("properties/*[@name='score']").get("value"), "10")

    def test_pages(self):
        self.output("--format=html", "-o", "pages")
        self.assertEqual(len(list((self.folder / "pages/students").iterdir())), len(CLASS))
        self.assertNotIn(b"unsafe.c", self.read("pages/students/hangs.c.html"))
        browser = Browser()
        self.addCleanup(browser.close)
        browser.open(self.folder / "pages/index.html")
        self.assertEqual(browser.problems(), [])
        self.assertEqual(browser.texts("table:first-of-type td:nth-child(-n+2)"),
                         ["deadlock", "2", "unsafe-send", "1", "compile-error", "1"])
        links = dict(browser.evaluate("[...document.querySelectorAll('.grades a')]"
                                      ".map(a => [a.textContent, a.getAttribute('href')])"))
        self.assertEqual(set(links), set(CLASS))
        for name, words in {f"{MARKUP}.c": f"#error {MARKUP}", "hangs.c": "</script>"}.items():
            browser.open(self.folder / "pages" / links[name])
            self.assertEqual((browser.problems(), browser.texts("img")), ([], []))
            self.assertIn(words, browser.evaluate("document.body.innerText"))
        self.assertEqual(browser.texts(".score"), ["5 of 10"])
        self.assertIn("MPI_Recv", " ".join(browser.texts("svg text")))
        browser.open(self.folder / "pages" / links["right.c"])
        self.assertIn("MPI_Sendrecv", " ".join(browser.texts("svg text")))

    def test_a_page_shows_the_run_that_fails_a_requirement(self):
        self.hand_in({"right.c": RIGHT})
        exercise = "processes: 2-7\ncommunication: {messages: 5}"
        page = self.sh(self.command(exercise, "--format=html"))
        self.assertEqual(re.findall(r"a run with \d+", page.stdout), ["a run with 6"] * 2)

    def test_the_same_whatever_the_jobs_locale_folder_and_environment(self):
        options = ["--format=html", "-j1"]
        first = self.output(*options)
        moved = self.folder / "é lse where"
        shutil.copytree(self.folder / "class", moved / "class")
        shutil.copy(self.folder / "exercise.yaml", moved)
        self.write("headers/mpi.h", "#error\n")
        again = self.sh(["spmd", "grade", "--format=html", "-j5", "--exercise",
                         moved / "exercise.yaml", moved / "class"], LC_ALL="de_DE.UTF-8",
                        TZ="Asia/Tokyo", TMPDIR=str(moved), CPATH=str(self.folder / "headers"),
                        SPMDCLANG_FLAGS="-Wno-spmd")
        self.assertEqual(again.stdout, first)


if __name__ == "__main__":
    unittest.main()
