"""--spmd-sarif: what one log holds."""

import json
import os
import shutil
import unittest
from urllib.parse import unquote_to_bytes

from finding_files import (MISTYPED_CALL, FindingFilesTest, fingerprint, mistyped_function, region,
                           uri)

CHECK = "spmd check --spmd-np=2 --spmd-sarif=out.sarif"
SCHEMA = os.environ.get("SPMD_SARIF_SCHEMA")

LONG_RUN = """#include <mpi.h>
int main(int argc, char **argv)
{
    int value;
    MPI_Init(&argc, &argv);
    for (int round = 0; round < 200; round++)
        MPI_Barrier(MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
"""

ODD_NAME = b'a "b" <c> ]]> 100% #1?\\ \xc3\xa9 \xff\x1b.c'
ODD_ARGUMENT = r'(float *)&share + 0 * sizeof "</script>]]>\"\\{0}[a](b)"'


def steps(thread):
    return [(step["location"]["message"]["text"], region(step["location"])["startLine"])
            for step in thread["locations"]]


class Structure(FindingFilesTest):
    def test_finding(self):
        done = self.warns(f"{CHECK} ring.c", "unsafe-send", status=1)
        log = json.loads(self.read("out.sarif"))
        self.assertEqual(log["version"], "2.1.0")
        self.assertRegex(log["$schema"], r"^https://.*sarif-schema-2\.1\.0\.json$")
        [result] = self.results()
        self.assertEqual((result["ruleId"], result["level"]), ("unsafe-send", "warning"))
        self.assertIn(f"warning: {result['message']['text']} [", done.stderr)
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "ring.c", "uriBaseId": "SRCROOT"},
            "region": {"startLine": 14, "startColumn": 5, "endLine": 14, "endColumn": 58}})
        self.assertEqual(self.log()["originalUriBaseIds"]["SRCROOT"]["uri"],
                         self.folder.as_uri() + "/")
        notes = [line.partition(" note: ")[2] for line in done.stderr.splitlines()
                 if " note: " in line]
        self.assertEqual([note["message"]["text"] for note in result["relatedLocations"]], notes)

        rules = self.log()["tool"]["driver"]["rules"]
        self.assertEqual(rules[result["ruleIndex"]]["id"], "unsafe-send")
        self.assertIn(rules[result["ruleIndex"]]["help"]["text"],
                      self.sh("spmd explain unsafe-send").stdout)
        for rule in rules:
            self.assertTrue(0 < len(rule["shortDescription"]["text"]) <= 1024)
            self.assertTrue(0 < len(rule["fullDescription"]["text"]) <= 1024)
            self.assertIn("#### Wrong", rule["help"]["markdown"])

    def test_witness_is_a_thread_flow_per_rank(self):
        self.sh(f"{CHECK} ring.c", status=1)
        [flow] = self.results()[0]["codeFlows"]
        self.assertEqual([thread["id"] for thread in flow["threadFlows"]], ["rank 0", "rank 1"])
        self.assertEqual(steps(flow["threadFlows"][1]), [
            ("rank 1 calls MPI_Init", 9),
            ("rank 1 calls MPI_Send to send to rank 0 (1 MPI_INT, tag 0)", 14),
            ("rank 1 is stuck: this MPI_Send waits for rank 0", 14)])
        for thread in flow["threadFlows"]:
            order = [step["executionOrder"] for step in thread["locations"]]
            self.assertEqual(order, sorted(set(order)))

    def test_long_witness_keeps_its_end(self):
        self.write("long.c", LONG_RUN)
        for count, threads in ((2, 2), (40, 32)):
            self.warns(f"{CHECK} --spmd-np={count} long.c", "deadlock", status=1)
            [flow] = self.results()[0]["codeFlows"]
            self.assertIn("at most the last", flow["message"]["text"])
            self.assertEqual(len(flow["threadFlows"]), threads)
            self.assertEqual(sum(len(steps(thread)) for thread in flow["threadFlows"]), 320)
            self.assertEqual({steps(thread)[-1][1] for thread in flow["threadFlows"]}, {8})

    def test_holds_what_is_printed(self):
        self.sh(f"{CHECK} -Werror=spmd mistyped.c", status=1)
        self.assertEqual([result["level"] for result in self.results()], ["error"])
        self.assertNotIn("codeFlows", self.results()[0])
        self.silent(f"{CHECK} -Wno-spmd-buffer-type mistyped.c")
        self.assertEqual(self.results(), [])

    def test_columns_count_utf16_units(self):
        self.write("wide.c", "\ufeff" 'int MPI_Send_count; /* \U0001F600\u00e9 */ void f(void);\n'
                   "#include <mpi.h>\n"
                   + mistyped_function("f", f"/* \U0001F600\u00e9 */\t{MISTYPED_CALL}"))
        self.sh(f"{CHECK} wide.c", status=1)
        self.assertEqual(self.log()["columnKind"], "utf16CodeUnits")
        self.assertEqual(region(self.results()[0]["locations"][0]),
                         {"startLine": 6, "startColumn": 15, "endLine": 6, "endColumn": 63})

    def test_text_stays_text(self):
        name = os.fsdecode(ODD_NAME)
        self.write_unit(name, mistyped_function("f", MISTYPED_CALL.replace("&share", ODD_ARGUMENT))
                        + "int main(void) { MPI_Init(0, 0); f(); MPI_Finalize(); }\n")
        done = self.sh([*CHECK.split(), "--spmd-html=out.html", name], status=1)
        [result] = self.results()
        self.assertRegex(uri(result["locations"][0]), r"^[A-Za-z0-9%._~-]+$")
        self.assertEqual(unquote_to_bytes(uri(result["locations"][0])), ODD_NAME)
        self.assertIn(ODD_ARGUMENT, done.stderr.splitlines()[0])
        self.assertIn(r'"</script>\]\]>\\"\\\\{{0}}\[a\](b)"', result["message"]["text"])
        self.assertIn(json.dumps(ODD_ARGUMENT)[1:-1], json.dumps(self.page_entries()))
        self.assertEqual(self.read("out.html").count(b"</script>"), 2)
        self.silent([*CHECK.split()[:3], "--spmd-baseline=out.sarif", name])

    def test_brackets_that_make_no_link_are_left(self):
        self.write_unit("a.c", mistyped_function("f", MISTYPED_CALL.replace("&share",
                                                                            "&(&share)[0]")),
                        "int main(void) { MPI_Init(0, 0); f(); MPI_Finalize(); }\n")
        self.sh(f"{CHECK} a.c", status=1)
        self.assertIn("&(&share)[0]", self.results()[0]["message"]["text"])

    @unittest.skipUnless(SCHEMA, "SPMD_SARIF_SCHEMA does not name sarif-schema-2.1.0.json")
    def test_schema(self):
        self.write("long.c", LONG_RUN)
        self.write_unit(os.fsdecode(ODD_NAME), mistyped_function("f"))
        self.sh("spmd check --spmd-sarif=1.sarif --write-baseline=2.sarif ring.c long.c deadlock.c")
        self.sh("spmd check --spmd-sarif=3.sarif ring-fixed.c")
        self.sh(["spmdclang", "--spmd-sarif=4.sarif", "-c", os.fsdecode(ODD_NAME), "mistyped.c"])
        self.sh("spmdclang --spmd-sarif=4.sarif main.c exchange.c")
        logs = [f"--instance={number}.sarif" for number in range(1, 5)]
        self.sh(["/usr/bin/jsonschema", *logs, SCHEMA])


class Paths(FindingFilesTest):
    def uri_from(self, folder, source, *options):
        (self.folder / folder).mkdir(parents=True, exist_ok=True)
        self.sh(["env", "-C", folder, *CHECK.split(), source, *options], status=1)
        return self.listed(f"{folder}/out.sarif")[0][1]

    def setUp(self):
        super().setUp()
        self.write_unit("tree/src/a.c", mistyped_function("f"))

    def test_from_the_work_tree_wherever_the_build_runs(self):
        (self.folder / "tree/.git").mkdir()
        self.write("tree/src/.git", "gitdir: ../.git/modules/src\n")
        (self.folder / "link").symlink_to("tree")
        (self.folder / "alias.c").symlink_to("tree/src/a.c")
        for folder, source in (("tree/src", "a.c"), ("tree/build", "../src/a.c"),
                               ("outside", "../link/src/a.c"), (".", "alias.c")):
            self.assertEqual(self.uri_from(folder, source), "src/a.c")

    def test_without_git(self):
        self.assertEqual(self.uri_from("tree/build", "../src/a.c"), "src/a.c")
        self.assertEqual(self.uri_from("tree", "src/a.c", "--spmd-source-root=.."), "tree/src/a.c")
        self.assertEqual(self.uri_from(".", "tree/src/a.c", "--spmd-source-root=tree/build"),
                         (self.folder / "tree/src/a.c").as_uri())

    def test_program_whose_sources_are_gone(self):
        self.sh("spmdclang ring.c -o ring")
        (self.folder / "ring.c").unlink()
        self.sh(f"{CHECK} ring", status=1)
        self.assertEqual(self.listed(), [("unsafe-send", "ring.c", 14)])


class Fingerprints(FindingFilesTest):
    def fingerprints(self, source):
        self.write("a.c", source)
        self.sh(f"{CHECK} a.c", status=1)
        return [fingerprint(result) for result in self.results()]

    def test_outlast_edits_and_tell_twins_apart(self):
        source = "#include <mpi.h>\n" + mistyped_function("f") + mistyped_function("g")
        first = self.fingerprints(source)
        self.assertEqual(len(set(first)), 2)
        for edited in (f"/* {MISTYPED_CALL} */\n\nint added;\n{source}",
                       "\ufeff" + source.replace("    ", "\t").replace("\n", "\r\n"),
                       source.replace("1, ", "1, // how many\n").replace("1;\n", "1; share++; ")):
            self.assertEqual(self.fingerprints(edited), first, edited)
        changed = self.fingerprints(source.replace("MPI_INT", "MPI_UNSIGNED", 1))
        self.assertNotIn(changed[0], first)

    def test_same_in_another_checkout(self):
        self.sh(f"{CHECK} ring.c", status=1)
        first = fingerprint(self.results()[0])
        shutil.copy(self.folder / "ring.c", self.temporary)
        self.sh(f"{CHECK} {self.temporary}/ring.c", status=1)
        self.assertEqual(fingerprint(self.results()[0]), first)


if __name__ == "__main__":
    unittest.main()
