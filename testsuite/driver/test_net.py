"""spmd net: the coloured net, its unfolding, and the pictures."""

import json
import os
import re
import sys
import unittest
from xml.etree import ElementTree

from harness import ROOT, DriverTest

sys.path.insert(0, str(ROOT / "testsuite"))
from net import same_paths, token_game, well_formed  # noqa: E402

GRAMMARS = os.environ.get("SPMD_PNML_GRAMMARS")
PROGRAMS = ROOT / "testsuite/programs"
SVG = "{http://www.w3.org/2000/svg}"

ODD_NAME = os.fsdecode(b"a \"b\" 'c' <d>&amp;]]>\\N\\ caf\xe9 \xc3\xbc.c")
ODD_NAME_SHOWN = "a \"b\" 'c' <d>&amp;]]>\\N\\ caf\ufffd \xfc.c"
ODD_CALL = b'MPI_Ssend("</script>]]>\\"\\\\N&lt;\'\xe9\xc3\xbc\x01",'
ODD_CALL_SHOWN = 'MPI_Ssend("</script>]]>\\"\\\\N&lt;\'\ufffd\xfc\ufffd",'


def program(body, before=""):
    """The body is on line 8."""
    return ("#include <mpi.h>\n#include <stdlib.h>\n#define W MPI_COMM_WORLD\n" + before + "\n"
            "int main(int argc, char **argv) {\n"
            "int rank, size, x = 0, y; MPI_Init(&argc, &argv);\n"
            "MPI_Comm_rank(W, &rank); MPI_Comm_size(W, &size);\n" + body + "\n"
            "MPI_Finalize(); return 0; }\n")


class NetTest(DriverTest):
    def net(self, name="net.pnml"):
        well_formed.check(str(self.folder / name))
        return well_formed.read_net(str(self.folder / name))

    def play(self, count, name="net.pnml"):
        self.net(name)
        return token_game.Net(str(self.folder / name)).play(count)

    def shapes(self, kind="node", name="net.svg"):
        """The words of each node or cluster, and whether it has the thick outline."""
        return [(" ".join(text.text for text in group.iter(SVG + "text")),
                 any(part.get("stroke-width") == "2.5" for part in group))
                for group in ElementTree.parse(self.folder / name).iter(SVG + "g")
                if group.get("class") == kind]

    def marked(self):
        return sorted(words for words, is_marked in self.shapes() if is_marked)

    def write_odd_program(self):
        text = program("@ 1, MPI_CHAR, rank, 0, W);").encode().replace(b"@", ODD_CALL)
        self.write(ODD_NAME, text)


class Coloured(NetTest):
    def test_terms_are_over_rank_and_p(self):
        self.silent("spmd net ring.c -o net.pnml")
        net = self.net()
        self.assertTrue(net.get("type").endswith("/highlevelnet"))
        [message] = [arc for arc in net.iter("arc") if arc.get("target") == "resource0"
                     and arc.get("source").startswith("t")]
        [destination] = message.iter("mod")
        self.assertEqual([(part.tag, *part.attrib.values()) for part in destination.iter()
                          if part.tag not in ("subterm", "integer")],
                         [("mod",), ("addition",), ("variable", "rank"), ("numberconstant", "1"),
                          ("useroperator", "P")])
        self.assertIsNotNone(net.find(".//hlinitialMarking//useroperator[@declaration='P']"))

    def test_only_the_constant_depends_on_the_count(self):
        self.silent("spmd net ring.c --spmd-np=3 -o 3.pnml")
        self.silent("spmd net ring.c --spmd-np=7 -o 7.pnml")
        pairs = zip(self.read("3.pnml").splitlines(), self.read("7.pnml").splitlines())
        self.assertEqual([b.strip() for a, b in pairs if a != b], [b'<numberconstant value="7">'])

    def test_guards(self):
        self.write("a.c", program("if (rank < size - 1) MPI_Barrier(W);"))
        self.silent("spmd net a.c -o net.pnml")
        guards = [well_formed.structure(each, "condition") for each in self.net().iter("transition")
                  if each.find("toolspecific/location[@line='8']") is not None]
        self.assertEqual([guard.tag for guard in guards if guard is not None], ["lt", "not"])

    def test_places_know_their_source(self):
        self.silent("spmd net ring.c -o net.pnml")
        [data] = [each for each in self.net().iter("toolspecific")
                  if each.findtext("source", "").startswith("MPI_Send(&rank, 1,")]
        self.assertEqual(data.find("location").attrib,
                         {"file": "ring.c", "line": "14", "column": "5"})
        self.assertEqual(data.findtext("function"), "main")

    def test_control_that_no_call_names(self):
        meet = "static void meet() { MPI_Barrier(W); } "
        late = "static void late() { meet(); MPI_Finalize(); } "
        for body, before in (
                ("atexit(late); return 0;", late),
                ("atexit(late); if (size) quit();", late + "static void quit() { exit(0); }"),
                ("return 0;", late + "struct Last { ~Last() { late(); } } last;"),
                ("try { pass(); } catch (int) { meet(); }",
                 "static void fail() { meet(); throw 1; } static void pass() { fail(); abort(); }"),
                ("MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop, &y, 0); "
                 "MPI_Comm_set_attr(MPI_COMM_SELF, y, &x); MPI_Comm_free_keyval(&y);",
                 "static int drop(MPI_Comm, int, void *, void *) { meet(); return 0; }"),
                ("\n#pragma omp parallel\n#pragma omp master\nmeet();", ""),
                ("", "struct First { First() { MPI_Init(0, 0); meet(); } } first;")):
            with self.subTest(body or before):
                self.write("a.cpp", program(body, meet + before))
                self.silent("spmd net a.cpp -o net.pnml -- -fopenmp")
                net = self.net()
                ways = same_paths.Ways(net)
                reached = ways.reached_from(["processes"])
                self.assertEqual(set(ways.places) - reached, set())
                self.assertIn("MPI_Barrier(W)", [each.text for each in net.iter("source")])

    def test_linked_program_gives_the_net_of_its_sources(self):
        self.silent("spmd net main.c exchange.c -o sources.pnml")
        self.sh("spmdclang main.c exchange.c -o linked")
        self.silent("spmd net linked -o net.pnml")
        self.assertEqual(*(ElementTree.tostring(self.net(name).find("page"))
                           for name in ("sources.pnml", "net.pnml")))


class Unfolded(NetTest):
    def test_standard_sends_are_unbuffered(self):
        self.silent("spmd net --unfold --spmd-np=3 ring.c -o net.pnml")
        self.assertTrue(self.net().get("type").endswith("/ptnet"))
        self.assertEqual(sum(place.startswith("message") for place in self.play(3).deadlock), 3)

    def test_grows_with_the_ranks_and_not_with_the_markings(self):
        self.silent("spmd net --unfold --spmd-np=6 ring-fixed.c -o net.pnml")
        outcome = self.play(6)
        self.assertEqual((outcome.deadlock, outcome.most_done), (None, 6))
        self.assertGreater(outcome.markings, 10 * len(list(self.net().iter("place"))))

    def test_command_line_is_that_of_the_fault_unless_given(self):
        self.write("a.c", program("if (argc > 1 && atoi(argv[1]) == 7) "
                                  "MPI_Recv(&x, 1, MPI_INT, rank, 0, W, MPI_STATUS_IGNORE);"))
        self.says("spmd net --unfold --spmd-np=2 a.c -o net.pnml", "with arguments '7'")
        self.assertTrue(self.play(2).deadlock)
        self.sh("spmd net --unfold --spmd-np=2 --spmd-args=6 a.c -o net.pnml")
        self.assertIsNone(self.play(2).deadlock)

    def test_abort_is_no_deadlock(self):
        self.write("a.c", program("if (rank == 1) MPI_Abort(W, 1); MPI_Barrier(W);"))
        self.says("spmd net --unfold --spmd-np=2 a.c -o net.pnml", "ends the job at a.c:8")
        self.assertIsNone(self.play(2).deadlock)

    def test_refusals_give_the_place_and_the_reason(self):
        self.write("net.pnml", "older")
        for body, reason in (
                ("if (MPI_Wtime() > 5) MPI_Barrier(W);", "a branch whose condition"),
                ("MPI_Win w; MPI_Win_create(&x, 4, 4, MPI_INFO_NULL, W, &w);", "one-sided"),
                ("MPI_Send(&x, 1, MPI_INT, size, 0, W);", "what follows an error is undefined"),
                ("for (long i = 0; i < 1e9; i++) MPI_Barrier(W);", "budget")):
            self.write("a.c", program(body))
            done = self.says("spmd net --unfold --spmd-np=2 --spmd-steps=50000 a.c -o net.pnml",
                             reason, status=2)
            self.assertIn("a.c:8", done.stderr)
        self.says(f"spmd net --unfold --spmd-np=3 -o net.pnml "
                  f"{ROOT}/testsuite/cases/reply-before-payload-mixed-sizes.c", "return early",
                  status=2)
        self.says("spmd net --unfold --spmd-np=257 ring.c -o net.pnml", "more than 256", status=2)
        self.says("spmd net --unfold --spmd-np=2 exchange.c -o net.pnml", "main", status=2)
        self.assertEqual(self.read("net.pnml"), b"older")

    def test_token_game_agrees_with_the_check_on_a_sample(self):
        sample = [path for folder in ("deadlock", "unsafe-send", "message-race", "completion",
                                      "collective-mismatch", "communicators", "farms")
                  for path in sorted((PROGRAMS / folder).glob("*.c"))[::4]]
        done = self.sh([sys.executable, ROOT / "testsuite/play_nets.py", "--limit=20000", *sample])
        # Refusing everything would be no disagreement either.
        for outcome in ("deadlock", "no deadlock"):
            self.assertGreaterEqual(int(re.search(rf"(\d+) agrees: {outcome}", done.stdout)[1]), 10)

    def test_judges_notice_a_damaged_net(self):
        self.silent("spmd net --unfold --spmd-np=2 ring-fixed.c -o net.pnml")
        self.silent("spmd net ring.c -o other.pnml")
        with self.assertRaisesRegex(well_formed.Malformed, "no way"):
            same_paths.check(str(self.folder / "other.pnml"), str(self.folder / "net.pnml"))
        self.edit("other.pnml", '<variable refvariable="stack"', '<variable refvariable="rank"')
        self.assertRaises(well_formed.Malformed, self.net, "other.pnml")
        self.write("net.pnml", re.sub(rb'<arc [^>]*target="message[^>]*>', b"",
                                      self.read("net.pnml"), count=1))
        self.assertTrue(self.play(2).deadlock)


class Pnml(NetTest):
    @unittest.skipUnless(GRAMMARS, "SPMD_PNML_GRAMMARS does not name the folder of PNML's grammars")
    def test_grammars(self):
        self.write_odd_program()
        sources = [ODD_NAME, "ring.cpp", *(sorted((PROGRAMS / folder).glob("*.c"))[0] for folder in
                                           ("farms", "contracts", "epoch", "thread", "status"))]
        for source in sources:
            self.sh(["spmd", "net", source, "-o", "net.pnml"])
            self.sh(["xmllint", "--noout", "--relaxng", f"{GRAMMARS}/highlevelnet.pntd",
                     "net.pnml"])
        for source in sources[:3]:
            self.sh(["spmd", "net", "--unfold", "--spmd-np=3", source, "-o", "net.pnml"])
            self.sh(["xmllint", "--noout", "--relaxng", f"{GRAMMARS}/ptnet.pntd", "net.pnml"])

    def test_tool_data_keeps_the_form_of_its_version(self):
        def forms(path):
            return {(part.tag, *part.attrib, data.get("version"))
                    for data in well_formed.read_net(str(path)).iter("toolspecific")
                    for part in data}

        sample = ROOT / "testsuite/formats/unfolded-1.pnml"
        self.assertTrue(token_game.Net(str(sample)).play(2).deadlock)
        self.silent("spmd net --unfold --spmd-np=2 deadlock.c -o net.pnml")
        self.assertEqual(forms(self.folder / "net.pnml"), forms(sample))


class Pictures(NetTest):
    def test_marking_of_the_finding(self):
        self.silent("spmd net ring.c -o net.svg")
        call, waiting, messages = self.marked()
        self.assertRegex(call, r"^MPI_Send\(&rank, 1, .* ring.c:14 ▶ the finding is here")
        self.assertEqual(waiting, "in MPI_Send ring.c:14 ● ranks 0, 1")
        self.assertRegex(messages, "^messages in flight ● 0 to 1: .* ● 1 to 0: ")
        self.assertIn("Finding 1 of 1", self.read("net.svg").decode())

    def test_choosing_a_finding(self):
        self.write("a.c", program("MPI_Bcast(&x, 1, MPI_FLOAT, 0, W);\n"
                                  "MPI_Recv(&y, 1, MPI_INT, rank, 0, W, MPI_STATUS_IGNORE);"))
        for options, spots in (("", ["8"]), ("--finding=2", ["9"]), ("--finding none", []),
                               ("--finding=deadlock", ["9"]),
                               ("-Wno-spmd-buffer-type", ["9"])):
            self.silent(f"spmd net a.c {options} -o net.svg")
            self.assertEqual(re.findall(r"a.c:(\d+) ▶", " ".join(self.marked())), spots)
        self.says("spmd net a.c --finding=3 -o net.svg", "the program has 2", status=2)

    def test_functions(self):
        for options, names in (("", ["exchange", "main"]), ("--function=exchange", ["exchange"])):
            self.silent(f"spmd net main.c exchange.c {options} -o net.svg")
            self.assertEqual(sorted(words for words, _ in self.shapes("cluster")), names)
        self.assertNotIn("MPI_Init", self.read("net.svg").decode())
        self.says("spmd net main.c exchange.c --function=f -o net.svg", "main, exchange", status=2)

    def test_a_function_that_is_not_joined_to_the_rest(self):
        for source in sorted((ROOT / "examples/exercises/tree-broadcast/solutions").glob("right*")):
            self.silent(["spmd", "net", source, source.parents[1] / "driver.c", "-o", "net.svg",
                         "--function=broadcast", "--", f"-I{source.parents[1]}"])
            self.assertEqual(self.shapes("cluster"), [("broadcast", False)])

    def test_dot_has_the_nodes_and_arcs_of_pnml(self):
        self.silent("spmd net main.c exchange.c -o net.pnml")
        self.silent("spmd net main.c exchange.c -o net.gv")
        self.assertEqual(self.silent("spmd net main.c exchange.c -o -").stdout.encode(),
                         self.read("net.gv"))
        graph = json.loads(self.sh("dot -Tdot_json net.gv").stdout)
        names = {each["_gvid"]: each["name"] for each in graph["objects"]}
        self.assertCountEqual([(names[edge["tail"]], names[edge["head"]])
                               for edge in graph["edges"]],
                              [(arc.get("source"), arc.get("target"))
                               for arc in self.net().iter("arc")])

    def test_formats(self):
        for ending, start in (("pdf", b"%PDF-"), ("PNG", b"\x89PNG")):
            self.silent(f"spmd net ring.c -o net.{ending}")
            self.assertTrue(self.read(f"net.{ending}").startswith(start))
        self.silent("spmd net --unfold --spmd-np=2 ring-fixed.c -o net.svg")
        self.assertEqual([words for words, _ in self.shapes("cluster")], ["rank 0", "rank 1"])

    def test_refusals(self):
        for arguments, text in (
                ("ring.c", "needs an output"), ("ring.c -o net.txt", "must end in"),
                ("ring.c -o absent/net.dot", "cannot write absent/net.dot"),
                ("ring.c deadlock.c -o net.dot", "both ring.c and deadlock.c"),
                ("ring.c --unfold -o net.pnml", "exactly one process count"),
                ("ring.c --unfold --spmd-np=2,3 -o net.pnml", "exactly one process count"),
                ("ring.c --function=main -o net.pnml", "not for PNML"),
                ("ring.c --finding=0 -o net.svg", "neither the number nor the group"),
                ("ring-fixed.c --unfold --spmd-np=200 -o net.svg", "at most 600 are drawn")):
            self.says(f"spmd net {arguments}", text, status=2)
        self.assertEqual(list(self.folder.glob("net.*")), [])


class Text(NetTest):
    def setUp(self):
        super().setUp()
        self.write_odd_program()

    def export(self, *options):
        self.silent(["spmd", "net", ODD_NAME, *options, "--", "-Wno-invalid-source-encoding"])

    def test_pnml(self):
        for options in ([], ["--unfold", "--spmd-np=2"]):
            self.export(*options, "-o", "net.pnml")
            net = self.net()
            self.assertEqual({each.get("file") for each in net.iter("location")}, {ODD_NAME_SHOWN})
            self.assertIn(ODD_CALL_SHOWN + " 1, MPI_CHAR, rank, 0, W)",
                          [each.text for each in net.iter("source")])

    def test_svg_and_dot(self):
        self.export("-o", "net.svg")
        self.export("-o", "net.dot")
        self.silent("dot -Tsvg net.dot -o dot.svg")
        for name in ("net.svg", "dot.svg"):
            [call] = [words for words, _ in self.shapes(name=name) if "▶" in words]
            self.assertIn(ODD_CALL_SHOWN, call)
            self.assertIn(ODD_NAME_SHOWN + ":8", call)

    def test_pdf_and_png(self):
        for name in ("net.pdf", "net.png"):
            self.export("-o", name)
            self.assertGreater(len(self.read(name)), 5000)

    def test_line_ends_and_byte_order_mark(self):
        self.silent("spmd net ring.c -o before.dot")
        self.write("ring.c", b"\xef\xbb\xbf" + self.read("ring.c").replace(b"\n", b"\r\n"))
        self.silent("spmd net ring.c -o net.dot")
        self.assertEqual(self.read("net.dot"), self.read("before.dot"))


if __name__ == "__main__":
    unittest.main()
