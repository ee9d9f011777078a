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

from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.assets.textures.sharing import Claim, blur, extra_bytes, share_out
from terrain_demo.assets.textures.texture import Chain, Texture
from terrain_demo.base.errors import UserError
from terrain_demo.settings import Settings

MipRequests = dict[Texture, float]  # for each, the screen pixels that one copy spans where it is nearest

FRAME_SECONDS = 0.004  # of texture work in a frame, unless one upload takes longer
_GRACE_SECONDS = 2.0  # a texture keeps its share of the budget this long after leaving the picture
_REST_SECONDS = 0.25  # for which unchanged requests are not looked at again
_MAX_JOBS = 8  # each decoding job holds its pixels until they are uploaded
_SAFETY_FACTOR = 2.0  # an upload is assumed to last this many times as long as its size suggests
_UPLOAD_OVERHEAD_SECONDS = 0.0002  # added to each such estimate


class Store(Protocol):
    """Where the cache keeps its textures: the GPU, or a stand-in for it."""

    def upload(self, texture: Texture, level: int, chain: Chain) -> None:
        """Store a level of a texture. It replaces any earlier level but the coarsest, which stays."""

    def release(self, texture: Texture) -> None:
        """Free all but the coarsest level."""


@dataclass
class Entry:
    """The state of one texture in the cache. Lower levels are finer, and times are the cache's seconds."""

    texture: Texture
    level: int = COARSEST  # the finest that is loaded
    target: int = COARSEST
    shown: int = COARSEST  # the finest to draw with
    pixels: float = 0.0  # that one copy spanned on screen, when it was last seen
    seen: float = -math.inf  # when it was last in sight
    needed: float = -math.inf  # when a level as fine as the loaded one was last wanted


class TextureCache:
    """Streams texture levels into a store, within the settings' limits on memory and uploads.

    Every texture's coarsest level is loaded at the start and never freed. Finer levels are decoded by
    `decoders`, off the frame thread.
    """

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
        self._active: dict[Texture, Entry] = {}  # those lately seen, or finer than the coarsest
        self._jobs: dict[Texture, tuple[int, Future[Chain]]] = {}
        self._is_exact = False
        self._seconds_per_byte = 1e-9
        self.bytes = self._coarsest_bytes = sum(texture.bytes_at[COARSEST] for texture in self.entries)
        self._check_budget()
        self.is_sharp = True  # no texture in the last requests is still to rise
        self._aimed_at: tuple[object, ...] = ()  # what the targets were last set for
        self._aim_again = -math.inf
        for texture in self.entries:
            store.upload(texture, COARSEST, texture.coarsest)

    def _check_budget(self) -> None:
        if self._streaming_budget < 0:
            least = math.ceil(self._coarsest_bytes / 2**20)
            raise UserError(f"TEXTURE_BUDGET_MB must be {least} or more, to hold all textures at LOD5.")

    @property
    def jobs(self) -> list[Future[Chain]]:
        """The decoding jobs whose results have not yet been uploaded."""
        return [job for _, job in self._jobs.values()]

    def shown(self, texture: Texture) -> int:
        """Return the level to draw a texture with.

        A settled frame uses no finer level than it would have loaded itself, so that it does not depend on
        the frames before it.
        """
        return self.entries[texture].shown

    def is_rising(self, textures: Iterable[Texture]) -> bool:
        """Return whether any of the textures is waiting for a finer level."""
        return any(self.entries[each].target < self.entries[each].level for each in textures)

    def update(self, requests: MipRequests, exact: bool = False) -> int:
        """Do one frame's work, and return the number of uploads.

        With `exact`, as for a settled frame, the targets depend only on `requests` and not on earlier frames.
        """
        settings, started = self._settings, self.clock()
        aim = requests, exact, settings.texture_budget_mb, settings.texture_lod, settings.texture_timeout
        if self.is_sharp and not self._jobs and aim == self._aimed_at and started < self._aim_again:
            return 0  # as in most frames
        self._check_budget()
        self._is_exact, self._aimed_at = exact, aim
        self._aim_again = started + min(_REST_SECONDS, settings.texture_timeout / 4)
        self._set_targets(requests, started)
        moving = [entry for entry in self._active.values() if entry.target != entry.level]
        rising = [entry for entry in moving if entry.target < entry.level]
        rising.sort(key=lambda entry: -blur(entry.texture, entry.pixels, entry.level))
        surplus = [entry for entry in moving if entry.target > entry.level]
        due = self._choose_evictions(surplus, started) + rising
        uploads = self._apply(due, started)
        self._decode([entry for entry in due if entry.level != entry.target < COARSEST])
        self.is_sharp = not self.is_rising(requests)
        for texture, entry in self._active.items():
            entry.shown = max(entry.level, entry.target if exact else self._finest(texture))
        return uploads

    def settle(self, requests: MipRequests) -> int:
        """Update until every demanded texture is at its target. Return the most uploads in one update."""
        most = self.update(requests, exact=True)
        while self.is_rising(requests):
            wait(self.jobs)
            most = max(most, self.update(requests, exact=True))
        return most

    @property
    def _streaming_budget(self) -> int:
        """The bytes of the budget that are left for levels finer than the coarsest."""
        return int(self._settings.texture_budget_mb * 2**20) - self._coarsest_bytes

    def _finest(self, texture: Texture) -> int:
        return 1 if texture.is_shape else self._settings.texture_lod

    def _set_targets(self, requests: MipRequests, now: float) -> None:
        """Set each active texture's target level, from its size on screen and its share of the budget."""
        for texture, pixels in requests.items():
            entry = self._active[texture] = self.entries[texture]
            entry.pixels, entry.seen = pixels, now
        since = now - min(_GRACE_SECONDS, self._settings.texture_timeout)
        claims = [
            Claim(
                texture,
                entry.pixels,
                max(texture.level_for(entry.pixels), self._finest(texture)),
                COARSEST if self._is_exact else entry.level,
            )
            for texture, entry in self._active.items()
            if texture in requests or (entry.seen > since and not self._is_exact)
        ]
        targets = share_out(claims, self._streaming_budget)
        for texture, entry in list(self._active.items()):
            entry.target = targets.get(texture, COARSEST)
            if entry.target <= entry.level and texture in requests:
                entry.needed = now
            elif entry.level == COARSEST and texture not in targets:
                self._active.pop(texture).shown = COARSEST

    def _choose_evictions(self, surplus: list[Entry], now: float) -> list[Entry]:
        """Choose which of the textures that are finer than their targets must drop to them now.

        Those are the ones that have timed out or are over TEXTURE_LOD, and the least recently needed while
        the budget is exceeded.
        """
        excess = sum(
            extra_bytes(each.texture, min(each.level, each.target)) for each in self._active.values()
        )
        excess -= self._streaming_budget
        falling = []
        for entry in sorted(surplus, key=lambda entry: entry.needed):
            is_idle = now - entry.needed >= self._settings.texture_timeout
            if excess > 0 or is_idle or entry.level < self._finest(entry.texture):
                excess -= extra_bytes(entry.texture, entry.level) - extra_bytes(entry.texture, entry.target)
                falling.append(entry)
                # Over the budget only if it has just been lowered, and then nothing waits its turn.
                if self.bytes - self._coarsest_bytes > self._streaming_budget:
                    self._set_level(entry, COARSEST)
        return falling

    def _apply(self, due: list[Entry], started: float) -> int:
        """Upload decoded levels and free dropped ones until the frame's time is spent. Return the uploads."""
        uploads, has_worked = 0, False
        for entry in due:
            level, job = self._jobs.get(entry.texture, (COARSEST, None))
            if entry.target == COARSEST:
                level, job = COARSEST, None
            elif not (job and job.done() and self._leads_to_target(entry, level)):
                continue
            new, old = (extra_bytes(entry.texture, each) for each in (level, entry.level))
            if level == entry.level or (
                new > old and self.bytes + new - old > self._coarsest_bytes + self._streaming_budget
            ):
                continue
            begun = self.clock()
            estimate = _SAFETY_FACTOR * self._seconds_per_byte * (new + old / 4)
            ends = begun + estimate + _UPLOAD_OVERHEAD_SECONDS
            if (has_worked and ends > started + FRAME_SECONDS) or (
                job and uploads == self._settings.texture_loads_per_frame
            ):
                break
            self._set_level(entry, level, job.result() if job else None)
            has_worked, uploads = True, uploads + bool(job)
            if new > 2**18:
                self._seconds_per_byte += ((self.clock() - begun) / new - self._seconds_per_byte) / 4
        return uploads

    def _leads_to_target(self, entry: Entry, level: int) -> bool:
        """Return whether a level is the entry's target, or lies on the way up to it.

        The target may have moved since that level's decoding began.
        """
        return level == entry.target or entry.target < level < entry.level

    def _set_level(self, entry: Entry, level: int, chain: Chain | None = None) -> None:
        """Upload `chain` as a texture's level or, with no chain, free all but its coarsest."""
        if chain:
            self._store.upload(entry.texture, level, chain)
            del self._jobs[entry.texture]
        else:
            self._store.release(entry.texture)
        self.bytes += extra_bytes(entry.texture, level) - extra_bytes(entry.texture, entry.level)
        entry.level, entry.needed = level, entry.seen

    def _decode(self, due: list[Entry]) -> None:
        """Start decoding the first few entries' targets, and cancel the jobs that are no longer wanted."""
        first = {entry.texture: entry for entry in due[:_MAX_JOBS]}
        for texture, (level, job) in list(self._jobs.items()):
            if texture not in first or not self._leads_to_target(first[texture], level):
                job.cancel()
                del self._jobs[texture]
        for texture, entry in first.items():
            if texture not in self._jobs:
                self._jobs[texture] = entry.target, self._decoders.submit(texture.load, entry.target)
