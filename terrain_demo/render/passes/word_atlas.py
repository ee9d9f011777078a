"""A texture that holds the distance fields of the words on screen."""

from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from terrain_demo.hud.distance_field import Field, distance_field
from terrain_demo.hud.typesetting import DIGITS, Word
from terrain_demo.render.gl.device import Device

Key = tuple[Word, int]  # and the texels to the em
_WIDTH, _FIRST_HEIGHT, _MAX_HEIGHT = 2048, 512, 8192  # texels
_MAX_FIELDS = 2048  # kept in memory
_LIVE_TEXELS = 200_000  # that a live frame uploads, of words that are new


class WordAtlas:
    """Packs words on shelves. When it is full it starts again, and grows if one frame needs more.

    Fields are made on a thread. A live frame goes without those that are not ready.
    """

    def __init__(self, device: Device) -> None:
        self._device = device
        self.texture = device.own(device.context.texture((_WIDTH, _FIRST_HEIGHT), 1))
        # Each word's box in ems from its origin, and then its box in the texture.
        self.places: dict[Key, tuple[float, ...]] = {}
        self._fields: OrderedDict[Key, Future[Field]] = OrderedDict()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="type")  # it ends when this is dropped
        self._x = self._top = self._bottom = 0

    def hold(self, keys: Iterable[Key], is_live: bool) -> bool:
        """Give each of these words a place. Return whether that moved the words that had one."""
        wanted = dict.fromkeys(keys)
        missing = [key for key in wanted if key not in self.places]
        if not missing or self._add(missing, is_live, _LIVE_TEXELS if is_live else None):
            return False
        needed = sum(job.result().texels.size for job in map(self._field, wanted) if job.done())
        must_grow = 3 * needed > _WIDTH * self.texture.height
        while True:
            if must_grow and (height := 2 * self.texture.height) <= _MAX_HEIGHT:
                self._device.free(self.texture)
                self.texture = self._device.own(self._device.context.texture((_WIDTH, height), 1))
            self.places.clear()
            self._x = self._top = self._bottom = 0
            if self._add(list(wanted), is_live, None) or self.texture.height == _MAX_HEIGHT:
                return True
            must_grow = True

    def _add(self, keys: list[Key], is_live: bool, budget: int | None) -> bool:
        """Upload words, and return whether there was room."""
        for key, job in [(key, self._field(key)) for key in keys]:
            if (is_live and not job.done()) or (budget is not None and budget <= 0):
                continue
            texels, box = job.result()
            height, width = texels.shape
            if self._x + width > _WIDTH:
                self._x, self._top = 0, self._bottom
            if self._top + height > self.texture.height:
                return False
            self.texture.write(texels.tobytes(), (self._x, self._top, width, height))
            self.places[key] = (*box, self._x, self._top, width, height)
            self._x, self._bottom = self._x + width, max(self._bottom, self._top + height)
            budget = budget and budget - texels.size
        return True

    def _field(self, key: Key) -> Future[Field]:
        if key not in self._fields:
            word, resolution = key
            # A figure will soon need the other digits.
            for text in (word.text, *(DIGITS if word.text in set(DIGITS) else "")):
                if (other := (Word(text, word.font), resolution)) not in self._fields:
                    self._fields[other] = self._thread.submit(distance_field, *other)
        self._fields.move_to_end(key)
        while len(self._fields) > _MAX_FIELDS:
            self._fields.popitem(last=False)
        return self._fields[key]
