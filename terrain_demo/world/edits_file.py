"""Reading and writing .edits files, which list a land's edits in order, as YAML."""

import json
from pathlib import Path
from typing import NamedTuple

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.document import Value, read_document
from terrain_demo.base.errors import UserError, printable
from terrain_demo.terrain.edits import AMOUNTS, MAX_EDITS, Edit, Edits, checked_edit

SUFFIX = ".edits"


class SavedEdits(NamedTuple):
    """The edits in a file, with the name and fingerprint of their land, which may be empty."""

    edits: Edits
    land: str
    fingerprint: str


def read_edits(file: Path) -> SavedEdits:
    """Read and check an edits file."""
    fields = read_document(file).fields(["edits"], ["version", "land", "fingerprint"])
    edits = tuple(read_edit(entry, entry.fields([], AMOUNTS)) for entry in fields["edits"].items(MAX_EDITS))
    land, fingerprint = (fields[name].text() if name in fields else "" for name in ("land", "fingerprint"))
    return SavedEdits(edits, land, fingerprint)


def read_edit(entry: Value, fields: dict[str, Value]) -> Edit:
    """Read one entry such as `crater: [x, y, radius, depth]`, from an edits file or a path's events."""
    kinds = [kind for kind in AMOUNTS if kind in fields]
    if len(kinds) != 1:
        raise entry.error(f"{entry.name} needs just one of {', '.join(AMOUNTS)}.")
    numbers = fields[kinds[0]].numbers(4, -1e12, 1e12)
    try:
        return checked_edit(kinds[0], *numbers)
    except UserError as error:
        raise entry.error(str(error)) from None


def edit_text(edit: Edit) -> str:
    """Return one edit as YAML, in the form that `read_edit` reads."""
    return f"{edit.kind}: [{', '.join(f'{value:.12g}' for value in edit[1:])}]"


def edits_text(edits: Edits, land: str, fingerprint: str) -> str:
    """Return the whole text of an edits file."""
    name = json.dumps(printable(land) or "?", ensure_ascii=False)  # JSON's surrogate pairs are not YAML
    lines = ["version: 1", f"land: {name}", f'fingerprint: "{fingerprint or "?"}"']
    lines += ["edits:   # x, y, radius, and depth or height", *(f"  - {edit_text(edit)}" for edit in edits)]
    return "\n".join([*lines, ""])


def write_edits(file: Path, edits: Edits, land: str, fingerprint: str) -> None:
    """Write an edits file that would outlive a power cut."""
    with atomic_write(file, durable=True) as stream:
        stream.write(edits_text(edits, land, fingerprint).encode())
