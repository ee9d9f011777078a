"""The edits that a land has now: the user's own, and those of the path that is playing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import MAX_EDITS, Edit, Edits

BLAST_SECONDS = 1.6
_MAX_BLASTS = 6


@dataclass(frozen=True)
class Event:
    """An edit of the land that happens `t` seconds into a path."""

    t: float
    edit: Edit


class Blast(NamedTuple):
    """The explosion of a recent edit, and its age in seconds."""

    edit: Edit
    age: float


class EditHistory:
    """Keeps the list of edits, and applies it to the land whenever it changes.

    The land's own heights never change, so removing an edit restores them exactly.
    """

    def __init__(self, land: EditedLand) -> None:
        self._land = land
        self.own: Edits = ()  # the user's edits; in a shared flight, the server's
        self._events: tuple[Event, ...] = ()
        self._happened = 0  # how many of the path's events have played
        self._own_blasts: list[Blast] = []
        self._path_blasts: list[Blast] = []
        self.send: Callable[[Edit], None] | None = None  # set while a server decides the order of edits
        self.on_server: Edits = ()  # the edits that a server last confirmed, which are safe there
        self.unconfirmed: Edits = ()  # sent to a server, which has neither confirmed nor refused them yet

    @property
    def is_shared(self) -> bool:
        """Whether new edits go to a server."""
        return self.send is not None

    @property
    def all_dug(self) -> Edits:
        """The edits of the path so far and all the user's own, even those that the path is holding back."""
        return (*_without([event.edit for event in self._events[: self._happened]], self.own), *self.own)

    @property
    def blasts(self) -> list[Blast]:
        """The newest explosions that are still showing."""
        return [*self._own_blasts, *self._path_blasts][-_MAX_BLASTS:]

    def dig(self, edit: Edit, may_send: bool = True, with_blast: bool = True) -> None:
        """Make one edit, or send it to the server in a shared flight."""
        if self.send is None:
            self.add([edit], with_blast)
        elif may_send:
            self.send(edit)
        else:
            raise UserError("a terrain.cfg that is read unasked may not send edits to a server.")

    def add(self, edits: Iterable[Edit], with_blast: bool = True) -> None:
        """Append edits to the user's own. With `with_blast`, craters and scorch marks explode."""
        new = tuple(edits)
        if len(self.own) + len(new) > MAX_EDITS:
            raise UserError(f"a land may have {MAX_EDITS:,} edits. Export it, and go on with that file.")
        self.own += new
        self._own_blasts += [
            Blast(edit, 0.0) for edit in new[-_MAX_BLASTS:] if with_blast and _explodes(edit)
        ]
        self._apply()

    def replace(self, edits: Edits) -> None:
        """Replace all the user's edits. It is refused in a shared flight."""
        if self.is_shared:
            raise UserError("the edits are the server's, and only it can take them back.")
        self.own, self._own_blasts = edits, []
        self._apply()

    def follow(self, edits: Edits, with_blast: bool = True) -> None:
        """Make the edits match a server's, which may have undone some."""
        if edits[: len(self.own)] != self.own:
            self.own, self._own_blasts, with_blast = (), [], False
        self.add(edits[len(self.own) :], with_blast)
        self.on_server = edits

    def leave_server(self) -> tuple[int, int]:
        """Stop sharing, and make the unconfirmed edits the user's own.

        Return how many were kept, and how many would have passed the limit on a land's edits.
        """
        waiting, self.unconfirmed, self.send = self.unconfirmed, (), None
        kept = waiting[: MAX_EDITS - len(self.own)]
        self.add(kept)
        return len(kept), len(waiting) - len(kept)

    def take_from(self, other: "EditHistory") -> None:
        """Take over another's edits and server, for a land that has been opened again."""
        self.own, self._events, self._happened = other.own, other._events, other._happened
        self.send, self.on_server, self.unconfirmed = other.send, other.on_server, other.unconfirmed
        self._apply()

    def step(self, seconds: float) -> None:
        """Age the explosions by `seconds`."""
        aged = (Blast(edit, age + seconds) for edit, age in self._own_blasts)
        self._own_blasts = [blast for blast in aged if blast.age < BLAST_SECONDS]

    def play(self, events: tuple[Event, ...], seconds: float) -> None:
        """Apply a path's events up to a time in seconds.

        Recording the path also left them among the user's edits. Those copies are hidden until they are due.
        """
        happened = bisect_right(events, seconds, key=lambda event: event.t)
        recent = events[max(happened - _MAX_BLASTS, 0) : happened]
        ages = (Blast(event.edit, seconds - event.t) for event in recent if event.t and _explodes(event.edit))
        self._path_blasts = [blast for blast in ages if blast.age < BLAST_SECONDS]
        if happened != self._happened or (events is not self._events and (events or self._events)):
            self._events, self._happened = events, happened
            self._apply()

    def leave_path(self) -> None:
        """Stop playing a path. What it has dug stays until a path plays again."""
        self._events, self._path_blasts = self._events[: self._happened], []
        self._apply()

    def _apply(self) -> None:
        edits = self.own
        if self._events:
            to_come = [event.edit for event in self._events[self._happened :]]
            played = [event.edit for event in self._events[: self._happened]]
            edits = (*played, *_without(self.own, [*played, *to_come]))
        if edits != self._land.edits:
            self._land.set_edits(edits)


def _without(edits: Iterable[Edit], others: Iterable[Edit]) -> list[Edit]:
    """Return the edits in order, with one equal edit removed for each of `others`."""
    left, kept = Counter(others), []
    for edit in edits:
        left[edit] -= 1
        if left[edit] < 0:
            kept.append(edit)
    return kept


def _explodes(edit: Edit) -> bool:
    return edit.kind in ("crater", "scorch")
