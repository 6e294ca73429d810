"""Writes a program as the C function PROGRAM(argc, argv), and sets the line of each call.

The seed chooses where the variables live, which blocks become helpers, which calls go through a
wrapper, and whether requests are persistent. None of that changes what the program does."""

import random
import re

from differential.description import (FLOWS, INPUTS, SEND_FORMS, SHAPES, SLOTS, VARIABLES, Assign,
                                      Complete, For, GetCount, If, Program, Sendrecv, Split,
                                      Statement, Transfer, While, statements)

STATUS_FIELDS = {"source": "status.MPI_SOURCE", "tag": "status.MPI_TAG"}
SCALARS = [name for name in VARIABLES if name not in (*STATUS_FIELDS, "length", "box")]
FIELDS = [f"int {', '.join(SCALARS[:9])};", f"int {', '.join(SCALARS[9:])};",
          f"int out, box[{SLOTS}], outbox[{SLOTS}], indices[{SLOTS}], pair[2], all[4], polls;",
          "int each[4];", "float real;", "double sum;", "MPI_Comm comm0, comm1, comm2;",
          f"MPI_Request requests[{SLOTS}];", "MPI_Status status;", "MPI_Message message;"]
# Each is written with a $ before it, which stands for the way to reach it.
NAME = re.compile(rf"\b({'|'.join(VARIABLES)})\b")
COLLECTIVE_ARGUMENTS = {
    "Barrier": "",
    "Allreduce": "&{out}, &{to}, 1, MPI_INT, MPI_SUM, ",
    "Scan": "&{out}, &{to}, 1, MPI_INT, MPI_SUM, ",
    "Exscan": "&{out}, $pair, 1, MPI_INT, MPI_SUM, ",
    "Alltoall": "$all, 1, MPI_INT, $each, 1, MPI_INT, ",
    "Reduce": "&{out}, &{to}, 1, MPI_INT, MPI_SUM, {root}, ",
    "Bcast": "&{to}, 1, MPI_INT, {root}, ",
    "Allgather": "&{out}, 1, MPI_INT, $all, 1, MPI_INT, ",
    "Gather": "&{out}, 1, MPI_INT, $all, 1, MPI_INT, {root}, ",
    "Scatter": "$all, 1, MPI_INT, $pair, 1, MPI_INT, {root}, ",
}
COMPLETION_ARGUMENTS = {
    "Wait": "{first}, {status}",
    "Test": "{first}, &$flag, {status}",
    "Waitall": "{count}, {first}, MPI_STATUSES_IGNORE",
    "Testall": "{count}, {first}, &$flag, MPI_STATUSES_IGNORE",
    "Waitany": "{count}, {first}, &$index, {status}",
    "Testany": "{count}, {first}, &$index, &$flag, {status}",
    "Waitsome": "{count}, {first}, &$index, $indices, MPI_STATUSES_IGNORE",
    "Testsome": "{count}, {first}, &$index, $indices, MPI_STATUSES_IGNORE",
}
PROBE_ARGUMENTS = {"Probe": "", "Iprobe": ", &$flag", "Mprobe": ", &$message",
                   "Improbe": ", &$flag, &$message"}
WRAPPERS = {"Send": "MPI_Send(buffer, 1, MPI_INT, peer, tag, comm);",
            "Recv": "MPI_Recv(buffer, 1, MPI_INT, peer, tag, comm, status);"}

Line = tuple[str, list[Statement]]  # its text, and the calls that are made there


def in_c(expression: str) -> str:
    return NAME.sub(lambda name: "$" + STATUS_FIELDS.get(name[0], name[0]), expression)


def status_of(call: Transfer | Complete) -> str:
    return "&$status" if call.has_status else "MPI_STATUS_IGNORE"


def send_buffer(call: Transfer) -> str:
    return "$out" if call.slot is None else f"$outbox[{in_c(call.slot)}]"


def data(call: Transfer) -> str:
    count, is_real = SHAPES[call.shape]
    single = send_buffer(call) if call.function in SEND_FORMS else in_c(call.target())
    buffer = "&$real" if is_real else "$pair" if call.shape == "pair" else f"&{single}"
    return f"{buffer}, {count}, {'MPI_FLOAT' if is_real else 'MPI_INT'}"


def envelope(call: Transfer) -> str:
    return f"{in_c(call.peer)}, {in_c(call.tag)}"


def preparation(call: Transfer) -> list[str]:
    if call.function == "Bcast":
        return [f"if ($rank{call.comm} == {in_c(call.peer)})",
                f"    {in_c(call.target())} = {in_c(call.value)};"]
    if call.shape == "pair" and call.function in SEND_FORMS:
        return [f"$pair[0] = {in_c(call.value)};"]
    has_value = call.function in (*SEND_FORMS, *FLOWS) and call.function != "Barrier"
    return [f"{send_buffer(call)} = {in_c(call.value)};"] if has_value else []


def transfer_call(call: Transfer, persists: bool) -> str:
    comm = f"$comm{call.comm}"
    if call.function in FLOWS:
        arguments = COLLECTIVE_ARGUMENTS[call.function].format(
            out=send_buffer(call), to=in_c(call.target()), root=in_c(call.peer)) + comm
    elif call.function == "Mrecv":
        arguments = f"{data(call)}, &$message"
    elif call.function in ("Recv", *SEND_FORMS):
        arguments = f"{data(call)}, {envelope(call)}, {comm}"
    else:
        arguments = f"{envelope(call)}, {comm}{PROBE_ARGUMENTS[call.function]}"
    if call.slot is not None:
        request = f"&$requests[{in_c(call.slot)}]"
        if persists and call.function in ("Recv", *SEND_FORMS):
            return f"MPI_{call.function}_init({arguments}, {request}); MPI_Start({request});"
        return f"MPI_I{call.function.lower()}({arguments}, {request});"
    if call.function not in (*SEND_FORMS, *FLOWS):
        arguments += f", {status_of(call)}"
    return f"MPI_{call.function}({arguments});"


def release(slot: str) -> list[str]:
    """Of a persistent request that has finished."""
    return [f"if ($requests[{slot}] != MPI_REQUEST_NULL)",
            f"    MPI_Request_free(&$requests[{slot}]);"]


def plain(*texts: str) -> list[Line]:
    return [(text, []) for text in texts]


def braced(head: str, body: list[Line]) -> list[Line]:
    return [(f"{head} {{".lstrip(), []), *((f"    {text}", calls) for text, calls in body),
            ("}", [])]


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(f"style {seed}")
        self.home = self.random.choice(["locals", "struct", "heap", "global"])
        self.persists = self.random.random() < 0.15
        self.wraps = self.random.random() < 0.3
        self.wrapped: dict[str, list[Statement]] = {name: [] for name in WRAPPERS}
        self.helpers: list[list[Line]] = []

    def transfer(self, call: Transfer) -> list[Line]:
        if self.wraps and call.function in WRAPPERS and call.slot is None and call.shape == "int":
            self.wrapped[call.function].append(call)
            return plain(*preparation(call),
                         f"{call.function.lower()}_{self.seed}({data(call).split(',')[0]}, "
                         f"{envelope(call)}, $comm{call.comm}, {status_of(call)});")
        freeing = release(in_c(call.slot)) if self.persists and call.slot is not None else []
        return [*plain(*freeing, *preparation(call)), (transfer_call(call, self.persists), [call])]

    def split(self, at: Split) -> list[Line]:
        how = (f"dup($comm{at.parent}" if at.colour is None
               else f"split($comm{at.parent}, {in_c(at.colour)}, {in_c(at.key)}")
        return [(f"MPI_Comm_{how}, &$comm{at.new});", [at]), *self.numbers(at.new)]

    def numbers(self, comm: int) -> list[Line]:
        return plain(*(f"MPI_Comm_{what}($comm{comm}, &${what}{comm});"
                       for what in ("rank", "size")))

    def statement(self, at: Statement) -> list[Line]:
        if isinstance(at, Assign):
            return plain(f"{in_c(at.variable)} = {in_c(at.value)};")
        if isinstance(at, If):
            return [*braced(f"if ({in_c(at.condition)})", self.block(at.then)),
                    *(braced("else", self.block(at.otherwise)) if at.otherwise else [])]
        if isinstance(at, While):
            counting = plain("$polls++;") if self.random.random() < 0.04 else []
            return braced(f"while ({in_c(at.condition)})", self.block(at.body) + counting)
        if isinstance(at, For):
            name = in_c(at.variable)
            return braced(f"for ({name} = 0; {name} < {in_c(at.end)}; {name}++)",
                          self.block(at.body))
        if isinstance(at, Transfer):
            return self.transfer(at)
        if isinstance(at, Sendrecv):
            return [*plain(*preparation(at.send)),
                    (f"MPI_Sendrecv({data(at.send)}, {envelope(at.send)}, {data(at.receive)}, "
                     f"{envelope(at.receive)}, $comm{at.send.comm}, {status_of(at.receive)});",
                     [at])]
        if isinstance(at, Complete):
            arguments = COMPLETION_ARGUMENTS[at.function].format(
                first=f"&$requests[{in_c(at.slot)}]", count=in_c(at.count), status=status_of(at))
            return [(f"MPI_{at.function}({arguments});", [at])]
        if isinstance(at, GetCount):
            return plain("MPI_Get_count(&$status, MPI_INT, &$count);")
        if isinstance(at, Split):
            return self.split(at)
        return plain("for (int n = 1; n < 40; n++)", "    $sum += $sum > n ? 0.5 / n : $got;")

    def block(self, body: list[Statement]) -> list[Line]:
        lines = [line for statement in body for line in self.statement(statement)]
        if self.home == "locals" or len(lines) < 2 or self.random.random() > 0.3:
            return lines
        name = f"part_{self.seed}_{len(self.helpers)}"
        parameter, argument = ((f"struct state_{self.seed} *s", "s") if self.home != "global"
                               else ("void", ""))
        self.helpers.append(braced(f"static void {name}({parameter})", lines))
        if self.random.random() < 0.2:
            return braced("", plain(f"void (*next)({parameter}) = {name};", f"next({argument});"))
        return plain(f"{name}({argument});")

    def entry(self, program: Program) -> list[Line]:
        everything = statements(program.body)
        lines = plain("$comm0 = MPI_COMM_WORLD;", f"for (int n = 0; n < {SLOTS}; n++)",
                      "    $requests[n] = MPI_REQUEST_NULL;") + self.numbers(0)
        if program.has_input:
            lines += plain("$input = argc > 1 ? atoi(argv[1]) : 0;",
                           f"if ($input < 0 || $input >= {INPUTS})", "    $input = 0;")
        attaches = any(isinstance(at, Transfer) and at.function == "Bsend" for at in everything)
        if attaches:
            lines += plain("static char room[8192];", "MPI_Buffer_attach(room, sizeof room);")
        lines += self.block(program.body)
        if self.persists:
            lines += braced(f"for (int n = 0; n < {SLOTS}; n++)", plain(*release("n")))
        if attaches:
            lines += plain("void *attached;", "MPI_Buffer_detach(&attached, &$count);")
        return lines + plain(*(f"MPI_Comm_free(&$comm{at.new});" for at in everything
                               if isinstance(at, Split)))

    def program(self, program: Program) -> list[Line]:
        entry = self.entry(program)
        state = f"struct state_{self.seed}"
        lines = plain(f"/* Seed {self.seed}, for {program.size} processes. */", "#include <mpi.h>",
                      "#include <stdlib.h>")
        if self.home == "locals":
            start = [re.sub(r"([,;])", r" = {0}\1", field) for field in FIELDS]
        else:
            lines += plain(f"{state} {{", *(f"    {field}" for field in FIELDS), "};")
            start = [f"{state} state = {{0}}, *s = &state;"]
        if self.home == "heap":
            start = [f"{state} *s = calloc(1, sizeof *s);"]
            entry += plain("free(s);")
        if self.home == "global":
            lines += plain(f"static {state} g{self.seed};")
            start = [f"g{self.seed} = ({state}){{0}};"]
        for name, calls in self.wrapped.items():
            if calls:
                lines += braced(f"static void {name.lower()}_{self.seed}(int *buffer, int peer, "
                                "int tag, MPI_Comm comm, MPI_Status *status)",
                                [(WRAPPERS[name], calls)])
        lines += [line for helper in self.helpers for line in helper]
        return lines + braced("void PROGRAM(int argc, char **argv)", plain(*start) + entry)


def write(program: Program) -> str:
    writer = Writer(program.seed)
    lines = writer.program(program)
    for number, (_, calls) in enumerate(lines, 1):
        for call in calls:
            assert isinstance(call, (Transfer, Sendrecv, Complete, Split))
            call.line = number
    way = {"locals": "", "global": f"g{program.seed}."}.get(writer.home, "s->")
    return "".join(text.replace("$", way) + "\n" for text, _ in lines)


def main_calling(function: str) -> str:
    return ("#include <mpi.h>\n"
            f"void {function}(int argc, char **argv);\n"
            "int main(int argc, char **argv) {\n"
            "    MPI_Init(&argc, &argv);\n"
            f"    {function}(argc, argv);\n"
            "    MPI_Finalize();\n"
            "    return 0;\n"
            "}\n")
