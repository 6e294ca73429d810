"""One case: a function of random data and statements, and the values to look at after it."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from c_cases.expressions import NARROW, WIDE, Expressions, Place, convert, is_float, width

REAL = NARROW + ["f32", "f64"] * 3
LONG_LOOP_ROUNDS = 20000
MOST_VALUES = 14


@dataclass(frozen=True)
class Topic:
    kinds: list[str]
    parts: str = ""  # the methods of Case that add its data, and its statements beyond assignments


TOPICS = {
    "integers": Topic(NARROW),
    "128 bits": Topic(NARROW + WIDE * 6 + ["f64"]),
    "floats": Topic(REAL),
    "long double": Topic(["i32", "i64", "u64", "f32", "f64"] + ["f80"] * 6, "variadic"),
    "libm": Topic(["i32", "f32", "f32", "f64", "f64", "f80"]),
    "builtins": Topic(NARROW, "atomics"),
    "bit-fields": Topic(NARROW, "bit_fields"),
    "unions": Topic(NARROW, "union array"),
    "pointers": Topic(NARROW + ["f64"], "array array pointer pointer linked_list"),
    "structs": Topic(REAL, "struct struct"),
    "calls": Topic(REAL, "function function recursion variadic"),
    "control": Topic(NARROW, "array jumps"),
    "memory": Topic(NARROW, "array array block_moves"),
    "mixed": Topic(REAL, "array pointer struct bit_fields union function jumps block_moves"),
}

# The checker runs the statements; or it skips some: behind an opaque branch, in a long loop, or
# twice over, after which it must not take different values to be equal.
MODES = ["run", "branch", "loop", "twice"]


class Case:
    def __init__(self, name: str, topic: str, mode: str, dice: random.Random) -> None:
        self.name, self.dice = name, dice
        self.terms = Expressions(dice, TOPICS[topic].kinds, topic == "libm", topic == "builtins")
        self.outside: list[str] = []
        self.declarations: list[str] = []
        self.arrays: list[tuple[str, str, int]] = []
        self.names = 0
        self.zero = "0" if mode == "run" else "hidden_zero()"
        self.actions: list[Callable[[], str]] = [self.assignment, self.assignment, self.update]
        self.controls: list[Callable[[int], str]] = [self.choice, self.loop]
        self.terms.readings += [Place(f"given[{dice.randrange(4)}]", "i32")]
        for _ in range(4):
            self.scalar()
        for part in TOPICS[topic].parts.split():
            getattr(self, part)()
        self.values = self.looks()
        self.body = [self.block(2, 2), self.skipped(mode), self.block(1, 1)]

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}_{self.name}"

    def declare(self, declarator: str, initial: Callable[[Callable[[str], str]], str]) -> None:
        """`initial` builds the initialiser, given a way to get a value of a type."""
        storage = self.dice.choice(["auto", "auto", "auto", "static", "global"])
        if storage == "auto":
            self.declarations.append(f"{declarator} = {initial(self.terms.leaf)};")
        else:
            lines = self.declarations if storage == "static" else self.outside
            lines.append(f"static {declarator} = {initial(self.terms.literal)};")

    def scalar(self) -> None:
        name, kind = self.fresh("v"), self.terms.kind()
        self.declare(f"{kind} {name}", lambda value: value(kind))
        self.terms.places.append(Place(name, kind))

    def array(self) -> None:
        dice = self.dice
        kind = self.arrays[0][1] if self.arrays else dice.choice(self.terms.kinds[1:])
        name, length = self.fresh("a"), dice.choice([2, 3, 5, 8, 12, 40, 700])

        def initial(value: Callable[[str], str]) -> str:
            return "{" + ", ".join(value(kind) for _ in range(min(length, 5))) + "}"

        if dice.random() < 0.25:
            self.declarations.append(f"{kind} *{name} = calloc({length}, sizeof *{name});")
        elif dice.random() < 0.15:
            self.declarations.append(
                f"{kind} *{name} = malloc({length} * sizeof *{name}); for (int i = 0; i < {length}"
                f" + {self.zero}; i++) {name}[i] = "
                f"{dice.choice(['i', self.terms.literal(kind)])};")
        elif dice.random() < 0.2:
            self.declarations.append(f"{kind} {name}[{length} + !given[0]]; "
                                     f"memset({name}, {dice.randrange(64)}, sizeof {name});")
        else:
            self.declare(f"{kind} {name}[{length}]", initial)
        self.arrays.append((name, kind, length))
        self.terms.places += [Place(f"{name}[# % {length}]", kind)] * 2

    def element(self) -> str:
        name, _, length = self.dice.choice(self.arrays)
        return f"({name} + {self.terms.index()} % {length})"

    def pointer(self) -> None:
        """One that roams among objects of its type, and one that steps through an array."""
        dice, terms = self.dice, self.terms
        array, kind, length = dice.choice(self.arrays)
        roaming, stepping, indirect = self.fresh("p"), self.fresh("q"), self.fresh("pp")
        self.declarations.append(f"{kind} *{roaming} = {self.element()}, *{stepping} = {array}, "
                                 f"**{indirect} = &{roaming};")

        def address() -> str:
            return "&" + terms.spell(dice.choice(
                [place for place in terms.places if place.kind == kind and place.has_address]))

        terms.places += [Place(f"(*{roaming})", kind), Place(f"(*{stepping})", kind),
                         Place(f"(**{indirect})", kind)]
        terms.readings += [Place(f"({stepping} - {array})", "i64"),
                           Place(f"({stepping} < {array} + {dice.randrange(length + 1)})", "i32"),
                           Place(f"({roaming} == {stepping})", "i32"),
                           Place(f"((uintptr_t){stepping} - (uintptr_t){array})", "u64")]
        self.actions += [
            lambda: f"{dice.choice([roaming, '*' + indirect])} = {address()};",
            lambda: f"{roaming} = {terms.condition(0)} ? {address()} : {address()};",
            lambda: f"if (++{stepping} == {array} + {length}) {stepping} -= {length};",
            lambda: f"{stepping} = {stepping} > {array} ? {stepping} - 1 : &{array}[{length - 1}];",
            lambda: f"{stepping} = ({kind} *)((uintptr_t){array} + "
                    f"{terms.index()} % {length} * sizeof({kind}));",
            lambda: f"((u8 *){roaming})[0] ^= {terms.leaf('u8')};",
            lambda: f"memcpy(&{roaming}, &{stepping}, sizeof {roaming});"]

    def linked_list(self) -> None:
        node, head, kind = self.fresh("Node"), self.fresh("head"), self.terms.kind()
        self.outside.append(f"struct {node} {{ {kind} value; struct {node} *next; }};")
        self.declarations.append(f"struct {node} *{head} = &(struct {node}){{1, "
                                 f"&(struct {node}){{0}}}};")
        self.terms.places += [Place(f"{head}->value", kind), Place(f"{head}->next->value", kind)]
        self.actions += [
            lambda: f"{{ struct {node} *added = malloc(sizeof *added); *added = (struct {node})"
                    f"{{{self.terms.value(kind, 1)}, {head}}}; {head} = added; }}",
            lambda: f"if ({head}->next->next) {head} = {head}->next;"]

    def record(self, keyword: str, members: list[str], places: list[Place]) -> tuple[str, str]:
        """Declares an array of a new type, whose elements get copied. Returns both names."""
        dice, terms = self.dice, self.terms
        record, name, length = self.fresh("T"), self.fresh("s"), dice.choice([1, 2, 3, 10])
        is_packed = dice.random() < 0.2
        self.outside.append(f"typedef {keyword} {'__attribute__((packed)) ' * is_packed}"
                            f"{{ {' '.join(members)} }} {record};")
        if keyword == "struct" and dice.random() < 0.4:
            # Member by member, into fresh memory.
            stores = " ".join(f"{name}[i]{place.text.replace('#', 'j')} = {terms.leaf(place.kind)};"
                              for place in dice.sample(places, len(places)))
            self.declarations.append(
                f"{record} {name}[{length}]; for (int i = 0; i < {length} + "
                f"{self.zero}; i++) for (int j = 0; j < 3; j++) {{ {stores} }}")
        else:
            self.declare(f"{record} {name}[{length}]",
                         lambda value: f"{{{{{value(places[0].kind)}}}}}")
        some = f"{name}[# % {length}]"
        terms.places += [Place(some + place.text, place.kind, place.has_address and not is_packed)
                         for place in places]

        changer = self.fresh("changed")
        inner = replace(terms, places=[replace(place, text="s" + place.text) for place in places],
                        readings=[Place("x", "i32")])
        self.outside.append(f"static {record} {changer}(i32 x, {record} s) "
                            f"{{ {self.assignment(inner)} {self.assignment(inner)} return s; }}")

        def one() -> str:
            return terms.spell(Place(some, ""))

        self.actions += [
            lambda: f"{{ {record} copy = {one()}; {one()} = copy; }}",
            lambda: f"{{ {record} copy = {changer}({terms.leaf('i32')}, {one()}); "
                    f"{one()} = copy; }}",
            lambda: f"{one()} = ({record}){{{terms.value(places[0].kind, 1)}}};"]
        return record, some

    def struct(self) -> None:
        members, places = [], []
        for number in range(self.dice.randint(1, 5)):
            kind, length = self.terms.kind(), self.dice.choice([0, 0, 0, 2, 3]) if number else 0
            members.append(f"{kind} m{number}{f'[{length}]' * bool(length)};")
            places.append(Place(f".m{number}{f'[# % {length}]' * bool(length)}", kind))
        record, some = self.record("struct", members, places)
        reader = self.fresh("last")
        self.outside.append(
            f"static {record} {reader}(int count, ...) {{ va_list list; va_start(list, count); "
            f"{record} s; while (count--) s = va_arg(list, {record}); va_end(list); return s; }}")
        element = Place(some, "")
        self.actions.append(
            lambda: f"{{ {record} copy = {reader}({self.dice.randint(1, 3)}, "
                    f"{', '.join(self.terms.spell(element) for _ in range(3))}); "
                    f"{self.terms.spell(element)} = copy; }}")

    def bit_fields(self) -> None:
        members, places = [], []
        for number in range(self.dice.randint(2, 7)):
            kind = self.dice.choice(NARROW)
            members.append(f"{kind} m{number} : {self.dice.randint(1, width(kind))};")
            places.append(Place(f".m{number}", kind, has_address=False))
        self.record("struct", members, places)

    def union(self) -> None:
        """Its first member covers all of it, so that no byte is left unspecified."""
        self.record("union", ["u64 whole;", "i32 halves[2];", "u16 quarters[4];", "i8 bytes[8];",
                              "struct { u32 low : 11; i32 middle : 21; u32 high; } parts;"],
                    [Place(".whole", "u64"), Place(".halves[# % 2]", "i32", False),
                     Place(".quarters[# % 4]", "u16", False), Place(".bytes[# % 8]", "i8"),
                     Place(".parts.middle", "i32", False), Place(".parts.high", "u32", False)])
        self.actions.append(lambda: self.assignment(
            value=f"((union {{ f32 real; u32 bits; }}){{tidy_f32({self.terms.leaf('f32')})}}).bits",
            kind="u32"))

    def function(self) -> None:
        """Two of one type, for a table. Each has a counter of its own, and a pointer to write."""
        dice, terms = self.dice, self.terms
        result, kinds = terms.kind(), [terms.kind() for _ in range(dice.choice([1, 2, 3, 9]))]
        output = dice.choice([place for place in terms.places if place.has_address])
        parameters = ", ".join([f"{kind} x{number}" for number, kind in enumerate(kinds)]
                               + [f"{output.kind} *out"])
        inner = replace(terms, readings=[], places=[
            *(Place(f"x{number}", kind) for number, kind in enumerate(kinds)),
            Place("(*out)", output.kind), Place("calls", "u32")])
        names, table = [self.fresh("f"), self.fresh("f")], self.fresh("table")
        for name in names:
            self.outside.append(
                f"static {result} {name}({parameters}) {{ static u32 calls; calls++; "
                f"if ({inner.condition(0)}) return {inner.leaf(result)}; {self.assignment(inner)} "
                f"return {inner.value(result)}; }}")
        self.outside.append(f"static {result} (*{table}[])({parameters}) = {{{', '.join(names)}}};")
        self.actions += 2 * [lambda: self.assignment(
            value=f"{dice.choice([*names, f'{table}[{terms.index()} % 2]'])}"
                  f"({', '.join(terms.leaf(kind) for kind in kinds)}, &{terms.spell(output)})",
            kind=result)]

    def recursion(self) -> None:
        name, kind = self.fresh("descend"), self.terms.kind()
        inner = replace(self.terms, readings=[Place("depth", "u32"), Place("(above == &x)", "i32")],
                        places=[Place("x", kind), Place("(*above)", kind)])
        self.outside.append(
            f"static {kind} {name}(u32 depth, {kind} x, {kind} *above) {{ if (!depth) return "
            f"{inner.leaf(kind)}; {self.assignment(inner)} {kind} below = {name}(depth - 1, "
            f"{inner.value(kind, 1)}, &x); return {inner.condition(0)} ? below : "
            f"{inner.value(kind, 1)}; }}")
        self.actions.append(lambda: self.assignment(
            value=f"{name}({self.terms.index()} % 5, {self.terms.leaf(kind)}, &({kind}){{1}})",
            kind=kind))

    def variadic(self) -> None:
        terms, name = self.terms, self.fresh("pick")
        kinds = [terms.kind() for _ in range(self.dice.choice([2, 4, 12]))]
        promoted = ["f64" if kind == "f32" else "i32" if width(kind) < 32 else kind
                    for kind in kinds]
        result = self.dice.choice(promoted)
        inner = replace(terms, readings=[],
                        places=[Place(f"x{number}", kind) for number, kind in enumerate(promoted)])
        reads = " ".join(f"{place.kind} {place.text} = va_arg(copy, {place.kind});"
                         for place in inner.places)
        self.outside.append(
            f"static {result} {name}(int unused, ...) {{ va_list list, copy; "
            f"va_start(list, unused); va_copy(copy, list); {reads} va_end(copy); va_end(list); "
            f"return {inner.value(result)}; }}")
        self.actions.append(lambda: self.assignment(
            value=f"{name}(0, {', '.join(map(terms.leaf, kinds))})", kind=result))

    def atomics(self) -> None:
        dice, terms = self.dice, self.terms
        name, kind = self.fresh("shared"), dice.choice(NARROW[1:])
        self.declare(f"{kind} {name}", lambda value: value(kind))
        terms.places.append(Place(name, kind))
        operations = [f"fetch_{word}" for word in "add sub and or xor nand min max".split()]
        self.actions += [
            lambda: self.assignment(
                value=f"__atomic_{dice.choice([*operations, 'add_fetch', 'exchange_n'])}(&{name}, "
                      f"{terms.leaf(kind)}, __ATOMIC_SEQ_CST)", kind=kind),
            lambda: self.assignment(
                value=f"__sync_val_compare_and_swap(&{name}, {terms.leaf(kind)}, "
                      f"{terms.leaf(kind)})", kind=kind)]

    def block_moves(self) -> None:
        def move() -> str:
            dice, index = self.dice, self.terms.index
            (target, kind, room), (source, _, length) = (dice.choice(self.arrays) for _ in range(2))
            # Part of a float might be a NaN, whose bits are left open.
            unit = width(kind) // 8 if is_float(kind) or dice.random() < 0.5 else 1
            room, length = (count * width(kind) // 8 // unit for count in (room, length))
            most = dice.randint(1, min(room, length))
            size = f"{dice.choice([most, f'{index()} % {most + 1}'])} * {unit}"
            to = f"(char *){target} + {index()} % {room - most + 1} * {unit}"
            origin = f"(char *){source} + {index()} % {length - most + 1} * {unit}"
            return dice.choice([
                f"memset({to}, {index()} % 64, {size});",
                f"{'memmove' if target == source else 'memcpy'}({to}, {origin}, {size});",
                self.assignment(value=f"(memcmp({to}, {origin}, {size}) < 0 && {unit} == 1)",
                                kind="i32")])

        self.actions += [move] * 3

    def jumps(self) -> None:
        self.controls += [self.switch, self.switch, self.goto]

    def assignment(self, terms: Expressions | None = None, value: str = "", kind: str = "") -> str:
        """A given value may have effects, so it is complete before its place is worked out."""
        terms = terms or self.terms
        place = self.dice.choice(terms.places)
        if not value:
            return f"{terms.spell(place)} = {terms.value(place.kind)};"
        return (f"{{ {kind} result = {value}; "
                f"{terms.spell(place)} = {convert('result', kind, place.kind)}; }}")

    def update(self) -> str:
        place = self.dice.choice(self.terms.places)
        operators = ["+=", "-=", "*="] if is_float(place.kind) else ["^=", "|=", "&="]
        if place.kind in ("i8", "u8", "i16", "u16", "u64") and place.has_address:
            operators += ["+=", "-="]
        return (f"{self.terms.spell(place)} {self.dice.choice(operators)} "
                f"{self.terms.value(place.kind, 1)};")

    def block(self, depth: int, least: int = 1) -> str:
        return "\n".join(self.dice.choice(self.controls)(depth - 1)
                         if depth > 0 and self.dice.random() < 0.3
                         else self.dice.choice(self.actions)()
                         for _ in range(self.dice.randint(least, least + 2)))

    def choice(self, depth: int, condition: str = "") -> str:
        other = f" else {{\n{self.block(depth)}\n}}" if self.dice.random() < 0.5 else ""
        return f"if ({condition or self.terms.condition()}) {{\n{self.block(depth)}\n}}{other}"

    def loop(self, depth: int, rounds: str = "") -> str:
        dice, counter = self.dice, self.fresh("i")
        leaves = not rounds or dice.random() < 0.2
        rounds = rounds or str(dice.randint(1, 5))
        self.terms.readings += [Place(counter, "i32")] * 2
        body = self.block(depth)
        if leaves and dice.random() < 0.5:
            body += (f"\nif ({self.terms.condition(0)}) {dice.choice(['break', 'continue'])};\n"
                     + self.block(0))
        del self.terms.readings[-2:]
        return dice.choice([
            f"for (i32 {counter} = 0; {counter} < {rounds}; {counter}++) {{\n{body}\n}}",
            f"{{ i32 {counter} = {rounds}; while ({counter}-- > 0) {{\n{body}\n}} }}",
            f"{{ i32 {counter} = 0; do {{\n{body}\n}} while (({counter} += 2) < {rounds}); }}"])

    def switch(self, depth: int) -> str:
        dice, kind = self.dice, self.dice.choice(["i8", "i32", "i64"])
        labels = [f"case {number}" for number in dice.sample(range(-3, 4), 3)]
        labels += ["case 4 ... 200", "default"]
        arms = "".join(f"{label}:;\n{self.block(depth)}{' break;' * (dice.random() < 0.6)}\n"
                       for label in dice.sample(labels, 4))
        return f"switch ({self.terms.value(kind, 1)} % 7) {{\n{arms}}}"

    def goto(self, depth: int) -> str:
        """Forwards, into the middle of a loop, and through a table of labels."""
        top, middle, left = self.fresh("top"), self.fresh("middle"), self.fresh("left")
        jump = self.dice.choice([f"if ({self.terms.condition(0)}) goto {middle};",
                                 f"goto *({self.terms.condition(0)} ? &&{middle} : &&{top});"])
        self.declarations.insert(0, f"i32 {left};")
        return (f"{left} = {self.dice.randrange(3)}; {jump}\n{top}:;\n{self.block(depth)}\n"
                f"{middle}:;\n{self.block(0)}\nif ({left}-- > 0) goto {top};")

    def skipped(self, mode: str) -> str:
        dice = self.dice
        if mode == "loop":
            return self.loop(dice.randrange(2), f"{LONG_LOOP_ROUNDS} + given[0] % 8")
        if mode == "run":
            return self.block(2, 2)
        self.declarations.append("i32 hidden = hidden_zero();")
        if mode == "branch":
            return f"{self.opaque_control()}\n{self.opaque_data()}\n{self.block(2)}"
        self.declarations.append(f"u64 kept[2][{len(self.values)}];")
        keeping = "".join(f"kept[turn][{number}] = {value};\n"
                          for number, value in enumerate(self.values))
        self.values = [f"kept[0][{number}] == kept[1][{number}]"
                       for number in range(len(self.values))]
        return (f"{self.opaque_data()}\n{self.opaque_control()}\nfor (int turn = 0; turn < 2; "
                f"turn++) {{\n{self.opaque_control()}\n{keeping}}}")

    def opaque_control(self) -> str:
        if self.dice.random() < 0.4:
            return self.loop(1, f"{self.dice.randrange(4)} + hidden")
        return self.choice(1, self.dice.choice(["hidden", "!hidden", "!hidden"]))

    def opaque_data(self) -> str:
        return "\n".join(self.assignment(value=f"{self.dice.randrange(9)} + hidden", kind="i32")
                         for _ in range(self.dice.randrange(3)))

    def looks(self) -> list[str]:
        """Each is a u64. Comparisons show whether two unknown values are taken to be equal."""
        dice, terms = self.dice, self.terms
        values = []
        for place in terms.places + terms.readings[1:]:
            text = place.text.replace("#", f"{dice.randrange(64)}u")
            values += {"f32": [f"bits_of({text})"], "f64": [f"bits_of({text})"],
                       "f80": [f"bits_of({text})", f"bits_of(low_half({text}))"],
                       "i128": [text, f"{text} >> 64"],
                       "u128": [text, f"{text} >> 64"]}.get(place.kind, [text])
        values = dice.sample(values, min(len(values), MOST_VALUES))
        return values + [f"{terms.spell(dice.choice(terms.places))} == "
                         f"{terms.spell(dice.choice(terms.places))}" for _ in range(2)]

    def lines(self) -> list[str]:
        """Up to where the values are looked at."""
        return "\n".join([*self.outside, f"static void {self.name}(void) {{", *self.declarations,
                          *self.body]).splitlines()
