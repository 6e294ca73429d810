"""The form of a generated program. c_source.py writes it as C, and lowering.py for the oracle.

An expression is text that means the same in C and in Python's grammar, over VARIABLES and the
wildcards. All values are small integers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Union

SLOTS = 8  # of requests; box[k] is the receive buffer of slot k
INPUTS = 3  # `input` is 0, 1 or 2
# The oracle knows the positions of those up to size2. The first three are the status.
VARIABLES = ("source", "tag", "length", "flag", "index", "input",
             "rank0", "size0", "rank1", "size1", "rank2", "size2",
             "got", "count", "left", "right", "done", "sent", "bit", "i", "j", "k", "round0",
             "round1", "round2", "box")
ANY_SOURCE, ANY_TAG, PROC_NULL = "MPI_ANY_SOURCE", "MPI_ANY_TAG", "MPI_PROC_NULL"

SEND_FORMS = {"Send": "plain", "Ssend": "synchronous", "Bsend": "buffered", "Rsend": "ready"}
PROBES = ("Probe", "Iprobe", "Mprobe", "Improbe")
CLAIMING = ("Mprobe", "Improbe", "Mrecv")  # these use a message handle
FLOWS = {"Barrier": "from-all", "Allreduce": "from-all", "Allgather": "from-all",
         "Bcast": "from-root", "Scatter": "from-root", "Reduce": "to-root", "Gather": "to-root",
         "Scan": "from-lower", "Exscan": "from-lower", "Alltoall": "from-all"}
# What a message holds: a count, and whether of floats. Only a single int has a value that matters.
SHAPES = {"int": (1, False), "empty": (0, False), "pair": (2, False), "float": (1, True)}


@dataclass
class Assign:
    variable: str
    value: str


@dataclass
class If:
    condition: str
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)


@dataclass
class While:
    condition: str
    body: list[Statement]


@dataclass
class For:
    """From 0 up to `end`."""

    variable: str
    end: str
    body: list[Statement]


@dataclass
class Work:
    """Arithmetic that no communication depends on."""


@dataclass
class Transfer:
    """A send, a receive, a probe or a collective. With a slot it is nonblocking, and receives into
    box[slot]; without, into `got`."""

    function: str
    comm: int = 0
    peer: str = "0"  # or the root
    tag: str = "0"
    value: str = "0"
    shape: str = "int"
    slot: str | None = None
    has_status: bool = False
    line: int = 0

    def target(self) -> str:
        return "got" if self.slot is None else f"box[{self.slot}]"


@dataclass
class Sendrecv:
    send: Transfer
    receive: Transfer
    line: int = 0


@dataclass
class Complete:
    """A wait or test. Those for any request set `index`, and those for some, to their number."""

    function: str
    slot: str
    count: str = "1"
    has_status: bool = False
    line: int = 0


@dataclass
class GetCount:
    """Sets `count` from the status."""


@dataclass
class Split:
    """Makes communicator `new`. With no colour, it is a duplicate."""

    new: int
    parent: int
    colour: str | None = None
    key: str = "0"
    line: int = 0


Statement = Union[Assign, If, While, For, Work, Transfer, Sendrecv, Complete, GetCount, Split]


@dataclass
class Program:
    seed: int
    size: int
    has_input: bool
    body: list[Statement]


def blocks(body: list[Statement]) -> Iterator[list[Statement]]:
    """The body, and all that are nested in it."""
    yield body
    for statement in body:
        if isinstance(statement, If):
            yield from blocks(statement.then)
            yield from blocks(statement.otherwise)
        elif isinstance(statement, (While, For)):
            yield from blocks(statement.body)


def statements(body: list[Statement]) -> list[Statement]:
    return [statement for block in blocks(body) for statement in block]
