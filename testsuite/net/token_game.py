#!/usr/bin/env python3
"""Plays a place/transition net in PNML, and says whether it can deadlock.

    token_game.py NET.pnml PROCESSES

A deadlock is a dead marking in which the places whose id starts with `done` hold fewer tokens than
there are processes. The game visits every marking, and knows nothing else of how the net was made.
"""

import sys
from collections import Counter, defaultdict
from typing import NamedTuple, Optional
from xml.etree import ElementTree

PNML = "{http://www.pnml.org/version-2009/grammar/pnml}"
Marking = tuple[int, ...]  # sorted, with a place once for each of its tokens


class TooManyMarkings(Exception):
    pass


class Outcome(NamedTuple):
    markings: int
    deadlock: Optional[list[str]]  # the marked places of one
    unfired: int                   # transitions that no marking enables
    most_done: int


def label(element: ElementTree.Element, name: str, default: int) -> int:
    return int(element.findtext(f"{PNML}{name}/{PNML}text", str(default)))


class Net:
    def __init__(self, path: str) -> None:
        page = ElementTree.parse(path).findall(f"{PNML}net/{PNML}page")[-1]
        places = page.findall(f"{PNML}place")
        self.names = [place.attrib["id"] for place in places]
        number = {name: i for i, name in enumerate(self.names)}
        self.initial = tuple(i for i, place in enumerate(places)
                             for _ in range(label(place, "initialMarking", 0)))
        self.takes: dict[str, Counter[int]] = {
            each.attrib["id"]: Counter() for each in page.findall(f"{PNML}transition")}
        self.gives: dict[str, list[int]] = {name: [] for name in self.takes}
        for arc in page.findall(f"{PNML}arc"):
            source, target = arc.attrib["source"], arc.attrib["target"]
            weight = label(arc, "inscription", 1)
            if source in number:
                self.takes[target][number[source]] += weight
            else:
                self.gives[source] += [number[target]] * weight
        # A transition is tried only where the least used of its input places is marked.
        uses = Counter(place for takes in self.takes.values() for place in takes)
        self.tried_at: dict[int, list[str]] = defaultdict(list)
        for name, takes in self.takes.items():
            self.tried_at[min(takes, key=lambda place: (place in self.initial, uses[place]))
                          ].append(name)

    def successors(self, marking: Marking) -> list[tuple[str, Marking]]:
        tokens = Counter(marking)
        found = []
        for place in tokens:
            for name in self.tried_at.get(place, ()):
                takes = self.takes[name]
                if all(tokens[each] >= count for each, count in takes.items()):
                    after = [*marking, *self.gives[name]]
                    for each in takes.elements():
                        after.remove(each)
                    found.append((name, tuple(sorted(after))))
        return found

    def play(self, processes: int, limit: int = 10_000_000) -> Outcome:
        seen, waiting = {self.initial}, [self.initial]
        unfired, deadlock, most_done = set(self.takes), None, 0
        while waiting:
            marking = waiting.pop()
            successors = self.successors(marking)
            done = sum(self.names[place].startswith("done") for place in marking)
            most_done = max(most_done, done)
            if not successors and done < processes:
                deadlock = [self.names[place] for place in marking]
            for name, after in successors:
                unfired.discard(name)
                if after not in seen:
                    seen.add(after)
                    waiting.append(after)
            if len(seen) > limit:
                raise TooManyMarkings
        return Outcome(len(seen), deadlock, len(unfired), most_done)


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    outcome = Net(sys.argv[1]).play(int(sys.argv[2]))
    print(f"{outcome.markings} markings;",
          f"deadlock at {' '.join(outcome.deadlock)}" if outcome.deadlock else "no deadlock")
    return 1 if outcome.deadlock else 0


if __name__ == "__main__":
    sys.exit(main())
