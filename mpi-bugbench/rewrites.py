"""Rewrites a C program in ways that change nothing that it does. Lines keep their numbers."""

import random
import re
from collections.abc import Iterator

from calls import COMMENT_OR_LITERAL

DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
NAME = re.compile(r"(?<![\w.])\d[\w.]*|([A-Za-z_]\w*)")
KEYWORDS = set("""auto break case char const continue default do double else enum extern float for
    goto if inline int long register restrict return short signed sizeof static struct switch
    typedef typeof union unsigned void volatile while asm main""".split())


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def code_of(text: str) -> str:
    """Without comments and literals, and with all else in its place."""
    return COMMENT_OR_LITERAL.sub(lambda found: blank(found[0]), text)


def choose_twin(text: str, is_fixed: bool) -> str:
    """Blanks the sides of `#ifdef FIXED` and `#ifndef FIXED` that are not compiled."""
    sides: list[bool | None] = []  # None for another condition
    lines = []
    for line in text.split("\n"):
        words = line.replace("#", "# ", 1).split()
        directive = words[1] if words[1:] and words[0] == "#" else ""
        if directive.startswith("if"):
            sides.append((directive == "ifdef") == is_fixed if words[2:3] == ["FIXED"] else None)
        is_ours = directive in ("ifdef", "ifndef", "else", "endif") and sides[-1] is not None
        lines.append("" if is_ours or False in sides else line)
        if directive == "else" and is_ours:
            sides[-1] = not sides[-1]
        if directive == "endif":
            sides.pop()
    return "\n".join(lines)


def saved_on_windows(text: str) -> str:
    """With a BOM, CRLF, and a Latin-1 comment before each call. A character is a byte."""
    for call in reversed(list(re.finditer(r"\b(?:MPI|shmem)_\w+\(", code_of(text)))):
        text = f"{text[:call.start()]}/* re\xe7u */ {text[call.start():]}"
    return "\xef\xbb\xbf" + text.replace("\n", "\r\n")


def names_declared_in(headers: str) -> set[str]:
    """In preprocessed text that has kept its macros. Names of parameters do not count."""
    names = set(re.findall(r"^#define (\w+)", headers, re.MULTILINE))
    code = DIRECTIVE.sub("", code_of(headers))
    names.update(re.findall(r"\(\s*\*?\s*(\w+)\s*\)\s*\(", code))
    for _ in range(3):
        code = re.sub(r"\([^()]*\)", " ", code)
    return names | set(NAME.findall(code))


def renamed(text: str, taken: set[str]) -> str:
    """The program's own names trade places, so that none says what it is for."""
    code = re.sub(r"#\s*include.*", lambda found: blank(found[0]), code_of(text))
    # The words of a directive are not names, unless the code has them too.
    names = sorted(name for name in set(NAME.findall(DIRECTIVE.sub("", code)))
                   if name[:1].islower() and name not in taken | KEYWORDS
                   and not name.startswith("shmem_"))
    others = dict(zip(names, random.Random(text).sample(names, len(names))))
    for found in reversed(list(NAME.finditer(code))):
        if found[1] in others:
            text = f"{text[:found.start()]}{others[found[1]]}_{text[found.end():]}"
    return text


def outer_characters(code: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Those outside brackets, and the outermost brackets themselves."""
    depth = 0
    for at in range(start, end):
        depth -= code[at] in ")]}"
        if depth == 0:
            yield at, code[at]
        depth += code[at] in "([{"


def declarations(code: str) -> Iterator[tuple[int, int, int]]:
    """Where each starts, where its body does if it defines a function, and where it ends."""
    start, body, shape = 0, 0, ""
    for at, character in outer_characters(code, 0, len(code)):
        if character.isspace():
            continue
        start = start if shape else at
        if character == "{" and shape.endswith(")") and "=" not in shape:
            body = at
        shape += character
        if character == ";" or (character == "}" and body):
            yield start, body, at + 1
            body, shape = 0, ""


def without_initialisers(text: str, code: str, start: int, end: int) -> str:
    equals = 0
    for at, character in outer_characters(code, start, end):
        if character == "=" and not equals:
            equals = at
        elif character in ",;" and equals:
            text, equals = text[:equals] + blank(text[equals:at]) + text[at:], 0
    return text


def split(text: str, count: int) -> list[str]:
    """Functions and variables go to the files in turn, and the other files declare them."""
    code = DIRECTIVE.sub(lambda found: blank(found[0]), code_of(text))
    files = [text] * count
    for turn, (start, body, end) in reversed(list(enumerate(declarations(code)))):
        if re.match(r"typedef|extern|_Static_assert|(struct|union|enum)[^;]*\}\s*;$",
                    code[start:end]):
            continue
        linkage = re.match(r"(static\s+)?(inline\s+)?", code[start:end])
        assert linkage
        for number, file in enumerate(files):
            # In C++, a constant would stay in its file.
            storage = "extern " * bool(not body and re.search(r"\bconst\b.*=", code[start:end]))
            if number != turn % count and body:
                file = f"{file[:body]};{blank(file[body:end])}{file[end:]}"
            elif number != turn % count:
                file, storage = without_initialisers(file, code, start, end), "extern "
            files[number] = (file[:start] + storage + blank(linkage[0])
                             + file[start + linkage.end():])
    return files
