"""Writes a program in the form that oracle/main.c reads. Its lines must have been set."""

import ast
from functools import lru_cache

from differential.description import (ANY_SOURCE, ANY_TAG, CLAIMING, FLOWS, INPUTS, PROBES,
                                      PROC_NULL, SEND_FORMS, SHAPES, SLOTS, VARIABLES, Assign,
                                      Complete, For, GetCount, If, Program, Sendrecv, Split,
                                      Statement, Transfer, While)

CONSTANTS = {ANY_SOURCE: -1, ANY_TAG: -1, PROC_NULL: -2}
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.BitXor: "^",
         ast.Lt: "<", ast.Gt: ">", ast.Eq: "=", ast.NotEq: "!"}
COMPLETION_FORMS = {"Waitany": "one-of", "Testany": "one-of", "Waitsome": "some-of",
                    "Testsome": "some-of"}
HIDDEN_SLOT = str(SLOTS)  # this and the next hold the requests of blocking calls


def address_terms(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript):
        return f"{address_terms(node.value)} {terms(node.slice)} +"
    assert isinstance(node, ast.Name)
    return str(VARIABLES.index(node.id))


def terms(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return str(node.value)
    if isinstance(node, ast.BinOp):
        return f"{terms(node.left)} {terms(node.right)} {SIGNS[type(node.op)]}"
    if isinstance(node, ast.Compare):
        return f"{terms(node.left)} {terms(node.comparators[0])} {SIGNS[type(node.ops[0])]}"
    if isinstance(node, ast.Name) and node.id in CONSTANTS:
        return str(CONSTANTS[node.id])
    return f"{address_terms(node)} @"


@lru_cache(maxsize=None)
def postfix(expression: str) -> str:
    return terms(ast.parse(expression, mode="eval").body)


@lru_cache(maxsize=None)
def address(variable: str) -> str:
    return address_terms(ast.parse(variable, mode="eval").body)


class Lowering:
    def __init__(self) -> None:
        self.code: list[str] = []

    def emit(self, action: str, form: str = "plain", line: int = 0, target: str = "0",
             **arguments: object) -> None:
        """The target is in postfix already."""
        self.code.append(f"{action} {form} {line},target {target}" + "".join(
            f",{name} {postfix(str(value))}" for name, value in arguments.items()))

    def start(self, call: Transfer, line: int, slot: str) -> None:
        count, is_real = SHAPES[call.shape]
        target = address(call.target()) if call.shape == "int" else "0"
        if call.function in FLOWS:
            kind = 2 * list(FLOWS).index(call.function) + (call.slot is None)
            has_root = FLOWS[call.function] in ("from-root", "to-root")
            has_result = call.function in ("Allreduce", "Bcast", "Reduce", "Scan")
            self.emit("join", FLOWS[call.function], line, target if has_result else "0", slot=slot,
                      comm=call.comm, peer=call.peer if has_root else 0, tag=kind + 2,
                      value=call.value)
            return
        envelope = {"slot": slot, "comm": call.comm, "peer": call.peer, "tag": call.tag,
                    "count": count, "is_real": int(is_real)}
        if call.function in SEND_FORMS:
            self.emit("send", SEND_FORMS[call.function], line, "0", value=call.value, **envelope)
        else:
            self.emit("receive", "claiming" if call.function in CLAIMING else "plain", line,
                      target, **envelope)

    def transfer(self, call: Transfer) -> None:
        if call.function in PROBES:
            self.emit("probe", "claiming" if call.function in CLAIMING else "plain", call.line,
                      comm=call.comm, peer=call.peer, tag=call.tag,
                      polls=int(call.function.startswith("I")), has_status=int(call.has_status))
        elif call.slot is None:
            self.start(call, call.line, HIDDEN_SLOT)
            self.statement(Complete("Wait", HIDDEN_SLOT, "1", call.has_status, call.line))
        else:
            self.start(call, call.line, call.slot)

    def guarded(self, condition: str, body: list[Statement], then_go_to: str = "?") -> None:
        """Skips the body, and the jump that follows it, unless the condition holds."""
        test = len(self.code)
        self.emit("unless", target="?", value=condition)
        self.block(body)
        self.emit("unless", target=then_go_to)
        self.land(test)

    def land(self, jump: int) -> None:
        self.code[jump] = self.code[jump].replace("?", str(len(self.code)))

    def statement(self, at: Statement) -> None:
        if isinstance(at, Assign):
            self.emit("set", target=address(at.variable), value=at.value)
        elif isinstance(at, If):
            self.guarded(at.condition, at.then)
            jump = len(self.code) - 1
            self.block(at.otherwise)
            self.land(jump)
        elif isinstance(at, While):
            self.guarded(at.condition, at.body, str(len(self.code)))
        elif isinstance(at, For):
            self.block([Assign(at.variable, "0"),
                        While(f"{at.variable} < ({at.end})",
                              [*at.body, Assign(at.variable, f"{at.variable} + 1")])])
        elif isinstance(at, Transfer):
            self.transfer(at)
        elif isinstance(at, Sendrecv):
            self.start(at.send, at.line, HIDDEN_SLOT)
            self.start(at.receive, at.line, f"{HIDDEN_SLOT} + 1")
            self.statement(Complete("Waitall", HIDDEN_SLOT, "2", at.receive.has_status, at.line))
        elif isinstance(at, Complete):
            self.emit("complete", COMPLETION_FORMS.get(at.function, "plain"), at.line, slot=at.slot,
                      count=at.count, polls=int(at.function.startswith("Test")),
                      has_status=int(at.has_status))
        elif isinstance(at, GetCount):
            self.statement(Assign("count", "length"))
        elif isinstance(at, Split):
            self.emit("join", "split", at.line, str(at.new), slot=HIDDEN_SLOT, comm=at.parent,
                      tag=int(at.colour is None), value=at.colour or 0, key=at.key)
            self.statement(Complete("Wait", HIDDEN_SLOT, line=at.line))

    def block(self, body: list[Statement]) -> None:
        for statement in body:
            self.statement(statement)


def lower(program: Program) -> str:
    lowering = Lowering()
    lowering.block(program.body)
    lowering.emit("end")
    return "\n".join([f"{program.size} {INPUTS if program.has_input else 1}", *lowering.code, ""])
