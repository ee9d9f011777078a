"""The window's side of a shared flight. Nothing here waits for the network, except `close`."""

import math
import os
from collections.abc import Callable

from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.geometry import Pose
from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.net import limits
from terrain_demo.net.address import Address
from terrain_demo.net.chat import chat_text
from terrain_demo.net.link import Link
from terrain_demo.net.messages import Join, Sample
from terrain_demo.net.password import PASSWORD_VARIABLE
from terrain_demo.terrain.edits import Edit, Edits
from terrain_demo.world.visitor import Visitor
from terrain_demo.world.world import World

_CLOSING_SECONDS = 2.0


class SharedFlight:
    """A player's console commands for shared flight, and the step that keeps the world in sync each frame."""

    def __init__(
        self, console: Console, world: Callable[[], World], before_joining: Callable[[], object]
    ) -> None:
        """`before_joining` is called just before the server's edits replace the player's own."""
        self._console, self._world, self._before_joining = console, world, before_joining
        self._link: Link | None = None
        self._applied: Edits | None = None  # the server's edits that are on the land; None until we join
        self._has_dug = False  # during this connection
        self._visitors: list[Visitor] = []
        self._chat = limits.TokenBucket(limits.CHAT.for_sender)
        self._clock = 0.0  # seconds of flight

    def connect(self, address: str, password: str = "") -> None:
        """Start to join a server. A later `step` prints the outcome."""
        if self._link:
            raise UserError(f"there is a connection to {self._link.address} already. `disconnect` first.")
        world = self._world()
        join = Join(self._console.settings.player_name, world.fingerprint)
        self._link = Link(Address.of(address), password or os.environ.get(PASSWORD_VARIABLE, ""), join)
        world.history.send, self._has_dug = self._send, False
        self._console.print(f"Joining {self._link.address}...")

    def step(self, pose: Pose, seconds: float) -> None:
        """Publish our pose and apply what has arrived. `seconds` is the time since the last frame."""
        self._clock += seconds
        if not (link := self._link):
            return
        ending = link.ending  # read first, so that everything received before it is applied
        if math.isfinite(sum((*pose.position, pose.heading, pose.pitch, pose.roll))):
            link.sample = Sample.of(pose, self._clock)
        self._apply_received(link)
        self._visitors = link.advance_visitors(seconds)
        if ending and self._applied is None:
            self._leave(link, f"Cannot join {link.address}: {ending}", is_error=True)
        elif ending:
            if self._has_dug:  # the player's work is on a server that may be out of reach for good
                self._world().history.on_server = ()
            self._leave(link, f"Left {link.address}: {ending} You are flying alone.", is_error=True)

    def visitors(self) -> list[Visitor]:
        """Return the other players, as of the last `step`."""
        return self._visitors

    def close(self) -> None:
        """Leave the server, after giving it a moment to confirm the last edits."""
        if link := self._link:
            if self._applied is not None:
                link.is_leaving = True
                link.wait_until_over(_CLOSING_SECONDS)
                self._apply_received(link)
            self._leave(link, f"Left {link.address}.")

    def do_connect(self, _: Statement, address: str, password: str = "") -> None:
        self.connect(address, password)

    def do_disconnect(self, _: Statement) -> None:
        link = self._connected()
        self._leave(link, f"Left {link.address}. You are flying alone.")

    def do_say(self, _: Statement, *words: str) -> None:
        link, text = self._connected(), chat_text(words)
        if not self._chat.take():
            raise UserError(f"chat is limited to {limits.CHAT.per_second} lines a second.")
        link.chat_to_send.append(text)

    def do_status(self, _: Statement) -> None:
        if not (link := self._link):
            self._console.print("You are flying alone.")
        elif self._applied is None:
            self._console.print(f"Joining {link.address}...")
        else:
            names = link.names
            lines = [f"{n:>4}  {name}{' (you)' * (n == link.number)}" for n, name in names.items()]
            heading = f"{link.address}: {len(names)} flying, {counted(len(self._applied), 'edit')}"
            if unconfirmed := self._world().history.unconfirmed:
                heading += f", and {len(unconfirmed):,} of yours not confirmed yet"
            self._console.print("\n".join([heading, *lines]))

    def do_kick(self, _: Statement, who: str) -> None:
        raise UserError("`kick` is for the server's own console.")

    def _connected(self) -> Link:
        if not self._link:
            raise UserError("you are flying alone. `connect HOST:PORT` joins a shared flight.")
        return self._link

    def _send(self, edit: Edit) -> None:
        self._connected().send_edit(edit)
        self._world().history.unconfirmed += (edit,)
        self._has_dug = True

    def _apply_received(self, link: Link) -> None:
        """Bring the land up to date with the server, and print its messages."""
        history = self._world().history
        edits, unconfirmed = link.edits()
        if edits is not None and self._applied is None:
            history.send = None  # until now the edits are the player's own, and may need keeping
            self._before_joining()
            history.send, link.may_send_edits = self._send, True
            self._console.print(f"Joined {link.address}, which has {counted(len(edits), 'edit')}.")
        if edits is not None and edits is not self._applied:
            history.follow(edits, with_blast=self._applied is not None)
            self._applied = edits
        history.unconfirmed = unconfirmed
        for _ in range(len(link.lines)):
            self._console.print(*link.lines.popleft())

    def _leave(self, link: Link, message: str, is_error: bool = False) -> None:
        """End the connection, and put the edits that the server never confirmed on the player's own land."""
        link.is_leaving = True
        self._link, self._applied, self._visitors = None, None, []
        kept, dropped = self._world().history.leave_server()
        self._console.print(message, is_error)
        if kept:
            self._console.print(
                f"Your land keeps {counted(kept, 'edit')} that the server had not confirmed.", True
            )
        if dropped:
            self._console.print(f"Your land is too full for {counted(dropped, 'unconfirmed edit')}.", True)
