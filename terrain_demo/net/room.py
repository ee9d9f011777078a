"""The players on a server, and what passes between them. It never waits for a disk or a terminal."""

from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from websockets.exceptions import ConnectionClosed

from terrain_demo.base.errors import UserError, printable
from terrain_demo.net import limits
from terrain_demo.net import messages as m
from terrain_demo.net.gate import GatedConnection
from terrain_demo.net.limits import TokenBucket
from terrain_demo.net.password import Guard, Intercepted, WrongPassword
from terrain_demo.net.wire import GoodbyeReceived, Wire, send_to
from terrain_demo.terrain.edits import Edit, Edits, checked_edit
from terrain_demo.world.world import World

SERVER_NAME = "server"
_MAX_QUEUED = 5000  # edits, and lines for the terminal


@dataclass(eq=False)
class Player:
    """A player who has joined, with the rate limits on their edits and chat."""

    number: int
    name: str
    host: str
    wire: Wire
    sample: m.Sample | None = None
    edits: TokenBucket = field(default_factory=lambda: TokenBucket(limits.EDITS))
    chat: TokenBucket = field(default_factory=lambda: TokenBucket(limits.CHAT))

    def refuse(self, edit: m.RawEdit, reason: str) -> None:
        """Tell this player that one of their edits will not be made."""
        self.wire.send(m.Refused(edit, reason))


class Request(NamedTuple):
    """An edit that a player has asked for, waiting to be checked and saved."""

    player: Player
    edit: Edit


class Room:
    """Admits players, and relays their poses, chat and edits.

    Its methods run on the network thread. The console thread reads `players`, and empties `requests` and
    `news`, which holds lines for the terminal.
    """

    def __init__(self, world: World, edits: Edits, guard: Guard | None) -> None:
        self._world, self._edits, self._guard = world, edits, guard
        self.players: tuple[Player, ...] = ()
        self.requests: deque[Request] = deque()
        self.news: deque[str] = deque(maxlen=_MAX_QUEUED)
        self._fresh: dict[int, m.Sample] = {}
        self._numbers, self._joins = count(1), TokenBucket(limits.JOINS)

    async def host(self, connection: GatedConnection, certificate_hash: bytes) -> None:
        """Serve one encrypted connection, from its Hello until it leaves."""
        wire, player, why = Wire(connection, limits.FROM_PLAYER), None, "has left."
        host = connection.host
        try:
            player = self._admit(await self._handshake(wire, host, certificate_hash), wire, host)
            connection.has_joined = True
            while player in self.players:
                self._handle(player, await wire.receive(m.Fly, m.Dig, m.Say))
        except UserError as error:
            wire.send(m.Goodbye(str(error)))
            why = f"was sent away: {error}"
            if isinstance(error, WrongPassword):
                self.news.append(f"* Someone at {host} gave a wrong password.")
            elif isinstance(error, Intercepted):
                self.news.append(f"* Someone at {host} was refused: their connection is being intercepted.")
        except ConnectionClosed as closed:
            why = why if closed.rcvd else "has stopped reading." if wire.is_stalled else "was cut off."
        except GoodbyeReceived:
            pass
        finally:
            if player:
                self._remove(player, why)

    def relay_poses(self) -> None:
        """Send everyone the new poses in one message, which costs far less than one for each pose."""
        fresh, self._fresh = self._fresh, {}
        if fresh:
            self._tell_all(m.Flown(fresh))

    def confirm(self, edits: Edits, authors: tuple[int, ...] = ()) -> None:
        """Tell every player of the saved edits. `authors` holds the player's number for each new one."""
        kept = min(len(edits), len(self._edits))
        kept = kept if edits[:kept] == self._edits[:kept] else 0
        self._edits = edits
        self._tell_all(m.Edited(kept, edits[kept:], authors))

    def say(self, name: str, text: str) -> None:
        """Pass a line of chat to every player and to the terminal."""
        self._tell_all(m.Said(name, printable(text)))
        self.news.append(f"{name}: {printable(text)}")

    def kick(self, player: Player) -> None:
        """Remove a player, and cut the connection a second later."""
        player.wire.send(m.Goodbye("you were kicked."))
        self._remove(player, "was kicked.")
        player.wire.connection.loop.call_later(1, player.wire.connection.transport.abort)

    def close(self) -> None:
        """Tell every player that the server has stopped."""
        self._tell_all(m.Goodbye("the server has stopped."))
        self.players = ()

    async def _handshake(self, wire: Wire, host: str, certificate_hash: bytes) -> m.Join:
        """Check the version and the password, and return the request to join."""
        hello = await wire.receive(m.Hello)
        if hello.version != m.VERSION:
            raise UserError(
                f"the server has version {m.VERSION} of shared flight, and you have version {hello.version}. "
                "Use the same release of terrain-demo."
            )
        wire.send(m.Greeting(needs_password=self._guard is not None))
        if self._guard:
            await self._guard.challenge(wire, host, certificate_hash)
        return await wire.receive(m.Join)

    def _admit(self, join: m.Join, wire: Wire, host: str) -> Player:
        if join.fingerprint != self._world.fingerprint:
            raise UserError(
                f"the server has a different land, {printable(self._world.name):.100}. Open the same file, "
                "with the same settings for its size, heights and water."
            )
        if len(self.players) >= limits.MAX_PLAYERS:
            raise UserError(f"the server is full, with {limits.MAX_PLAYERS} players.")
        if not self._joins.take():
            raise UserError("too many are joining at once. Try again in a moment.")
        player = Player(next(self._numbers), self._free_name(join.name), host, wire)
        wire.send(m.Welcome(player.number, self._edits))
        self.players += (player,)
        self._announce(f"{player.name} has joined.")
        wire.send(m.Flown({each.number: each.sample for each in self.players if each.sample}))
        return player

    def _free_name(self, wish: str) -> str:
        """Return a printable name like the one wished for, unique and possible to type after `kick`."""
        wish = " ".join(printable(wish).translate(dict.fromkeys(map(ord, '"“”'), "'")).split()) or "pilot"
        taken = {SERVER_NAME, *(each.name.casefold() for each in self.players)}
        names = (f"{wish[: limits.MAX_NAME_LENGTH - 3]}-{n}" if n > 1 else wish for n in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def _handle(self, player: Player, message: m.Message) -> None:
        """Act on one message from a player who has joined."""
        match message:
            case _ if player not in self.players:  # kicked while we waited for this
                pass
            case m.Fly(sample):
                player.sample = self._fresh[player.number] = sample
            case m.Say(text) if player.chat.take():
                self.say(player.name, text)
            case m.Say():
                text = f"Your chat was refused: the limit is {limits.CHAT.per_second} lines a second."
                player.wire.send(m.Notice(text, is_error=True))
            case m.Dig(edit) if len(self.requests) >= _MAX_QUEUED:
                player.refuse(edit, "the server has too many waiting to be saved.")
            case m.Dig(edit) if player.edits.take():
                self.requests.append(Request(player, checked_edit(*edit)))
            case m.Dig(edit):
                player.refuse(edit, f"the limit is {limits.EDITS.per_second} a second.")

    def _remove(self, player: Player, why: str) -> None:
        if player in self.players:
            self.players = tuple(each for each in self.players if each is not player)
            self._fresh.pop(player.number, None)
            self._announce(printable(f"{player.name} {why}"))

    def _announce(self, text: str) -> None:
        self._tell_all(m.Roster({each.number: each.name for each in self.players}))
        self._tell_all(m.Notice(text))
        self.news.append(f"* {text}")

    def _tell_all(self, message: m.Message) -> None:
        send_to((each.wire for each in self.players), message)
