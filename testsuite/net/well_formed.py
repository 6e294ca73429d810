"""What RELAX NG cannot say of a PNML net: its references resolve, and its terms have the sorts
that their places, operators and guards want."""

from typing import Optional
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Sort = tuple[object, ...]
INTEGER: Sort = ("integer",)
NATURAL: Sort = ("natural",)
BOOL: Sort = ("bool",)
SIGNATURES: dict[str, list[Sort]] = {
    **dict.fromkeys(("addition", "subtraction", "mult", "div", "mod"), [INTEGER] * 3),
    **dict.fromkeys(("lt", "leq", "gt", "geq"), [INTEGER, INTEGER, BOOL]),
    **dict.fromkeys(("and", "or"), [BOOL] * 3), "not": [BOOL] * 2, "booleanconstant": [BOOL]}


class Malformed(Exception):
    pass


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Malformed(complaint)


def read_net(path: str) -> Element:
    """The one net of a file, without namespaces."""
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    require(len(root) == 1 and len(list(root.iter("page"))) == 1, "not one net on one page")
    return root[0]


def structure(owner: Element, label: str) -> Optional[Element]:
    return owner.find(f"{label}/structure/*")


class Checker:
    def __init__(self, net: Element) -> None:
        self.net = net
        named = [element for element in net.iter() if "id" in element.attrib]
        self.by_id = {element.attrib["id"]: element for element in named}
        require(len(named) == len(self.by_id), "an id is used twice")

    def find(self, name: str, *kinds: str) -> Element:
        require(name in self.by_id and self.by_id[name].tag in kinds, f"{name} is no {kinds}")
        return self.by_id[name]

    def sort(self, element: Element) -> Sort:
        if element.tag != "usersort":
            return (element.tag, *map(self.sort, element))
        declared = self.find(element.attrib["declaration"], "namedsort", "arbitrarysort")
        return self.sort(declared[0]) if len(declared) else ("arbitrary", declared.attrib["id"])

    def signature(self, term: Element, given: list[Sort]) -> list[Sort]:
        """The sorts of the inputs, and lastly of the output."""
        if term.tag == "variable":
            return [self.sort(self.find(term.attrib["refvariable"], "variabledecl")[0])]
        if term.tag == "useroperator":
            declared = self.find(term.attrib["declaration"], "namedoperator", "arbitraryoperator")
            return [self.term(part[0]) if part.tag == "def" else self.sort(part[0])
                    for part in declared if len(part)]
        if term.tag == "numberconstant":
            least = {"natural": 0, "positive": 1}.get(term[0].tag)
            require(least is None or int(term.attrib["value"]) >= least, "a number out of its sort")
            return [self.sort(term[0])]
        if term.tag == "emptylist":
            return [("list", self.sort(term[0]))]
        if term.tag == "tuple":
            return [*given, ("productsort", *given)]
        if term.tag in ("equality", "inequality"):
            return [given[0], given[0], BOOL]
        if term.tag == "listappend":
            return [("list", given[1]), given[1], given[0]]
        if term.tag == "numberof":
            return [("positive",), given[1], ("multisetsort", given[1])]
        if term.tag in ("add", "scalarproduct"):
            require(given[1][0] == "multisetsort", f"{term.tag} of no multiset")
            return [given[1] if term.tag == "add" else NATURAL, given[1], given[1]]
        require(term.tag in SIGNATURES, f"unknown operator {term.tag}")
        return SIGNATURES[term.tag]

    def term(self, term: Element) -> Sort:
        given = [self.term(part[0]) for part in term.findall("subterm")]
        *wanted, output = self.signature(term, given)
        require(given == wanted, f"{term.tag} {term.attrib} wants {wanted}, not {given}")
        return output

    def require_tokens(self, term: Optional[Element], place: Element) -> None:
        colour = structure(place, "type")
        require(term is not None and colour is not None
                and self.term(term) == ("multisetsort", self.sort(colour)),
                f"a term does not fit the place {place.attrib['id']}")

    def check(self) -> None:
        is_coloured = self.net.attrib["type"].endswith("highlevelnet")
        joined = set()
        bound: dict[str, set[str]] = {each.attrib["id"]: set()
                                      for each in self.net.iter("transition")}
        used: dict[str, set[str]] = {name: set() for name in bound}
        for arc in self.net.iter("arc"):
            ends = arc.attrib["source"], arc.attrib["target"]
            require(ends not in joined, f"two arcs join {ends}")
            joined.add(ends)
            is_input = ends[1] in bound
            place, transition = ends if is_input else ends[::-1]
            self.find(transition, "transition")
            if is_coloured:
                self.require_tokens(structure(arc, "hlinscription"), self.find(place, "place"))
            self.find(place, "place")
            (bound if is_input else used)[transition] |= variables(arc)
        for place_element in self.net.iter("place"):
            if structure(place_element, "hlinitialMarking") is not None:
                self.require_tokens(structure(place_element, "hlinitialMarking"), place_element)
                require(not variables(place_element), "an initial marking has a variable")
        for element in self.net.iter("transition"):
            name, guard = element.attrib["id"], structure(element, "condition")
            require(guard is None or self.term(guard) == BOOL, f"the guard of {name} is no truth")
            require(used[name] | variables(element) <= bound[name], f"{name} has a free variable")


def variables(element: Element) -> set[str]:
    return {each.attrib["refvariable"] for each in element.iter("variable")}


def check(path: str) -> None:
    Checker(read_net(path)).check()
