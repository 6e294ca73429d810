"""What real programs do, written once for all ranks of a communicator. Each is correct on its own;
wildcards may still take the messages of the next."""

from differential.description import (ANY_SOURCE, ANY_TAG, FLOWS, PROC_NULL, Assign, Complete, For,
                                      If, Sendrecv, Statement, Transfer, While, Work)
from differential.scripts import Habits


class Idioms:
    def __init__(self, habits: Habits) -> None:
        self.habits, self.dice = habits, habits.dice
        self.comm = self.dice.choice(habits.teams).comm
        self.rank, self.size = f"rank{self.comm}", f"size{self.comm}"
        self.next = f"({self.rank} + 1) % {self.size}"
        self.previous = f"({self.rank} + {self.size} - 1) % {self.size}"
        self.tag = self.dice.choice("0015")

    def any(self) -> list[Statement]:
        idiom = self.dice.choice([self.ring, self.shift, self.halo, self.pipeline, self.collector,
                                  self.posted_collector, self.farm, self.token, self.consensus,
                                  self.convergence, self.collective])
        return [If(f"{self.size} > 1", idiom())]

    def send(self, peer: str, value: str = "", tag: str = "", slot: str | None = None) -> Transfer:
        return Transfer(self.habits.send_mode(), self.comm, peer, tag or self.tag,
                        value or self.rank, slot=slot)

    def receiving(self, peer: str, tag: str = "", slot: str | None = None) -> Transfer:
        return Transfer("Recv", self.comm, peer, tag or self.tag, slot=slot,
                        has_status=slot is None and (peer == ANY_SOURCE or tag == ANY_TAG))

    def receive(self, peer: str, tag: str = "") -> list[Statement]:
        return self.habits.receive(self.receiving(peer, tag))

    def loosely(self, peer: str) -> str:
        return ANY_SOURCE if self.habits.chance(self.habits.wildcards) else peer

    def ring(self) -> list[Statement]:
        return [If(self.dice.choice([f"{self.rank} % 2 == 0", f"{self.rank} == 0"]),
                   [self.send(self.next), *self.receive(self.loosely(self.previous))],
                   [*self.receive(self.loosely(self.previous)), self.send(self.next)])]

    def shift(self) -> list[Statement]:
        source = self.loosely(self.previous)
        if self.habits.chance(0.5):
            return [Sendrecv(Transfer("Send", self.comm, self.next, self.tag),
                             self.receiving(source))]
        return [self.receiving(source, slot="0"), self.send(self.next), *self.habits.finish(0, 1)]

    def halo(self) -> list[Statement]:
        return [If(f"{self.rank} > 0", [Assign("left", f"{self.rank} - 1")],
                   [Assign("left", PROC_NULL)]),
                If(f"{self.rank} + 1 < {self.size}", [Assign("right", f"{self.rank} + 1")],
                   [Assign("right", PROC_NULL)]),
                self.receiving("left", slot="0"), self.receiving("right", slot="1"),
                self.send("right"), self.send("left"), Work(), *self.habits.finish(0, 2)]

    def pipeline(self) -> list[Statement]:
        return [If(f"{self.rank} > 0", self.receive(self.loosely(f"{self.rank} - 1"))),
                If(f"{self.rank} + 1 < {self.size}", [self.send(f"{self.rank} + 1")])]

    def collector(self) -> list[Statement]:
        source = self.dice.choice([ANY_SOURCE, "i + 1"])
        return [If(f"{self.rank} == 0", [For("i", f"{self.size} - 1", self.receive(source))],
                   [self.send("0")])]

    def posted_collector(self) -> list[Statement]:
        """Answers each rank as its request finishes."""
        others = f"{self.size} - 1"
        source = self.loosely("i + 1")
        sender = self.dice.choice(["source", "box[index]", "index + 1"])
        return [If(f"{self.rank} == 0",
                   [For("i", others, [self.receiving(source, slot="i")]),
                    For("i", others, [Complete("Waitany", "0", others, has_status=True),
                                      self.send(sender)])],
                   [self.send("0"), *self.receive("0")])]

    def farm(self) -> list[Statement]:
        tasks = "input" if self.habits.has_input else self.dice.choice("12")
        master = For("i", f"{tasks} + {self.size} - 1",
                     [*self.receive(ANY_SOURCE),
                      If(f"i < {tasks}", [self.send("source", "i", "6")],
                         [self.send("source", "0", "7")])])
        worker = While("done == 0", [self.send("0"), *self.receive("0", ANY_TAG),
                                     If("tag == 7", [Assign("done", "1")], [Work()])])
        return [If(f"{self.rank} == 0", [master], [Assign("done", "0"), worker])]

    def token(self) -> list[Statement]:
        """Its payload counts the hops that are left."""
        hops = f"{self.size} + {self.dice.randint(0, 2)}"
        return [If(f"{self.rank} == 0", [self.send("1", hops)]), Assign("done", "0"),
                While("done == 0", [*self.receive(self.loosely(self.previous)),
                                    Assign("done", f"got < {self.size}"),
                                    If("got > 0", [self.send(self.next, "got - 1")])])]

    def consensus(self) -> list[Statement]:
        """Receives whatever comes, until a nonblocking barrier shows that all sends matched."""
        sends = self.rank + self.dice.choice([" == 0", " % 2 == 1", " < 2"])
        serve: list[Statement] = [
            Transfer("Iprobe", self.comm, ANY_SOURCE, self.tag, has_status=True),
            If("flag == 1", [self.receiving("source")])]
        return [If(sends, [Transfer("Ssend", self.comm, self.next, self.tag, slot="0")]),
                Assign("sent", "0"), Assign("done", "0"),
                While("done == 0", [*serve, If(
                    "sent == 1", [Complete("Test", "1"), Assign("done", "flag")],
                    [Complete("Test", "0"), Assign("sent", "flag"),
                     If("sent == 1", [Transfer("Barrier", self.comm, slot="1")])])])]

    def convergence(self) -> list[Statement]:
        return [Assign("j", "0"),
                While("j < 3", [*self.dice.choice([self.shift, self.collector, self.pipeline])(),
                                Transfer("Allreduce", self.comm, value=f"{self.rank} < 2"),
                                Assign("j", "j + got")])]

    def collective(self) -> list[Statement]:
        root = self.dice.choice(["0", "1", f"{self.size} - 1"])
        return [Transfer(self.dice.choice(list(FLOWS)), self.comm, root, value=self.rank)]
