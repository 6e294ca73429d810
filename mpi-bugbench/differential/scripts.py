"""Random conversations. Events are drawn in one order for all ranks, and each rank gets its share,
so the result would be correct if no receive were a wildcard."""

from __future__ import annotations

import random
from dataclasses import dataclass

from differential.description import (ANY_SOURCE, ANY_TAG, CLAIMING, FLOWS, SLOTS, Assign, Complete,
                                      For, GetCount, If, Sendrecv, Statement, Transfer, While, Work)

DEEPEST = 2


def until_all_counted(call: Complete) -> list[Statement]:
    return [Assign("k", "0"), While(f"k < {call.count}", [call, Assign("k", "k + index")])]


@dataclass(frozen=True)
class Team:
    """One of the communicators that a variable holds."""

    comm: int
    members: tuple[int, ...]  # their ranks in the world

    def number(self, rank: int) -> str:
        return str(self.members.index(rank))


@dataclass(frozen=True)
class Habits:
    """What the parts of one program have in common."""

    dice: random.Random
    size: int
    teams: list[Team]
    has_input: bool
    wildcards: float  # each of these is a probability
    nonblocking: float
    polling: float

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def send_mode(self) -> str:
        return self.dice.choices(["Send", "Ssend", "Bsend"], [8, 2, 1])[0]

    def until_flag(self, poll: Statement) -> list[Statement]:
        return [Assign("flag", "0"),
                While("flag == 0", [poll, Work()] if self.chance(0.03) else [poll])]

    def finish(self, first: int, count: int) -> list[Statement]:
        """Completes some requests, in one of the many ways."""
        slot, number = str(first), str(count)
        order = [str(k) for k in self.dice.sample(range(first, first + count), count)]
        ways: list[list[Statement]]
        if self.chance(self.polling):
            ways = [self.until_flag(Complete("Testall", slot, number)),
                    [at for k in order for at in self.until_flag(Complete("Test", k))],
                    [For("k", number, self.until_flag(Complete("Testany", slot, number)))],
                    until_all_counted(Complete("Testsome", slot, number))]
        else:
            ways = [[Complete("Waitall", slot, number)], [Complete("Wait", k) for k in order],
                    [For("k", number, [Complete("Waitany", slot, number)])],
                    until_all_counted(Complete("Waitsome", slot, number))]
        return self.dice.choice(ways)

    def receive(self, call: Transfer) -> list[Statement]:
        """The blocking receive, or a probe and then the receive of what it saw."""
        if not self.chance(0.25):
            return [call]
        probe = Transfer(self.dice.choice(["Probe", "Mprobe"]), call.comm, call.peer, call.tag,
                         has_status=True)
        if self.chance(self.polling):
            probe.function = f"I{probe.function.lower()}"
        if probe.function in CLAIMING:
            call.function, call.peer, call.tag = "Mrecv", "0", "0"
        else:
            call.peer, call.tag = "source", "tag"
        return [*(self.until_flag(probe) if probe.function.startswith("I") else [probe]), call]


class Script:
    def __init__(self, habits: Habits, first_slots: list[int], depth: int) -> None:
        self.habits, self.dice, self.depth = habits, habits.dice, depth
        self.ranks = range(habits.size)
        self.bodies: list[list[Statement]] = [[] for _ in self.ranks]
        self.first_slots, self.next_slots = first_slots, list(first_slots)

    def compose(self, length: int) -> Script:
        events = {self.message: 12, self.exchange: 1, self.race: 3, self.ready_send: 1,
                  self.sized_message: 0.5, self.collective: 3}
        if self.depth < DEEPEST:
            events.update({self.decision: 4 - 3 * self.depth, self.loop: 1})
        for event in self.dice.choices(list(events), list(events.values()), k=length):
            event()
            for rank in self.ranks:
                if self.habits.chance(0.3) or self.next_slots[rank] > SLOTS - 4:
                    self.finish(rank)
        for rank in self.ranks:
            self.finish(rank)
        return self

    def nested(self, length: int) -> Script:
        return Script(self.habits, list(self.next_slots), self.depth + 1).compose(length)

    def finish(self, rank: int) -> None:
        count = self.next_slots[rank] - self.first_slots[rank]
        if count > 0:
            self.bodies[rank] += self.habits.finish(self.first_slots[rank], count)
        self.next_slots[rank] = self.first_slots[rank]

    def slot(self, rank: int) -> str:
        self.next_slots[rank] += 1
        return str(self.next_slots[rank] - 1)

    def cast(self, count: int) -> tuple[Team, list[int]]:
        """A communicator, and up to that many of its members."""
        team = self.dice.choice([team for team in self.habits.teams if len(team.members) > 1])
        return team, self.dice.sample(team.members, min(count, len(team.members)))

    def tag(self) -> str:
        return self.dice.choice("0001")

    def send(self, team: Team, sender: int, receiver: int, tag: str, value: str = "rank0",
             shape: str = "int") -> None:
        is_nonblocking = shape == "int" and self.habits.chance(self.habits.nonblocking)
        self.bodies[sender].append(
            Transfer(self.habits.send_mode(), team.comm, team.number(receiver), tag, value, shape,
                     self.slot(sender) if is_nonblocking else None))

    def receiving(self, team: Team, sender: int, tag: str, shape: str = "int") -> Transfer:
        wildcards = self.habits.wildcards
        return Transfer("Recv", team.comm,
                        ANY_SOURCE if self.habits.chance(wildcards) else team.number(sender),
                        ANY_TAG if self.habits.chance(wildcards / 2) else tag, shape=shape)

    def pass_on(self, team: Team, sender: int, receiver: int, shape: str = "int") -> None:
        tag = self.tag()
        self.send(team, sender, receiver, tag, shape=shape)
        call = self.receiving(team, sender, tag, shape)
        if shape == "int" and self.habits.chance(self.habits.nonblocking):
            call.slot = self.slot(receiver)
            self.bodies[receiver].append(call)
        else:
            self.bodies[receiver] += self.habits.receive(call)

    def message(self) -> None:
        team, (sender, receiver) = self.cast(2)
        self.pass_on(team, sender, receiver,
                     self.dice.choices(["int", "empty", "pair", "float"], [24, 1, 1, 1])[0])

    def exchange(self) -> None:
        team, ring = self.cast(self.dice.choice([2, 3]))
        tag = self.tag()
        for place, rank in enumerate(ring):
            send = Transfer("Send", team.comm, team.number(ring[place - 1]), tag, "rank0")
            self.bodies[rank].append(
                Sendrecv(send, self.receiving(team, ring[(place + 1) % len(ring)], tag)))

    def race(self) -> None:
        """Several send to one, which may answer them in the order of arrival."""
        team, (server, *clients) = self.cast(3)
        tag, answers = self.tag(), self.habits.chance(0.5)
        for client in clients:
            self.send(team, client, server, tag, f"rank{team.comm}")
            self.bodies[server] += self.habits.receive(
                Transfer("Recv", team.comm, ANY_SOURCE, tag, has_status=True))
            if answers:
                self.bodies[server].append(Transfer(self.habits.send_mode(), team.comm,
                                                    self.dice.choice(["source", "got"]), tag))
                self.bodies[client].append(self.receiving(team, server, tag))

    def ready_send(self) -> None:
        team, (sender, receiver) = self.cast(2)
        self.bodies[receiver].append(
            Transfer("Recv", team.comm, team.number(sender), "2", slot=self.slot(receiver)))
        if self.habits.chance(0.3):
            self.collective()
        else:
            tag = self.tag()
            self.send(team, receiver, sender, tag)
            self.bodies[sender].append(self.receiving(team, receiver, tag))
        self.bodies[sender].append(Transfer("Rsend", team.comm, team.number(receiver), "2"))

    def sized_message(self) -> None:
        team, (sender, receiver) = self.cast(2)
        tag, peer = self.tag(), team.number(receiver)
        self.bodies[sender].append(If("got % 2 == 1", [Transfer("Send", team.comm, peer, tag)],
                                      [Transfer("Send", team.comm, peer, tag, shape="pair")]))
        probe = self.receiving(team, sender, tag)
        probe.function, probe.has_status = "Probe", True
        self.bodies[receiver] += [
            probe, GetCount(),
            If("count == 2", [Transfer("Recv", team.comm, "source", "tag", shape="pair")],
               [Transfer("Recv", team.comm, "source", "tag")])]

    def collective(self) -> None:
        team, (root,) = self.cast(1)
        function = self.dice.choice(list(FLOWS))
        is_nonblocking = (function in ("Barrier", "Bcast", "Reduce", "Allreduce", "Scan")
                          and self.habits.chance(self.habits.nonblocking))
        for rank in team.members:
            self.bodies[rank].append(Transfer(function, team.comm, team.number(root), value="rank0",
                                              slot=self.slot(rank) if is_nonblocking else None))

    def toss(self) -> int:
        """Lets timing set `bit` on one rank, and returns that rank."""
        team, (judge, *others) = self.cast(3)
        tag, body = self.tag(), self.bodies[judge]
        way = self.dice.choice(["source", "payload", "index", "test", "probe"])
        if way in ("test", "probe") or len(others) == 1:
            others = others[:1] * (1 if way in ("test", "probe") else 2)
        for other in others:
            self.send(team, other, judge, tag)
        first = self.next_slots[judge]
        receives = [Transfer("Recv", team.comm, team.number(other), tag) for other in others]
        if way in ("index", "test"):
            for place, call in enumerate(receives):
                call.slot = str(first + place)
            body += receives
            body += [Complete("Waitany", str(first), "2") if way == "index"
                     else Complete("Test", str(first)),
                     Assign("bit", "index" if way == "index" else "flag"),
                     Complete("Waitall", str(first), str(len(others)))]
        elif way == "probe":
            body += [Transfer("Iprobe", team.comm, self.receiving(team, others[0], tag).peer, tag),
                     Assign("bit", "flag"), *receives]
        else:
            body += [Transfer("Recv", team.comm, ANY_SOURCE, tag, has_status=True),
                     Assign("bit", f"got == {others[0]}" if way == "payload"
                            else f"source == {team.number(others[0])}"),
                     Transfer("Recv", team.comm, ANY_SOURCE, tag)]
        return judge

    def toss_early(self) -> int:
        """The same, by whether an operation finishes before its partner has been told to start."""
        team, (judge, partner) = self.cast(2)
        first, body = self.next_slots[judge], self.bodies[judge]
        function = self.dice.choice(["Send", "Send", "Send", "Ssend", "Bcast", "Reduce"])
        later: dict[int, Transfer]
        if function in FLOWS:
            root = team.number(self.dice.choice([judge, partner]))
            body.append(Transfer(function, team.comm, root, slot=str(first)))
            later = {rank: Transfer(function, team.comm, root, slot=str(self.next_slots[rank]))
                     for rank in team.members if rank != judge}
        else:
            body.append(Transfer(function, team.comm, team.number(partner), "2", slot=str(first)))
            later = {partner: Transfer("Recv", team.comm, team.number(judge), "2",
                                       slot=str(self.next_slots[partner]))}
        way = self.dice.choice(["Test", "Waitany", "Waitsome"])
        if way == "Test":
            body += [Complete("Test", str(first)), Assign("bit", "flag")]
        else:
            self.bodies[partner].append(Transfer("Send", team.comm, team.number(judge), "2"))
            body += [Transfer("Recv", team.comm, team.number(partner), "2", slot=str(first + 1)),
                     Complete(way, str(first), "2"),
                     Assign("bit", "index == 0" if way == "Waitany" else "index == 2")]
        body += [Transfer("Send", team.comm, team.number(partner), "5"),
                 Complete("Waitall", str(first), "2")]
        self.bodies[partner].append(Transfer("Recv", team.comm, team.number(judge), "5"))
        for rank, call in later.items():
            self.bodies[rank] += [call, Complete("Wait", str(call.slot))]
        return judge

    def announce(self, judge: int) -> str:
        """Tells all ranks the judge's `bit`, and returns where they find it."""
        way = self.dice.choice(["broadcast", "payload", "tag"])
        for rank in self.ranks:
            if way == "broadcast":
                self.bodies[rank] += [Transfer("Bcast", 0, str(judge), value="bit"),
                                      Assign("bit", "got")]
            elif rank != judge:
                self.send(self.habits.teams[0], judge, rank, "3 + bit" if way == "tag" else "3",
                          "bit")
                self.bodies[rank] += [
                    Transfer("Recv", 0, str(judge), ANY_TAG if way == "tag" else "3",
                             has_status=True), Assign("bit", "tag == 4" if way == "tag" else "got")]
        return "bit == 1"

    def decision(self) -> None:
        if self.habits.has_input and self.habits.chance(0.7):
            condition = self.dice.choice(["input == 1", "input > 1", "input % 2 == 0"])
        else:
            condition = self.announce(self.toss() if self.habits.chance(0.7) else self.toss_early())
        then, otherwise = (self.nested(self.dice.randint(least, 2)) for least in (1, 0))
        for rank in self.ranks:
            if then.bodies[rank] or otherwise.bodies[rank]:
                self.bodies[rank].append(If(condition, then.bodies[rank], otherwise.bodies[rank]))

    def loop(self) -> None:
        rounds = "input" if self.habits.has_input and self.habits.chance(0.3) else "2"
        for rank, body in enumerate(self.nested(self.dice.randint(1, 2)).bodies):
            if body:
                self.bodies[rank].append(For(f"round{self.depth + 1}", rounds, body))


def conversation(habits: Habits, length: int) -> list[Statement]:
    bodies = Script(habits, [0] * habits.size, 0).compose(length).bodies
    chain = bodies[-1]
    for rank in reversed(range(habits.size - 1)):
        chain = [If(f"rank0 == {rank}", bodies[rank], chain)]
    return chain
