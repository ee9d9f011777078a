"""A tracker module, loaded and ready to be played and steered."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.music.library import Interactive, libopenmpt
from terrain_demo.music.module_file import read_module

RATE = 48_000  # audio frames a second
FULL_VOLUME = 64  # a channel's volume is a whole number, up to this
_EFFECT_COLUMN = 3


class Module:
    """A module open in libopenmpt, which loops for ever.

    A pattern is a grid of rows and channels. An order is a place in the list of patterns to play.
    """

    def __init__(self, file: Path) -> None:
        data = read_module(file)
        self._library = library = libopenmpt()
        # After a jump, do not resume the notes that would have been sounding at that place.
        options = (ctypes.c_char_p * 4)(b"seek.sync_samples", b"0", None, None)
        self._handle = library.openmpt_module_ext_create_from_memory(
            data, len(data), library.openmpt_log_func_silent, None, None, None, None, None, options
        )
        if not self._handle:
            raise UserError(
                f"{file}: is not a tracker module, or is damaged or cut short. "
                "Give a whole IT, XM, S3M or MOD file."
            )
        self._module = library.openmpt_module_ext_get_module(self._handle)
        self._live = Interactive()
        library.openmpt_module_ext_get_interface(
            self._handle, b"interactive", ctypes.byref(self._live), ctypes.sizeof(self._live)
        )
        self._call("set_repeat_count", -1)
        self._tempo_factor = 1.0
        self.channel_names = [
            self._text("get_channel_name", n) for n in range(self._call("get_num_channels"))
        ]
        patterns = (self._call("get_order_pattern", order) for order in range(self._call("get_num_orders")))
        # The orders that hold a pattern, and not a separator, with the pattern's name.
        self.orders = {
            order: self._text("get_pattern_name", pattern)
            for order, pattern in enumerate(patterns)
            if self._call("get_pattern_num_rows", pattern)
        }
        if not self.orders:
            self.close()
            raise UserError(f"{file}: has no patterns to play. Give another module.")

    def close(self) -> None:
        self._library.openmpt_module_ext_destroy(self._handle)
        self._handle = self._module = None

    def read(self, frames: int) -> Floats32:
        """Return the next stereo samples, shape (frames, 2). They can exceed -1 to 1."""
        sound = np.zeros((frames, 2), np.float32)
        done = self._call("read_interleaved_float_stereo", RATE, frames, sound.ctypes.data)
        if done < frames:  # a read can stop short where the song starts again
            self._call("read_interleaved_float_stereo", RATE, frames - done, sound[done:].ctypes.data)
        return sound

    def order_of(self, section: str | int) -> int | None:
        """Return the order that a pattern's name or an order number means, or None if there is none."""
        if isinstance(section, int):
            return section if section in self.orders else None
        wanted = section.casefold()
        return next(
            (order for order, name in self.orders.items() if name and name.casefold() == wanted), None
        )

    @property
    def order(self) -> int:
        return int(self._call("get_current_order"))

    @property
    def row(self) -> int:
        return int(self._call("get_current_row"))

    @property
    def rows_in_pattern(self) -> int:
        return int(self._call("get_pattern_num_rows", self._call("get_current_pattern")))

    @property
    def row_seconds(self) -> float:
        tick = 2.5 / max(1, self._call("get_current_tempo")) / self._tempo_factor
        return float(self._call("get_current_speed") * tick)

    def effect(self, channel: int) -> str:
        """Return the letter of the effect that is now playing on a channel."""
        pattern = self._call("get_current_pattern")
        return self._text("format_pattern_row_channel_command", pattern, self.row, channel, _EFFECT_COLUMN)

    def jump(self, order: int) -> None:
        """Jump to an order. This cuts every note, and resets the speed and the channels' volumes."""
        self._call("set_position_order_row", order, 0)

    def hold_row(self) -> None:
        """Stay on this row until the next jump, so that its notes ring on and no new ones start."""
        self._live.set_current_speed(self._handle, 0xFFFF)

    def set_tempo_factor(self, factor: float) -> None:
        self._tempo_factor = factor
        self._live.set_tempo_factor(self._handle, factor)

    def channel_volume(self, channel: int) -> int:
        return round(float(self._live.get_channel_volume(self._handle, channel)) * FULL_VOLUME)

    def set_channel_volume(self, channel: int, volume: int) -> None:
        self._live.set_channel_volume(self._handle, channel, volume / FULL_VOLUME)

    def _call(self, name: str, *arguments: int) -> Any:
        return getattr(self._library, f"openmpt_module_{name}")(self._module, *arguments)

    def _text(self, name: str, *arguments: int) -> str:
        pointer = self._call(name, *arguments)
        text = ctypes.string_at(pointer).decode(errors="replace").strip() if pointer else ""
        self._library.openmpt_free_string(pointer)
        return text
