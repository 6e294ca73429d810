"""The checker against the exhaustive oracle and against MPICH, on a small sample of generated
programs; and those two judges against programs whose faults are known."""

import re
import shlex
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "driver"))
from harness import BIN, ROOT, DriverTest, launcher  # noqa: E402

sys.path.insert(0, str(ROOT / "mpi-bugbench"))
from differential.description import ANY_SOURCE, Complete, If, Program, Transfer  # noqa: E402
from differential.judges import Answer, Claim, ask_oracle, disagreement  # noqa: E402


def send(peer, function="Send", **more):
    return Transfer(function, peer=str(peer), value="rank0", **more)


def receive(peer, **more):
    return Transfer("Recv", peer=str(peer), **more)


def truth_of(*ranks):
    body = [If(f"rank0 == {rank}", calls) for rank, calls in enumerate(ranks)]
    program = Program(1, len(ranks), False, body)
    return ask_oracle(BIN.parent / "testsuite/bin/spmd_oracle", [program], 10000)[0].truth


class Oracle(unittest.TestCase):
    def judges(self, label, kinds, *ranks):
        truth = truth_of(*ranks)
        self.assertEqual((truth.refusal, truth.label(), truth.kinds()), ("", label, set(kinds)))

    def test_orders_of_an_exchange(self):
        self.judges("correct", [], [send(1), receive(1)], [receive(0), send(0)])
        self.judges("wrong unless buffered", ["needs-buffer"],
                    [send(1), receive(1)], [send(0), receive(0)])
        self.judges("correct", [], [send(1, "Bsend"), receive(1)], [send(0), receive(0)])
        self.judges("wrong in all runs", ["hang"],
                    [send(1, "Ssend"), receive(1)], [send(0, "Ssend"), receive(0)])

    def test_messages_do_not_overtake(self):
        short, long = {"slot": "0"}, {"shape": "pair"}
        sender = [send(1, **short), send(1, **long), Complete("Wait", "0")]
        self.judges("correct", [], sender, [receive(0), receive(0, **long)])
        self.judges("wrong in all runs", ["truncation"], sender, [receive(0, **long), receive(0)])

    def test_a_race_that_only_buffering_opens(self):
        def ranks(function):
            return ([receive(ANY_SOURCE), receive(2)], [send(0, function), send(2)],
                    [receive(1), send(0)])
        self.judges("correct", [], *ranks("Ssend"))
        self.judges("wrong in some runs", ["hang"], *ranks("Send"))

    def test_collectives_may_synchronise(self):
        self.judges("wrong unless buffered", ["needs-early-leave"],
                    [Transfer("Bcast"), send(1)], [receive(0), Transfer("Bcast")])
        self.judges("wrong in all runs", ["mismatch"],
                    [Transfer("Bcast", peer="0")], [Transfer("Bcast", peer="1")])

    def test_wrong_answers_are_disagreements(self):
        right = truth_of([send(1)], [receive(0)])
        wrong = truth_of([receive(1)], [])
        line, = wrong.faults["hang"]
        verified = Answer("verified", [], ())
        self.assertFalse(disagreement(right, verified))
        self.assertTrue(disagreement(wrong, verified))
        self.assertTrue(disagreement(wrong, Answer("bounded", [], ())))
        for truth, at, is_right in [(wrong, line, True), (wrong, 1, False), (right, line, False)]:
            answer = Answer("errors", [Claim("deadlock", "hang", at)], ())
            self.assertEqual(not disagreement(truth, answer), is_right)


class Sample(DriverTest):
    def agreement(self, count, *options):
        done = self.sh([sys.executable, ROOT / "mpi-bugbench/agreement.py", f"--count={count}",
                        *options])
        self.assertIn(f"0 of {count} programs disagree", done.stdout)
        return {outcome: int(number)
                for number, outcome in re.findall(r"^ +(\d+) (.*)$", done.stdout, re.MULTILINE)}

    def test_the_checker_agrees_with_the_oracle(self):
        outcomes = self.agreement(128)
        # A checker that gave up on every correct program would agree too.
        self.assertGreaterEqual(outcomes["correct: verified"], 40)
        self.assertIn("wrong in some runs: errors", outcomes)
        self.assertIn("the proof alone vouches for it", outcomes)

    def test_the_checker_agrees_with_mpich(self):
        mpiexec = next(word for word in shlex.split(launcher()) if "mpiexec" in word)
        outcomes = self.agreement(8, f"--mpiexec={mpiexec}")
        self.assertIn("on MPICH: verified, and run", outcomes)
        self.assertIn("on MPICH: warned of a hang, and replayed", outcomes)


if __name__ == "__main__":
    unittest.main()
