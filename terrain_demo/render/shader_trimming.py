"""Cuts a shader down to the code that one variant runs.

Drivers keep compiled shaders under a hash of their text, and llvmpipe takes up to a second over each. Most
switches mean nothing to most shaders, so variants that are trimmed often turn out to be the same text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

_CONDITIONAL = re.compile(r"^ *#(ifdef|ifndef|if|elif|else|endif|define(?= \w+$))\b *(.*)\n", re.MULTILINE)
_TERM = re.compile(r" *(!?)defined\((\w+)\) *")
# Only a macro or a prototype can name what is declared after it.
_AHEAD_OF_ITS_TURN = re.compile(r"^(?: *#.*|\w+ \w+\(.*\);)$", re.MULTILINE)
_NAME = re.compile(r"\w+ (\w+)\(|(?:const|uniform) \w+ (\w+)(?:[^,{(]|\([^()]*\))*;$")


def without_comments(source: str) -> str:
    """Return a shader with no comment and no empty line."""
    lines = (line.partition("//")[0].rstrip() for line in source.splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def with_switches(source: str, switches: Iterable[str]) -> str:
    """Return what the preprocessor would keep of a shader that has no comments."""
    defined, (first, *parts) = set(switches), _CONDITIONAL.split(source)
    kept, is_kept = [first], True
    levels: list[tuple[bool, bool]] = []  # whether the text round it is kept, and whether a branch may yet be
    for word, condition, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if word == "define":
            defined.update([condition] * is_kept)
        elif word == "endif":
            is_kept = levels.pop()[0]
        else:
            outer, is_open = (is_kept, is_kept) if word.startswith("if") else levels.pop()
            is_kept = is_open and _holds(word, condition, defined)
            levels.append((outer, is_open and not is_kept))
        kept.append(text * is_kept)
    return "".join(kept)


@cache
def without_unused(source: str) -> str:
    """Return a shader without the functions, constants and uniforms that `main` never comes to."""
    needed, kept = {"main", *re.findall(r"\w+", " ".join(_AHEAD_OF_ITS_TURN.findall(source)))}, []
    for text in reversed(list(_declarations(source))):
        name, words = _name_and_words(text)
        if name is None or name in needed:
            needed |= words
            kept.append(text)
    return "".join(reversed(kept))


def _holds(word: str, condition: str, defined: set[str]) -> bool:
    if word in ("if", "elif"):
        return any(
            all(_is_true(term, defined) for term in each.split("&&")) for each in condition.split("||")
        )
    return word == "else" or (condition in defined) == (word == "ifdef")


def _is_true(term: str, defined: set[str]) -> bool:
    match = _TERM.fullmatch(term)
    assert match, f"a condition is made of defined(NAME), !, && and ||, without brackets: {term}"
    return (match[2] in defined) != bool(match[1])


def _declarations(source: str) -> Iterator[str]:
    """Split a shader at the ends of the lines that leave no brace open."""
    text, depth = "", 0
    for line in source.splitlines(keepends=True):
        text, depth = text + line, depth + line.count("{") - line.count("}")
        if not depth and (line.endswith((";\n", "}\n")) or line.startswith("#")):
            yield text
            text = ""
    yield text


@cache
def _name_and_words(declaration: str) -> tuple[str | None, frozenset[str]]:
    """The name is None unless it declares just one function, constant or uniform."""
    match = _NAME.match(declaration)
    return (match[1] or match[2]) if match else None, frozenset(re.findall(r"\w+", declaration))
