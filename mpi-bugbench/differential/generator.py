"""Makes the program of a seed: communicators, conversations and idioms, and perhaps a slip."""

import copy
import random
from collections.abc import Callable

from differential.description import (ANY_SOURCE, ANY_TAG, CLAIMING, FLOWS, SEND_FORMS, SHAPES, For,
                                      If, Program, Sendrecv, Split, Statement, Transfer, blocks)
from differential.idioms import Idioms
from differential.scripts import Habits, Team, conversation

# A colour and a key, in C and as functions of the rank.
SPLITS: list[tuple[str, str, Callable[[int], tuple[int, int]]]] = [
    ("rank0 % 2", "rank0", lambda rank: (rank % 2, rank)),
    ("rank0 / 2", "0 - rank0", lambda rank: (rank // 2, -rank)),
    ("rank0 > 0", "0", lambda rank: (rank > 0, rank)),
    ("0", "size0 - rank0", lambda rank: (0, -rank))]


def add_communicator(dice: random.Random, size: int, comm: int, teams: list[Team]) -> Split:
    if dice.random() < 0.35:
        parent = dice.randrange(comm)
        teams += [Team(comm, team.members) for team in teams if team.comm == parent]
        return Split(comm, parent)
    colour, key, place = dice.choice(SPLITS)
    order = sorted(range(size), key=place)
    for shade in sorted({place(rank)[0] for rank in order}):
        teams.append(Team(comm, tuple(rank for rank in order if place(rank)[0] == shade)))
    return Split(comm, 0, colour, key)


def changed_operand(dice: random.Random, call: Transfer, comms: int) -> None:
    is_send, is_collective = call.function in SEND_FORMS, call.function in FLOWS
    changes: list[tuple[str, object]] = [("peer", f"({call.peer} + 1) % size{call.comm}")]
    if call.peer in (ANY_SOURCE, "left", "right"):
        changes = [("peer", dice.choice("01"))]
    if comms > 1:
        changes.append(("comm", (call.comm + 1) % comms))
    if is_collective and call.slot is None:
        changes.append(("function", dice.choice(list(FLOWS))))
    if not is_collective:
        changes.append(("tag", "1" if call.tag == "0" else "0"))
    if is_send:
        changes += [("function", dice.choice(list(SEND_FORMS))), ("value", f"({call.value}) + 1")]
    if not is_send and not is_collective:
        changes += [("peer", ANY_SOURCE)] * 3 + [("tag", ANY_TAG)]
    if not is_collective and call.slot is None:
        changes.append(("shape", dice.choice(list(SHAPES))))
    setattr(call, *dice.choice(changes))


def slip(dice: random.Random, body: list[Statement], comms: int) -> None:
    """One small change, as a programmer might make by mistake."""
    places = [(block, k) for block in blocks(body) for k, at in enumerate(block)
              if isinstance(at, (Transfer, Sendrecv, For))
              # Using a message handle wrongly is not what these programs are about.
              and not (isinstance(at, Transfer) and at.function in CLAIMING)]
    if not places:
        return
    block, k = dice.choice(places)
    at, roll = block[k], dice.random()
    if isinstance(at, For):
        at.end += dice.choice([" + 1", " - 1"])
    elif isinstance(at, Sendrecv):
        block[k:k + 1] = [at.send, at.receive]
    elif roll < 0.4 and len(block) > 1:
        other = k + 1 if k + 1 < len(block) else k - 1
        block[k], block[other] = block[other], at
    elif roll < 0.46:
        block[k] = If(dice.choice(["rank0 > 0", "got != 1"]), [at])
    elif roll < 0.5:
        block.insert(k, copy.copy(at))
    elif isinstance(at, Transfer) and at.slot is not None and roll < 0.7:
        at.slot = None
    elif isinstance(at, Transfer):
        changed_operand(dice, at, comms)


def generate(seed: int) -> Program:
    dice = random.Random(seed)
    size = dice.choices([2, 3, 4], [2, 5, 3])[0]
    teams = [Team(0, tuple(range(size)))]
    splits = [add_communicator(dice, size, comm, teams)
              for comm in range(1, dice.choice([1, 1, 2, 2, 3]))]
    habits = Habits(dice, size, teams, has_input=dice.random() < 0.25,
                    wildcards=dice.choice([0, 0.3, 0.7]), nonblocking=dice.choice([0, 0.3, 0.6]),
                    polling=dice.choice([0, 0, 0.5]))
    body: list[Statement] = []
    if dice.random() < 0.55:
        body = conversation(habits, dice.randint(3, 10 - size))
    else:
        for _ in range(dice.randint(1, 3)):
            part = (conversation(habits, 2) if dice.random() < 0.2 else Idioms(habits).any())
            if dice.random() < 0.15:
                part = [For("round0", "input" if habits.has_input else "2", part)]
            body += part
    # About half of all slips do no harm.
    for _ in range(dice.choices([0, 1, 2], [1, 7, 2])[0]):
        slip(dice, body, len(splits) + 1)
    return Program(seed, size, habits.has_input, [*splits, *body])
