"""The sky in live frames, which goes on from what was last shown whenever something changes.

It follows the same settings and keys as `conditions_at`. The hour and the weather each have a target, which
may jump, and a difference between that and what is on screen, which then dies away.
"""

import math

from terrain_demo.base.easing import smoothstep
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import NO_KEYS, Conditions, Keyed, conditions_for, hour_of
from terrain_demo.sky.ephemeris import Observer
from terrain_demo.sky.weather import WEATHERS, Weather

BLEND_SECONDS = 4.0  # from one weather to the next
_GLIDE_SECONDS = 0.12  # the time constant of a glide to a new hour
_MAX_GLIDE_RATE, _ARRIVED = 12.0, 1e-3  # hours a second, and hours


class LiveSky:
    """Call `step` once a frame, and read `conditions`.

    Starting a path hands the sky to its keys, and setting the hour or the weather takes that one back.
    """

    def __init__(self, settings: Settings, observer: Observer, keyed: Keyed = NO_KEYS) -> None:
        self._settings, self._observer, self._keyed = settings, observer, keyed
        self._seen = self._requests()
        self._follows_hour, self._follows_weather = self._hour_is_free(), "WEATHER" not in settings.asked
        self._hour_is_keyed = keyed.hour is not None and "TIME_OF_DAY" not in settings.asked
        self._weather_is_keyed = False
        self.hour = (keyed.hour or 0.0) if self._hour_is_keyed else hour_of(settings, observer)  # past 24 too
        self.weather = WEATHERS[settings.weather]
        self._hour_lag = self._day_lag = 0.0  # by which the picture is ahead of `hour`
        self._blend, self._blend_from = 1.0, self.weather
        self._drift = 0.0  # metres
        self.step(0.0, observer, keyed)

    def step(
        self, seconds: float, observer: Observer, keyed: Keyed = NO_KEYS, is_start: bool = False
    ) -> bool:
        """Go on by a frame, in which a path may have been started. Return whether anything was asked for."""
        is_cut = is_start or keyed.seconds < self._keyed.seconds
        self._observer, self._keyed = observer, keyed
        (old_hour, old_speed, old_weather), self._seen = self._seen, self._requests()
        hour, speed, weather = self._seen
        self._step_hour(seconds, is_start, is_cut, hour != old_hour, speed != old_speed)
        self._step_weather(seconds, is_start, is_cut, weather != old_weather)
        self._drift += self._settings.wind * seconds
        return is_start or hour != old_hour or weather != old_weather

    def arrive(self) -> None:
        """End any glide or blend at once."""
        self._hour_lag, self._day_lag, self._blend = 0.0, 0.0, 1.0

    def run_sun(self, hours: float) -> None:
        """Set TIME_OF_DAY to some hours after the present one."""
        self._settings.set("TIME_OF_DAY", f"{(self.wanted_hour + hours) % 24:.4f}")

    @property
    def conditions(self) -> Conditions:
        hour, weather = self.shown_hour, self.shown_weather
        return conditions_for(self._settings, self._observer, hour, weather, self._drift, self._day_lag)

    @property
    def wanted_hour(self) -> float:
        """The target, or what TIME_OF_DAY has been set to since the last step."""
        is_set = self._requests()[0] != self._seen[0]
        return hour_of(self._settings, self._observer) if is_set else self.hour

    @property
    def wanted_weather(self) -> Weather:
        """The target, or what WEATHER has been set to since the last step."""
        return WEATHERS[self._settings.weather] if self._requests()[2] != self._seen[2] else self.weather

    @property
    def shown_hour(self) -> float:
        return self.hour + self._hour_lag

    @property
    def shown_weather(self) -> Weather:
        return (
            self.weather
            if self._blend == 1
            else self._blend_from.towards(self.weather, smoothstep(self._blend))
        )

    def _requests(self) -> tuple[object, object, object]:
        """Return values that change whenever TIME_OF_DAY, TIME_SPEED or WEATHER is set, even as it was."""
        settings, asked = self._settings, self._settings.asked
        return (
            (hour_of(settings, self._observer), asked.get("TIME_OF_DAY")),  # "sunset" moves with DATE
            (settings.time_speed, asked.get("TIME_SPEED")),
            (settings.weather, asked.get("WEATHER")),
        )

    def _hour_is_free(self) -> bool:
        return self._settings.asked.keys().isdisjoint(("TIME_OF_DAY", "TIME_SPEED"))

    def _step_hour(
        self, seconds: float, is_start: bool, is_cut: bool, is_set: bool, has_new_speed: bool
    ) -> None:
        if is_set or has_new_speed or is_start:
            self._follows_hour, is_cut = self._hour_is_free() or not (is_set or has_new_speed), True
        if self._follows_hour and self._keyed.hour is not None:
            self._go_to_hour(self._keyed.hour, glides=is_cut)
            self._hour_is_keyed = True
        elif is_set or (is_start and self._hour_is_keyed):
            self._go_to_hour(hour_of(self._settings, self._observer), glides=True)
            self._hour_is_keyed = False
        else:
            self.hour += self._settings.time_speed * seconds / 60
        if lag := abs(self._hour_lag) + abs(self._day_lag):
            at_top_speed = 1 - _MAX_GLIDE_RATE * seconds / (abs(self._hour_lag) + _ARRIVED)
            part = max(math.exp(-seconds / _GLIDE_SECONDS), at_top_speed) if lag > _ARRIVED else 0.0
            self._hour_lag, self._day_lag = self._hour_lag * part, self._day_lag * part

    def _go_to_hour(self, hour: float, glides: bool) -> None:
        """A glide goes the short way round the clock. Whole days, which move the moon, die away beside it."""
        if glides:
            days = round((self.shown_hour - hour) / 24)
            self._hour_lag, self._day_lag = self.shown_hour - hour - 24 * days, self._day_lag + days
        self.hour = hour

    def _step_weather(self, seconds: float, is_start: bool, is_cut: bool, is_set: bool) -> None:
        if is_set or is_start:
            self._follows_weather, is_cut = not (is_set and "WEATHER" in self._settings.asked), True
        if self._follows_weather and self._keyed.weather is not None:
            self._go_to_weather(self._keyed.weather, blends=is_cut)
            self._weather_is_keyed = True
        elif is_set or (is_start and self._weather_is_keyed):
            self._go_to_weather(WEATHERS[self._settings.weather], blends=True)
            self._weather_is_keyed = False
        self._blend = min(self._blend + seconds / BLEND_SECONDS, 1.0)

    def _go_to_weather(self, weather: Weather, blends: bool) -> None:
        if blends and weather != self.weather:
            self._blend_from, self._blend = self.shown_weather, 0.0
        self.weather = weather
