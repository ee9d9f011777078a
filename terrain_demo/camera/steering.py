"""Turning the camera by keys, sticks and the mouse, in flight and on foot."""

from dataclasses import dataclass

from terrain_demo.base.easing import easing
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls

MAX_FRAME_SECONDS = 1.0  # after a longer stall, the camera does not leap ahead


@dataclass
class Steering:
    """Smooths the turning controls. A lag is the seconds to close most of the gap to what is asked for."""

    turn_rate: float  # degrees a second at full tilt
    max_roll: float  # degrees
    turn_lag: float
    mouse_lag: float
    roll_lag: float

    def __post_init__(self) -> None:
        self._turning = self._tilting = 0.0  # degrees a second
        self._right = self._up = 0.0  # degrees of mouse movement that are not yet applied

    def look(self, right: float, up: float) -> None:
        """Take in a movement of the mouse, in degrees."""
        self._right, self._up = self._right + right, self._up + up

    def step(self, pose: Pose, seconds: float, controls: Controls) -> tuple[float, float, float]:
        """Return the heading, pitch and roll, in degrees, that a pose has `seconds` later."""
        share, looked = easing(seconds, self.turn_lag), easing(seconds, self.mouse_lag)
        self._turning += (controls.turn * self.turn_rate - self._turning) * share
        self._tilting += (controls.pitch * self.turn_rate - self._tilting) * share
        heading = pose.heading + self._turning * seconds + self._right * looked
        pitch = pose.pitch + self._tilting * seconds + self._up * looked
        self.look(-self._right * looked, -self._up * looked)
        roll = (pose.roll + 180) % 360 - 180
        roll += (controls.roll * self.max_roll - roll) * easing(seconds, self.roll_lag)
        return heading % 360, min(max(pitch, -90.0), 90.0), roll
