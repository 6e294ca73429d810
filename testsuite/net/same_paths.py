"""Holds the coloured net to the unfolded one, whose steps the explorer has fired: wherever a rank
goes from one call to another there, the coloured net must have a way between the two."""

from collections import defaultdict
from typing import Optional
from xml.etree.ElementTree import Element

from net.well_formed import read_net, require

Spot = tuple[str, str, str]


class Ways:
    """The places that belong to a function or a process, and the steps between them."""

    def __init__(self, net: Element) -> None:
        self.places: dict[str, Optional[Spot]] = {}
        for place in net.iter("place"):
            at = place.find("toolspecific/location")
            if place.find("toolspecific/function") is not None or \
                    place.find("toolspecific/process") is not None:
                self.places[place.attrib["id"]] = None if at is None else (
                    at.attrib["file"], at.attrib["line"], at.attrib["column"])
        ends = [(arc.attrib["source"], arc.attrib["target"]) for arc in net.iter("arc")]
        inputs = {target: source for source, target in ends if source in self.places}
        self.successors: dict[str, set[str]] = defaultdict(set)
        for source, target in ends:
            if source in inputs and target in self.places:
                self.successors[inputs[source]].add(target)

    def reached_from(self, starts: list[str]) -> set[str]:
        seen, waiting = set(starts), list(starts)
        while waiting:
            fresh = self.successors[waiting.pop()] - seen
            seen |= fresh
            waiting += fresh
        return seen


def check(coloured_path: str, unfolded_path: str) -> None:
    coloured, unfolded = Ways(read_net(coloured_path)), Ways(read_net(unfolded_path))
    for start, end in {(unfolded.places[source], unfolded.places[target])
                       for source, targets in unfolded.successors.items()
                       for target in targets if unfolded.places[target]}:
        # In both nets, the places that ranks start from have no location.
        starts = [name for name, spot in coloured.places.items() if spot == start]
        require(any(coloured.places[name] == end for name in coloured.reached_from(starts)),
                f"the coloured net has no way from {start or 'the start'} to {end}")
