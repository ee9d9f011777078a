"""How much one side of a connection may ask of the other."""

import math
import time
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import Land, height_at

MAX_PLAYERS = 32
MAX_NAME_LENGTH, MAX_CHAT_LENGTH = 24, 200  # characters
MAX_PLAYER_MESSAGE, MAX_SERVER_MESSAGE, MAX_BACKLOG = 2**11, 2**20, 2**22  # bytes
MAX_JOINING, MAX_JOINING_BYTES = 2 * MAX_PLAYERS, 2**14  # connections that have not joined, and from each
MAX_UNCONFIRMED = 1000  # edits that a player may have waiting for the server
TICK = 1 / 20  # seconds between poses
TIMEOUT = 20.0  # seconds for joining, and for the answer to a ping
_MAX_EDIT_METRES, _MAX_EDIT_CELLS = 1000, 2.5  # the larger applies, so that every shot fits


class Rate(NamedTuple):
    """A sustained rate, and how many may come at once."""

    per_second: float
    burst: float

    @property
    def for_sender(self) -> "Rate":
        """The rate with half the burst, which leaves room for the network to bunch messages."""
        return Rate(self.per_second, self.burst / 2)


EDITS, CHAT, JOINS = Rate(10, 100), Rate(2, 20), Rate(2, 2 * MAX_PLAYERS)
FROM_PLAYER = Rate(50, 50 * TIMEOUT)
FROM_SERVER = Rate(1000, 1000 * TIMEOUT)


class TokenBucket:
    """A rate limiter that holds up to `burst` tokens and regains `per_second` of them."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._left, self._when = rate, rate.burst, time.monotonic()

    def take(self, cost: float = 1) -> bool:
        """Spend `cost` tokens if there are enough, and return whether there were."""
        now, rate = time.monotonic(), self._rate
        self._left, self._when = min(self._left + (now - self._when) * rate.per_second, rate.burst), now
        if self._left < cost:
            return False
        self._left -= cost
        return True


def check_size(edit: Edit, land: Land) -> None:
    """Raise UserError if an edit is larger than a player may make. The server's own are not checked."""
    limit = max(_MAX_EDIT_METRES, math.ceil(_MAX_EDIT_CELLS * max(land.cell)))
    moves = edit.amount - float(height_at(land, edit.x, edit.y)) if edit.kind == "flatten" else edit.relief
    if max(edit.radius, abs(moves)) > limit:
        raise UserError(f"a player's edit may have a radius of {limit:,} m, and move the ground by as much.")
