"""Hashes that name a land. They are stored in users' .edits files and in the name of a server's file.

So the bytes that are hashed must never change. They include the reprs of Plan, Marker, Climate and Placement,
whose names and fields must therefore stay. tests/released holds files that show it.
"""

import hashlib
from collections.abc import Callable
from typing import NamedTuple


class Fingerprints(NamedTuple):
    """The hashes of one land, under the settings that change its look but not where edits belong."""

    exact: str  # as it is opened now
    ground: str  # with its water and with no drape, biome or cover; saved edits hold this one
    others: tuple[str, ...] = ()  # which edits that earlier releases saved may hold

    @classmethod
    def of(cls, hashed: Callable[[bool, bool], str], has_water: bool) -> "Fingerprints":
        """`hashed(with_water, with_drape)` gives the hash of the land under those two choices."""
        others = hashed(not has_water, True), hashed(False, False)
        return cls(hashed(has_water, True), hashed(True, False), others)

    def fit(self, stored: str) -> bool:
        """Return whether edits that hold this hash were made over the same ground."""
        return stored in (self.exact, self.ground, *self.others)

    def looking(self, *look: object) -> "Fingerprints":
        """Return those of the same ground under a biome or a cover that it does not have by default."""
        return Fingerprints(digest(self.exact, *look), self.ground, (self.exact, *self.others))

    def including(self, *parts: object) -> "Fingerprints":
        """Return those of a land that is this one with something laid over it."""
        others = tuple(digest(each, *parts) for each in self.others)
        return Fingerprints(digest(self.exact, *parts), digest(self.ground, *parts), others)


def digest(*parts: object) -> str:
    """Hash the bytes of each memoryview, and the repr of anything else."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, memoryview) else repr(part).encode())
    return hashed.hexdigest()
