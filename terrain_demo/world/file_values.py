"""The values that several parts of a world file hold: places, lengths and the names of other files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from terrain_demo.base.document import Value
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import as_path
from terrain_demo.base.geometry import WORLD_LIMIT
from terrain_demo.terrain.procedural.plan import Place

MAX_HEIGHT, MAX_WIDTH = 20_000.0, 1e6  # metres


class NamedFiles:
    """Resolves the file names in a world file, and adds each file to a list."""

    def __init__(self, files: list[Path]) -> None:
        self.files = files

    def file(self, value: Value) -> Path:
        """Return the path that a value names, relative to the world file."""
        self.files.append(value.file.parent / as_path(value.text()))
        return self.files[-1]


@contextmanager
def blaming(value: Value) -> Iterator[None]:
    """Put a value's file and line before the message of any UserError that the block raises."""
    try:
        yield
    except UserError as error:
        raise value.error(str(error).removeprefix(f"{value.file}, line {value.line}: ")) from error


def read_place(value: Value) -> Place:
    x, y = value.numbers(2, -WORLD_LIMIT, WORLD_LIMIT)
    return x, y
