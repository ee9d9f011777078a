"""Streaming XML for the GPX, KML and TCX readers. No tree is built, so a long track takes little memory.

Elements are matched by their local names. Namespaces are left unresolved, since writers use every version
of them, or none, and often fail to declare the prefixes of their extensions.
"""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.parsers import expat

from terrain_demo.world.tracks.track import TrackError

_MAX_MARKUP = 8_000_000  # tags and character references; a real file of the largest size has fewer
_MAX_PATH_LENGTH = 2000  # characters, which bounds the depth
# Apps write names unescaped ("Tom & Jerry <3"), or with HTML's references, which XML lacks.
_LOOSE_MARKUP = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(?=[\s\d=])|&(?:#?\w{1,32};)?", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(slots=True)
class Element:
    """An element that has a handler.

    `values` holds the text of its descendants that have no handler, by relative path, such as
    "Position/LatitudeDegrees". Its own text is under "".
    """

    path: str
    attributes: dict[str, str]
    values: dict[str, str]


Handler = Callable[[Element], None]


def parse_xml(text: str, kind: str, handlers: Mapping[str, Handler]) -> None:
    """Call a handler as each element ends whose path ends in the handler's key, such as "trk/trkseg".

    `kind` names the format in messages. Nothing that the text refers to is ever opened.
    """
    if text.count("<") + text.count("&") > _MAX_MARKUP:
        raise TrackError(f"is over the limit of {_MAX_MARKUP:,} XML tags. Export a part of it.")
    elements = [Element("", {}, {})]
    open_tags: list[tuple[str, Handler | None]] = [("", None)]
    characters: list[str] = []

    @lru_cache(maxsize=1024)
    def descend(parent: str, tag: str) -> tuple[str, Handler | None]:
        path = f"{parent}/{tag.rpartition(':')[2]}"
        if len(path) > _MAX_PATH_LENGTH:
            raise TrackError(f"is nested too deeply to be a {kind} file.")
        return path, next((handlers[key] for key in handlers if path.endswith(f"/{key}")), None)

    def start(tag: str, attributes: dict[str, str]) -> None:
        path, handler = entry = descend(open_tags[-1][0], tag)
        open_tags.append(entry)
        characters.clear()
        if handler:
            elements.append(Element(path, attributes, {}))

    def end(_: str) -> None:
        (path, handler), element = open_tags.pop(), elements[-1]
        element.values[path[len(element.path) + 1 :]] = "".join(characters)
        characters.clear()
        if handler:
            handler(elements.pop())

    def check_doctype(_name: str, _system: str | None, _public: str | None, has_declarations: int) -> None:
        if has_declarations:
            raise TrackError("declares XML entities, which can grow without limit. Remove its DOCTYPE.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = characters.append, check_doctype
    # XML allows neither control characters nor space before its first line, but devices write both.
    text = _CONTROL.sub("", _LOOSE_MARKUP.sub(_escaped, text))
    body = text.lstrip()
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(body))
        cause = f"{expat.ErrorString(error.code)}, at line {line}"
        raise TrackError(f"is not a whole {kind} file ({cause}). Export it again.") from error


def _escaped(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("<![") else html.escape(html.unescape(found[0]))
