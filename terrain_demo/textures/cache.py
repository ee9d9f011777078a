"""The texture cache: which level of each texture is on the GPU.

Each frame says how large the textures in sight are on screen. That sets a target level for each, within
the budget, and the cache moves towards the targets by a few uploads a frame. It knows no GL.
"""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass
from typing import Protocol

from terrain_demo.errors import UserError
from terrain_demo.settings import Settings
from terrain_demo.textures.folders import COARSEST
from terrain_demo.textures.sharing import Claim, blur, extra_bytes, share_out
from terrain_demo.textures.texture import Chain, Texture

Demands = dict[Texture, float]  # the pixels that one copy of each spans, where it is nearest

FRAME_SECONDS = 0.004  # of texture work in a frame, unless one upload takes longer
_GLANCE = 2.0  # seconds for which a texture keeps its claim after leaving the picture
_MOST_JOBS = 8  # each holds its pixels until they are uploaded
_CAUTION = 2.0  # a step is taken to last this many times as long as its size suggests
_STEP_SECONDS = 0.0002  # and this much more


class Store(Protocol):
    def upload(self, texture: Texture, level: int, chain: Chain) -> None:
        """In place of any level but the coarsest, which stays."""

    def release(self, texture: Texture) -> None:
        """Free all but the coarsest level."""


@dataclass
class Entry:
    texture: Texture
    level: int = COARSEST
    target: int = COARSEST
    pixels: float = 0.0
    seen: float = -math.inf
    needed: float = -math.inf  # when all of its level was last of use


class TextureCache:
    def __init__(
        self,
        textures: Iterable[Texture],
        store: Store,
        settings: Settings,
        decoders: Executor,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._store, self._settings, self._decoders, self.clock = store, settings, decoders, clock
        self.entries = {texture: Entry(texture) for texture in textures}
        self._active: dict[Texture, Entry] = {}  # those that are claimed, or finer than the coarsest
        self._jobs: dict[Texture, tuple[int, Future[Chain]]] = {}
        self._is_exact = False
        self._seconds_a_byte = 1e-9
        self.bytes = self._least_bytes = sum(texture.bytes_at[COARSEST] for texture in self.entries)
        self._check_budget()
        chains = decoders.map(lambda texture: texture.load(COARSEST), self.entries)
        for texture, chain in zip(self.entries, chains, strict=True):
            store.upload(texture, COARSEST, chain)

    def _check_budget(self) -> None:
        if self._room < 0:
            least = math.ceil(self._least_bytes / 2**20)
            raise UserError(f"TEXTURE_BUDGET_MB must be {least} or more, to hold all textures at LOD5.")

    @property
    def jobs(self) -> list[Future[Chain]]:
        return [job for _, job in self._jobs.values()]

    def shown(self, texture: Texture) -> int:
        """The level to draw with. A settled frame uses no finer one than it would have loaded itself."""
        entry = self.entries[texture]
        return max(entry.level, entry.target if self._is_exact else self._settings.texture_lod)

    def is_rising(self, textures: Iterable[Texture]) -> bool:
        return any(self.entries[each].target < self.entries[each].level for each in textures)

    def update(self, demands: Demands, exact: bool = False) -> int:
        """One frame's work. Returns the number of uploads."""
        self._check_budget()
        self._is_exact, started = exact, self.clock()
        self._aim(demands, started)
        moving = [entry for entry in self._active.values() if entry.target != entry.level]
        if not moving and not self._jobs:
            return 0
        rising = [entry for entry in moving if entry.target < entry.level]
        rising.sort(key=lambda entry: -blur(entry.texture, entry.pixels, entry.level))
        due = self._falling([entry for entry in moving if entry.target > entry.level], started) + rising
        uploads = self._move(due, started)
        self._decode([entry for entry in due if entry.level != entry.target < COARSEST])
        return uploads

    def settle(self, demands: Demands) -> int:
        """Go on until all is as sharp as it will get. Returns the most uploads in any one pass."""
        most = self.update(demands, exact=True)
        while self.is_rising(demands):
            wait(self.jobs)
            most = max(most, self.update(demands, exact=True))
        return most

    @property
    def _room(self) -> int:
        return int(self._settings.texture_budget_mb * 2**20) - self._least_bytes

    def _aim(self, demands: Demands, now: float) -> None:
        for texture, pixels in demands.items():
            entry = self._active[texture] = self.entries[texture]
            entry.pixels, entry.seen = pixels, now
        since, finest = now - min(_GLANCE, self._settings.texture_timeout), self._settings.texture_lod
        claims = [
            Claim(
                texture,
                entry.pixels,
                max(texture.level_for(entry.pixels), finest),
                COARSEST if self._is_exact else entry.level,
            )
            for texture, entry in self._active.items()
            if texture in demands or (entry.seen > since and not self._is_exact)
        ]
        targets = share_out(claims, self._room)
        for texture, entry in list(self._active.items()):
            entry.target = targets.get(texture, COARSEST)
            if entry.target <= entry.level and texture in demands:
                entry.needed = now
            elif entry.level == COARSEST and texture not in targets:
                del self._active[texture]

    def _falling(self, surplus: list[Entry], now: float) -> list[Entry]:
        """Of those that are finer than their targets, the ones that cannot stay so."""
        excess = sum(
            extra_bytes(each.texture, min(each.level, each.target)) for each in self._active.values()
        )
        excess -= self._room
        falling = []
        for entry in sorted(surplus, key=lambda entry: entry.needed):
            is_idle = now - entry.needed >= self._settings.texture_timeout
            if excess > 0 or is_idle or entry.level < self._settings.texture_lod:
                excess -= extra_bytes(entry.texture, entry.level) - extra_bytes(entry.texture, entry.target)
                falling.append(entry)
                if self.bytes - self._least_bytes > self._room:  # the budget has just been lowered
                    self._set_level(entry, COARSEST)
        return falling

    def _move(self, due: list[Entry], started: float) -> int:
        uploads, has_worked = 0, False
        for entry in due:
            level, job = self._jobs.get(entry.texture, (COARSEST, None))
            if entry.target == COARSEST:
                level, job = COARSEST, None
            elif not (job and job.done() and self._is_step(entry, level)):
                continue
            new, old = (extra_bytes(entry.texture, each) for each in (level, entry.level))
            if level == entry.level or (
                new > old and self.bytes + new - old > self._least_bytes + self._room
            ):
                continue
            begun = self.clock()
            ends = begun + _CAUTION * self._seconds_a_byte * (new + old / 4) + _STEP_SECONDS
            if (has_worked and ends > started + FRAME_SECONDS) or (
                job and uploads == self._settings.texture_loads_per_frame
            ):
                break
            self._set_level(entry, level, job.result() if job else None)
            has_worked, uploads = True, uploads + bool(job)
            if new > 2**18:
                self._seconds_a_byte += ((self.clock() - begun) / new - self._seconds_a_byte) / 4
        return uploads

    def _is_step(self, entry: Entry, level: int) -> bool:
        """A level that was asked for before the target moved may still be on the way to it."""
        return level == entry.target or entry.target < level < entry.level

    def _set_level(self, entry: Entry, level: int, chain: Chain | None = None) -> None:
        if chain:
            self._store.upload(entry.texture, level, chain)
            del self._jobs[entry.texture]
        else:
            self._store.release(entry.texture)
        self.bytes += extra_bytes(entry.texture, level) - extra_bytes(entry.texture, entry.level)
        entry.level, entry.needed = level, entry.seen

    def _decode(self, due: list[Entry]) -> None:
        first = {entry.texture: entry for entry in due[:_MOST_JOBS]}
        for texture, (level, job) in list(self._jobs.items()):
            if texture not in first or not self._is_step(first[texture], level):
                job.cancel()
                del self._jobs[texture]
        for texture, entry in first.items():
            if texture not in self._jobs:
                self._jobs[texture] = entry.target, self._decoders.submit(texture.load, entry.target)
