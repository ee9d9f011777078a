"""Every message, with what its fields may hold. Each is one JSON object, whose `type` is its class's name.

None holds a command, a file's name or a setting. Hello and Goodbye must stay as they are in every version.
"""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from terrain_demo.base.geometry import WORLD_LIMIT, Pose
from terrain_demo.net.limits import MAX_CHAT_LENGTH, MAX_NAME_LENGTH, MAX_PLAYERS
from terrain_demo.terrain.edits import AMOUNTS, MAX_EDITS

VERSION = 2  # goes up when a message changes, or the heights that a world file or an edit gives
MAX_TEXT_LENGTH = 500

Number = Annotated[int, Meta(ge=0, le=2**31)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Chat = Annotated[str, Meta(max_length=MAX_CHAT_LENGTH)]
Metres = Annotated[float, Meta(ge=-WORLD_LIMIT, le=WORLD_LIMIT)]
Degrees = Annotated[float, Meta(ge=-180, le=180)]
# `checked_edit` holds the numbers' ranges.
RawEdit = tuple[Annotated[str, Meta(pattern=rf"\A({'|'.join(AMOUNTS)})\Z")], float, float, float, float]
RawEdits = Annotated[tuple[RawEdit, ...], Meta(max_length=MAX_EDITS)]


class Sample(NamedTuple):
    """A player's pose at one moment, in metres and degrees."""

    seconds: Annotated[float, Meta(ge=0, le=1e9)]  # on the clock of the player who sent it
    x: Metres
    y: Metres
    z: Metres
    heading: Degrees
    pitch: Degrees
    roll: Degrees

    @classmethod
    def of(cls, pose: Pose, seconds: float) -> "Sample":
        """Return a pose clamped to the protocol's ranges and rounded to three decimals."""
        place = (min(max(float(each), -WORLD_LIMIT), WORLD_LIMIT) for each in pose.position)
        angles = (short_way(float(each)) for each in (pose.heading, pose.pitch, pose.roll))
        return cls(*(round(each, 3) for each in (float(seconds), *place, *angles)))


def short_way(degrees: float) -> float:
    """Return the same angle in the range -180 to 180."""
    return (degrees + 180) % 360 - 180


class Message(Struct, tag=True, forbid_unknown_fields=True):
    """The base of every message."""


class Hello(Message, forbid_unknown_fields=False):
    """A player's first message, with their version of the protocol."""

    version: Number


class Greeting(Message):
    """The server's answer to Hello."""

    needs_password: bool


class Proof(Message):
    """A step of SCRAM, in either direction."""

    text: Text


class Join(Message):
    """A player asks to join, with the fingerprint of their land."""

    name: Name
    fingerprint: Text


class Fly(Message):
    """A player's latest pose."""

    sample: Sample


class Dig(Message):
    """A player asks for an edit. The answer is Edited or Refused."""

    edit: RawEdit


class Say(Message):
    """A player's line of chat."""

    text: Chat


class Edited(Message):
    """The server's edits are now the first `kept` of its previous ones, followed by `added`."""

    kept: Number
    added: RawEdits
    # The number of the player who asked for each added edit. It is empty for the server's own.
    authors: Annotated[tuple[Number, ...], Meta(max_length=MAX_EDITS)] = ()


class Refused(Message):
    """The server will not make an edit that this player asked for."""

    edit: RawEdit
    reason: Text


class Welcome(Message):
    """The server admits a player, with their number and all its edits."""

    number: Number
    edits: RawEdits


class Roster(Message):
    """Every player's name, by number."""

    names: Annotated[dict[Number, Name], Meta(max_length=MAX_PLAYERS)]


class Flown(Message):
    """The poses that the server has received since its last tick, by player number."""

    samples: Annotated[dict[Number, Sample], Meta(max_length=MAX_PLAYERS)]


class Said(Message):
    """A line of chat, passed on by the server."""

    name: Name
    text: Chat


class Notice(Message):
    """A line from the server for a player's console."""

    text: Text
    is_error: bool = False


class Goodbye(Message):
    """The last message of a connection, from either side."""

    reason: Text
