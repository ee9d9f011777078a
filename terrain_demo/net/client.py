"""Shared flight, as the window sees it. Nothing here waits for the network, except `close`."""

import math
import os
from collections.abc import Callable

from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.errors import UserError, counted
from terrain_demo.geometry import Pose
from terrain_demo.land.edits import MOST_EDITS, Edit, Edits
from terrain_demo.net import limits
from terrain_demo.net.address import Address
from terrain_demo.net.chat import chat_text
from terrain_demo.net.link import Link
from terrain_demo.net.messages import Join, Sample
from terrain_demo.net.password import VARIABLE
from terrain_demo.world.visitor import Visitor
from terrain_demo.world.world import World

MAX_UNSENT = 1000  # edits
_CLOSING_SECONDS = 2.0


class SharedFlight:
    def __init__(
        self, console: Console, world: Callable[[], World], before_joining: Callable[[], object]
    ) -> None:
        """`before_joining` is called just before the server's edits replace the player's own."""
        self._console, self._world, self._before_joining = console, world, before_joining
        self._link: Link | None = None
        self._applied: Edits | None = None  # None until we have joined
        self._held: list[Edit] = []  # made while joining
        self._has_dug = False  # over this connection
        self._visitors: list[Visitor] = []
        self._chat = limits.TokenBucket(limits.CHAT.for_sender)
        self._clock = 0.0

    def connect(self, address: str, password: str = "") -> None:
        """Start to join. `step` says how it went."""
        if self._link:
            raise UserError(f"there is a connection to {self._link.address} already. `disconnect` first.")
        world = self._world()
        join = Join(self._console.settings.player_name, world.fingerprint)
        self._link = Link(Address.of(address), password or os.environ.get(VARIABLE, ""), join)
        world.works.send, self._has_dug = self._send, False
        self._console.print(f"Joining {self._link.address}...")

    def step(self, pose: Pose, seconds: float) -> None:
        """Once a frame, with the time by which the flight has moved on."""
        self._clock += seconds
        if not (link := self._link):
            return
        ending = link.ending  # read first, so that all that came before it is taken in
        if math.isfinite(sum((*pose.position, pose.heading, pose.pitch, pose.roll))):
            link.sample = Sample.of(pose, self._clock)
        self._take_in(link)
        self._visitors = link.advance_visitors(seconds)
        if ending and self._applied is None:
            self._leave(link, f"Cannot join {link.address}: {ending}", is_error=True)
        elif ending:
            if self._has_dug:  # the player's work is on a server that may be out of reach for good
                self._world().works.on_server = ()
            self._leave(link, f"Left {link.address}: {ending} You are flying alone.", is_error=True)

    def visitors(self) -> list[Visitor]:
        """The other players, as of the last `step`."""
        return self._visitors

    def close(self) -> None:
        if link := self._link:
            has_joined = self._applied is not None
            self._leave(link, f"Left {link.address}.")
            link.wait_until_over(_CLOSING_SECONDS if has_joined else 0)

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
            self._console.print("\n".join([heading, *lines]))

    def do_kick(self, _: Statement, who: str) -> None:
        raise UserError("`kick` is for the server's own console.")

    def _connected(self) -> Link:
        if not self._link:
            raise UserError("you are flying alone. `connect HOST:PORT` joins a shared flight.")
        return self._link

    def _send(self, edit: Edit) -> None:
        waiting = self._held if self._applied is None else self._connected().edits_to_send
        if len(waiting) >= MAX_UNSENT:
            raise UserError(f"{MAX_UNSENT:,} edits are waiting to be sent already.")
        waiting.append(edit)
        self._has_dug = True

    def _take_in(self, link: Link) -> None:
        works, edits = self._world().works, link.edits
        if edits is not None and self._applied is None:
            works.send = None  # until now the edits are the player's own, and may need keeping
            self._before_joining()
            works.send = self._send
            link.edits_to_send.extend(self._held)
            self._held.clear()
            self._console.print(f"Joined {link.address}, which has {counted(len(edits), 'edit')}.")
        if edits is not None and edits is not self._applied:
            works.follow(edits, loudly=self._applied is not None)
            self._applied = edits
        for _ in range(len(link.lines)):
            self._console.print(*link.lines.popleft())

    def _leave(self, link: Link, message: str, is_error: bool = False) -> None:
        works, held = self._world().works, self._held
        message += " Edits that were waiting to be sent may be lost." * bool(link.edits_to_send)
        link.is_leaving, works.send = True, None
        self._link, self._applied, self._held, self._visitors = None, None, [], []
        works.add(held[: MOST_EDITS - len(works.own)])
        self._console.print(message, is_error)
