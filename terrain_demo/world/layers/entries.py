"""What a user asks of one layer, in a world file's `layers` or in Python. Both have the same keys."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from terrain_demo.base.document import Value
from terrain_demo.base.errors import UserError
from terrain_demo.world.layers.shapes import MAP, Shapes
from terrain_demo.world.layers.style import STYLE_KEYS, Style
from terrain_demo.world.vector.systems import named_system
from terrain_demo.world.vector.values import VectorError

MAX_LAYERS = 32
OPTIONS = (*STYLE_KEYS, "label", "crs", "table")
_SPELLINGS = {"color": "colour"}


@dataclass(frozen=True)
class LayerEntry:
    """A file or some shapes, and how to read and draw them."""

    data: Path | Shapes
    style: Style = field(default_factory=Style)
    label: str | None = None  # the property that names its points
    has_labels: bool = True
    crs: str | None = None  # in place of the file's own: as a Placement has it, or MAP
    table: str | None = None  # of a file that has several
    value: Value | None = field(default=None, compare=False, repr=False)  # its place in a world file

    def with_option(self, name: str, text: str) -> "LayerEntry":
        """Return it with one of OPTIONS set from its text."""
        if (name := _SPELLINGS.get(name, name)) == "table":
            return replace(self, table=text)
        if name == "label":
            is_off = text.lower() in ("none", "false", "no", "off")
            return replace(
                self, label=None if is_off or text.lower() == "true" else text, has_labels=not is_off
            )
        if name == "crs":
            try:
                return replace(self, crs=MAP if text.lower() == MAP else named_system(text))
            except VectorError:
                raise UserError(
                    f"crs cannot be {text!r:.60}. It takes a known code such as EPSG:32612, or map."
                ) from None
        parse, allowed = STYLE_KEYS[name]
        try:
            return replace(self, style=self.style._replace(**{name: parse(text)}))
        except ValueError:
            raise UserError(f"{name} cannot be {text!r:.60}. It takes {allowed}.") from None


def is_option(name: object) -> bool:
    return name in OPTIONS or name in _SPELLINGS


def read_layer_entry(value: Value, named_file: Callable[[Value], Path]) -> LayerEntry:
    """Read an entry of a world file's `layers`: a file's name, or `file` with some options."""
    if value.is_scalar:
        return LayerEntry(named_file(value), value=value)
    fields: Mapping[str, Value] = value.fields(["file"], [*OPTIONS, *_SPELLINGS])
    entry = LayerEntry(named_file(fields["file"]), value=value)
    for name, given in fields.items():
        if given.is_scalar and not given.node.value:
            raise given.error(f'{name} has no value. A colour such as "#ff8800" needs its quotes.')
        is_triple = given.is_list and name in ("colour", "color", "outline", "fill")  # as a lamp's is
        text = (
            "#" + bytes(round(255 * each) for each in given.numbers(3, 0, 1)).hex()
            if is_triple
            else given.text()
        )
        try:
            entry = entry if name == "file" else entry.with_option(name, text)
        except UserError as error:
            raise given.error(str(error)) from None
    return entry
