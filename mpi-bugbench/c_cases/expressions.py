"""Random expressions. They have no effects, and are defined for all values of their operands."""

import random
from dataclasses import dataclass, field

NARROW = ["u1", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
WIDE = ["i128", "u128"]
SUFFIXES = {"f32": "f", "f64": "", "f80": "l"}
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
SPECIAL_FLOATS = ["0.0", "-0.0", "1.0", "0.5", "-2.5", "27.0", "0.1", "INFINITY", "-INFINITY",
                  "NAN", "FLT_MIN", "FLT_MAX", "FLT_TRUE_MIN", "DBL_MIN", "DBL_MAX", "DBL_EPSILON",
                  "DBL_TRUE_MIN", "0x1p31", "0x1p63", "-0x1p63", "16777217.0", "LDBL_MAX",
                  "LDBL_MIN", "LDBL_TRUE_MIN"]
UNARY_LIBM = """sqrt cbrt exp exp2 expm1 log log2 log10 log1p logb sin cos tan asin acos atan sinh
    cosh tanh asinh acosh atanh erf erfc tgamma lgamma floor ceil round rint nearbyint trunc
    fabs""".split()
BINARY_LIBM = "pow atan2 fmod remainder fdim hypot nextafter".split()
CLASSIFIERS = "isnan isinf isfinite isnormal".split()


def width(kind: str) -> int:
    return int(kind[1:])


def is_float(kind: str) -> bool:
    return kind[0] == "f"


def convert(text: str, source: str, target: str) -> str:
    if is_float(source) and not is_float(target) and target != "u1":
        return f"{target}_of_{source}({text})"
    return text if source == target else f"(({target}){text})"


@dataclass(frozen=True)
class Place:
    """Something that can be assigned to. A `#` in its text stands for any index."""

    text: str
    kind: str
    has_address: bool = True


@dataclass
class Expressions:
    dice: random.Random
    kinds: list[str]
    uses_libm: bool = False
    uses_builtins: bool = False
    places: list[Place] = field(default_factory=list)
    readings: list[Place] = field(default_factory=list)  # which cannot be assigned to

    def kind(self) -> str:
        return self.dice.choice(self.kinds)

    def literal(self, kind: str) -> str:
        dice = self.dice
        if is_float(kind):
            if dice.random() < 0.25:
                return f"(({kind}){dice.choice(SPECIAL_FLOATS)})"
            scale = dice.choice([1, 1, 10, 1e3, 1e10, 1e19])
            return f"({dice.uniform(-scale, scale):.{dice.choice([1, 3, 20])}e}{SUFFIXES[kind]})"
        bits = width(kind)
        # One bit set a little above half of a float's last place shows rounding twice.
        near_tie = 1 << bits - 1 >> 1 | 1 << bits - 1 >> 25 | 1
        number = dice.choice([dice.randrange(-3, 10), dice.randrange(100), dice.getrandbits(bits),
                              dice.getrandbits(bits), near_tie,
                              (1 << dice.randrange(bits + 1)) - dice.randrange(2),
                              (1 << bits - 1) - dice.randrange(2)]) % (1 << bits)
        if bits > 64:
            return f"(({kind})((u128){number >> 64:#x}u << 64 | {number % (1 << 64):#x}u))"
        return f"(({kind}){number:#x}u)"

    def index(self) -> str:
        plain = [place for place in self.places + self.readings
                 if "#" not in place.text and not is_float(place.kind)]
        if plain and self.dice.random() < 0.6:
            return f"(u32){self.dice.choice(plain).text}"
        return f"{self.dice.randrange(64)}u"

    def spell(self, place: Place) -> str:
        first, *rest = place.text.split("#")
        return first + "".join(self.index() + part for part in rest)

    def leaf(self, kind: str) -> str:
        readable = self.places + self.readings
        if not readable or self.dice.random() < 0.2:
            return self.literal(kind)
        place = self.dice.choice(readable)
        return convert(f"(({place.kind}){self.spell(place)})", place.kind, kind)

    def value(self, kind: str, depth: int = 2) -> str:
        """An expression of exactly that type."""
        if depth == 0 or self.dice.random() < 0.1:
            return self.leaf(kind)
        roll = self.dice.random()
        if roll < 0.15:
            source = self.kind()
            return convert(self.value(source, depth - 1), source, kind)
        if roll < 0.22:
            return (f"(({kind})({self.condition(depth - 1)} ? {self.value(kind, depth - 1)} : "
                    f"{self.value(kind, depth - 1)}))")
        if roll < 0.27 or kind == "u1":
            return f"(({kind}){self.condition(depth - 1)})"
        if is_float(kind):
            is_call = self.uses_libm and roll < 0.8
            text = self.libm(kind, depth - 1) if is_call else self.real(kind, depth - 1)
        else:
            is_call = self.uses_builtins and roll < 0.8
            text = self.builtin(depth - 1) if is_call else self.integer(kind, depth - 1)
        return f"(({kind})({text}))"

    def condition(self, depth: int = 1) -> str:
        dice, kind = self.dice, self.kind()
        roll = dice.random()
        if depth > 0 and roll < 0.2:
            joint = dice.choice(["&&", "||"])
            return f"({self.condition(depth - 1)} {joint} !{self.condition(depth - 1)})"
        if is_float(kind) and roll < 0.45:
            x = self.value(kind, depth)
            return dice.choice([f"(!!{dice.choice(CLASSIFIERS)}({x}))",
                                f"(!!signbit({dice.choice('+-')}tidy_{kind}({x})))",
                                f"(fpclassify({x}) == FP_{dice.choice(['ZERO', 'SUBNORMAL'])})",
                                f"isunordered({x}, {self.leaf(kind)})",
                                f"islessgreater({x}, {self.leaf(kind)})"])
        if not is_float(kind) and roll < 0.4:
            return f"(({self.value(kind, depth)} & {dice.choice([1, 2, 3])}) != 0)"
        other = kind if dice.random() < 0.7 else self.kind()
        return f"({self.value(kind, depth)} {dice.choice(COMPARISONS)} {self.value(other, depth)})"

    def integer(self, kind: str, depth: int) -> str:
        dice = self.dice
        a, b = self.value(kind, depth), self.value(kind, depth)
        bits = max(width(kind), 32)
        operator = dice.choice("+ - * + - * / % & | ^ << >> ~ neg signed".split())
        if operator in "+-*":
            return f"(u{bits}){a} {operator} (u{bits}){b}"
        if operator in "/%":
            divisor = dice.choice([b, self.value(dice.choice(["i8", "u16"]), depth)])
            return f"{a} {operator} ({kind})(({divisor} | 1) & ~{dice.choice([2, 4, 64])})"
        if operator in ("<<", ">>"):
            amount = dice.choice([f"({b} & {bits - 1})", str(dice.randrange(bits))])
            return f"(u{bits}){a} << {amount}" if operator == "<<" else f"{a} >> {amount}"
        if operator == "signed":
            half = f"i{bits // 2}"
            return f"(i{bits})({half}){a} {dice.choice('+-*')} ({half}){b}"
        return {"~": f"~{a}", "neg": f"-(u{bits}){a}"}.get(operator, f"{a} {operator} {b}")

    def real(self, kind: str, depth: int) -> str:
        a = self.value(kind, depth)
        if self.dice.random() < 0.1:
            return f"-{a}"
        return f"{a} {self.dice.choice('+-*/')} {self.value(kind, depth)}"

    def libm(self, kind: str, depth: int) -> str:
        dice, suffix = self.dice, SUFFIXES[kind]
        a, b = self.value(kind, depth), self.value(kind, depth)
        roll = dice.random()
        if roll < 0.5:
            return f"{dice.choice(UNARY_LIBM)}{suffix}({a})"
        if roll < 0.7:
            return f"{dice.choice(BINARY_LIBM)}{suffix}({a}, {b})"
        # Which of two zeros is the greater is left open.
        return dice.choice([
            f"{dice.choice(['fmin', 'fmax'])}{suffix}({a}, {b}) + 0",
            f"copysign{suffix}({a}, {dice.choice('+-')}tidy_{kind}({b}))",
            f"fma{suffix}({a}, {b}, {self.leaf(kind)})",
            f"{dice.choice(['ldexp', 'scalbn'])}{suffix}({a}, {self.leaf('i8')})",
            f"frexp{suffix}({a}, &(int){{0}})", f"modf{suffix}({a}, &({kind}){{0}})",
            f"{dice.choice(['lround', 'llrint'])}{suffix}(i32_of_{kind}({a}) / 4.0)",
            f"ilogb{suffix}({a})", f"__builtin_powi{suffix}({a}, {self.leaf('i8')} % 9)",
            f"{dice.choice(['creal', 'cimag', 'cabs'])}{suffix}(__builtin_complex({a}, {b}) "
            f"{dice.choice('+*/')} __builtin_complex({self.leaf(kind)}, {self.leaf(kind)}))"])

    def builtin(self, depth: int) -> str:
        dice = self.dice
        kind, suffix = dice.choice([("u32", ""), ("u64", "ll")])
        a, b = self.value(kind, depth), self.value(self.kind(), depth)
        size = dice.choice([8, 16, 32, 64])
        checked = dice.choice(NARROW[1:])
        return dice.choice([
            f"__builtin_{dice.choice(['popcount', 'parity', 'ffs', 'clrsb'])}{suffix}({a})",
            f"__builtin_{dice.choice(['clz', 'ctz'])}{suffix}({a} | {1 << dice.randrange(31)})",
            f"__builtin_bswap{max(size, 16)}({a})", f"__builtin_bitreverse{size}({a})",
            f"__builtin_rotate{dice.choice(['left', 'right'])}{size}({a}, {b})",
            f"__builtin_{dice.choice(['add', 'sub', 'mul'])}_overflow({self.value(checked, depth)},"
            f" {dice.choice([b, self.value(checked, depth)])}, &({checked}){{0}})",
            f"__builtin_elementwise_{dice.choice(['min', 'max', 'add_sat', 'sub_sat'])}"
            f"((i{width(kind)}){a}, (i{width(kind)}){b})",
            f"__builtin_expect({a}, 1)", f"{suffix}abs((i{width(kind)}){a} | 1)",
            f"{suffix}div({a}, {dice.choice([-7, 3, 1000])}).{dice.choice(['quot', 'rem'])}"])
