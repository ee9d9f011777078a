"""How loud each channel is, for a flight's pace and its nearness to the ground."""

import math
from collections.abc import Callable

from terrain_demo.music.module import FULL_VOLUME, Module

Gain = Callable[[float, float], float]  # from pace and nearness to a gain, each from 0 to 1

# A channel with one of these in its name is a layer. The rest of such a module always plays.
_LAYERS: dict[str, Gain] = {
    "[speed]": lambda pace, nearness: pace**1.5,
    "[ground]": lambda pace, nearness: nearness**1.5,
    "[sky]": lambda pace, nearness: (1 - nearness) ** 2,
}
# Any channel of a module without layers may carry the tune, so none sinks below 0.4. Each follows a little
# of both, so even a module of one channel answers to both. Taking turns keeps a MOD's left and right even.
_PLAIN_GAINS: tuple[Gain, Gain] = (
    lambda pace, nearness: 0.4 + 0.5 * pace + 0.1 * nearness,
    lambda pace, nearness: 0.4 + 0.1 * pace + 0.5 * nearness,
)
_VOLUME_SLIDE = "N"


class Faders:
    """Scales the channels' volumes, which the module goes on setting for itself too."""

    def __init__(self, module: Module) -> None:
        self._module = module
        names = dict(enumerate(module.channel_names))
        self._gains = {
            channel: gain
            for channel in names
            for tag, gain in _LAYERS.items()
            if tag in names[channel].lower()
        } or {channel: _PLAIN_GAINS[channel % 2] for channel in names}
        self.reset()

    def reset(self) -> None:
        """Take the channels' current volumes as the module's own, as they are after a jump."""
        self._own = {channel: self._module.channel_volume(channel) for channel in self._gains}
        self._written = dict(self._own)

    def set(self, pace: float, nearness: float) -> None:
        """Scale each channel's volume for this pace and nearness, both from 0 to 1."""
        for channel, gain in self._gains.items():
            found = self._module.channel_volume(channel)
            if change := found - self._written[channel]:
                is_slide = self._module.effect(channel) == _VOLUME_SLIDE
                own = self._own[channel] + change if is_slide else found
                self._own[channel] = min(max(own, 0), FULL_VOLUME)
            # Rounding is nearly always upwards, so that a channel that is already quiet does not vanish.
            self._written[channel] = math.ceil(self._own[channel] * gain(pace, nearness) - 0.1)
            if self._written[channel] != found:
                self._module.set_channel_volume(channel, self._written[channel])
