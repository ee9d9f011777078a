"""Streaming XML for the GPX, KML and TCX readers. No tree is built, so a long track takes little memory.

Elements are matched by their local names. Namespaces are left unresolved, since writers use every version
of them, or none, and often fail to declare the prefixes of their extensions.
"""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from xml.parsers import expat

from terrain_demo.world.vector.values import VectorError

_MAX_MARKUP = 8_000_000  # tags and character references; a real file of the largest size has fewer
_MAX_PATH_LENGTH = 2000  # characters, which bounds the depth
_MAX_NAMES = 20_000  # different paths, and different names of tags and attributes
_CHUNK, _MAX_CHUNKS_IN_A_TAG = 2**20, 4  # characters that are parsed at once
# Apps write names unescaped ("Tom & Jerry <3"), or with HTML's references, which XML lacks.
_LOOSE_MARKUP = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(?=[\s\d=])|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,32};)?", re.DOTALL
)
_LOOSE_BRACKET = re.compile(r"<[\s\d=]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]+")


@dataclass(slots=True)
class Element:
    """An element that has a handler.

    `values` holds the text of its descendants that have no handler, by relative path, such as
    "Position/LatitudeDegrees". Its own text is under "".
    """

    path: str
    attributes: dict[str, str]
    values: dict[str, str]


Handler = Callable[[Element], object]


@dataclass(slots=True)
class _Path:
    """All that is the same for every element at one path, worked out when the first is met."""

    text: str
    parent: "_Path"
    handler: Handler | None
    key: str  # in the values of the nearest element that has a handler
    children: dict[str, "_Path"] = field(default_factory=dict)


def parse_xml(text: str, kind: str, handlers: Mapping[str, Handler]) -> None:
    """Call a handler as each element ends whose path ends in the handler's key, such as "trk/trkseg".

    `kind` names the format in messages. Nothing that the text refers to is ever opened.
    """
    if text.count("<") + text.count("&") > _MAX_MARKUP:
        raise VectorError(f"is over the limit of {_MAX_MARKUP:,} XML tags. Export a part of it.")
    too_varied = VectorError(f"has over {_MAX_NAMES:,} kinds of tag or attribute, so it is no {kind} file.")
    path = _Path("", None, None, "")  # type: ignore[arg-type]  # the top has no parent, and is never left
    elements, characters, path_count = [Element("", {}, {})], list[str](), count()

    def new_child(tag: str) -> _Path:
        name = tag.rpartition(":")[2]
        if len(whole := f"{path.text}/{name}") > _MAX_PATH_LENGTH:
            raise VectorError(f"is nested too deeply to be a {kind} file.")
        if next(path_count) > _MAX_NAMES:
            raise too_varied
        handler = next((handlers[key] for key in handlers if whole.endswith(f"/{key}")), None)
        key = "" if handler else f"{path.key}/{name}".removeprefix("/")
        return path.children.setdefault(tag, _Path(whole, path, handler, key))

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal path
        path = path.children.get(tag) or new_child(tag)
        characters.clear()
        if path.handler:
            elements.append(Element(path.text, attributes, {}))

    def end(_: str) -> None:
        nonlocal path
        elements[-1].values[path.key] = "".join(characters)
        characters.clear()
        if path.handler:
            path.handler(elements.pop())
        path = path.parent

    def check_doctype(_name: str, _system: str | None, _public: str | None, has_declarations: int) -> None:
        if has_declarations:
            raise VectorError("declares XML entities, which can grow without limit. Remove its DOCTYPE.")

    names: dict[str, str] = {}
    parser = expat.ParserCreate(intern=names)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters.append, check_doctype
    text = _mended(text)
    first, reached = len(text) - len(text.lstrip()), list[int]()  # devices write space before the first line
    try:
        for at in range(first, len(text), _CHUNK):
            parser.Parse(text[at : at + _CHUNK], False)
            # Newer versions of expat put off a long tag until they have more of it, and then give -1.
            reached.append(max([parser.CurrentByteIndex, *reached[-1:]]))
            if reached.count(reached[-1]) > _MAX_CHUNKS_IN_A_TAG:
                raise VectorError(f"has a tag or a comment that is too long for a {kind} file.")
            if len(names) > _MAX_NAMES:
                raise too_varied
        parser.Parse("", True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, first)
        cause = f"{expat.ErrorString(error.code)}, at line {line}"
        raise VectorError(f"is not a whole {kind} file ({cause}). Export it again.") from error


def _mended(text: str) -> str:
    """Escape loose markup, and drop the control characters that XML forbids and devices write."""
    if "&" in text or _LOOSE_BRACKET.search(text):
        text = _LOOSE_MARKUP.sub(lambda found: found[0] if "[" in found[0] else _escaped(found[0]), text)
    return _CONTROL.sub("", text)


@lru_cache(1024)
def _escaped(markup: str) -> str:
    return html.escape(html.unescape(markup))
