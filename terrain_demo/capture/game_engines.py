"""What to type into Unity and Unreal, so that a square grid of 16-bit levels comes in at its true size."""

from terrain_demo.base.geometry import Floats

_UNITY_SIDES = [2**power + 1 for power in range(5, 13)]
_UNREAL_SIDES = [127, 253, 505, 1009, 2017, 4033, 8129]  # those that its components fit best
_WHITE, _UNREAL_ZERO, _UNREAL_LEVELS = 65535, 32768, 128  # the last is levels in a centimetre, at scale 1


def import_advice(side: int, extent: Floats, low: float, span: float, is_raw: bool) -> list[str]:
    """Return a line for each engine. The levels run from `low` to `low + span`; all sizes are metres."""
    east, north = (100 * extent / (side - 1)).tolist()
    level = 100 * span / _WHITE  # centimetres
    unreal = (
        f"Unreal, Landscape, Import from File: Scale X {east:.7g}, Y {north:.7g}, "
        f"Z {level * _UNREAL_LEVELS:.7g}; Location Z {100 * low + level * _UNREAL_ZERO:.7g}."
    )
    if side not in _UNREAL_SIDES:
        unreal += (
            f" It may pad or resample this size; --samples {_nearest(side, _UNREAL_SIDES)} fits exactly."
        )
    if side not in _UNITY_SIDES:
        return [
            f"Unity needs a power of two plus one, such as --samples {_nearest(side, _UNITY_SIDES)}.",
            unreal,
        ]
    unity = (
        f"Unity, Import Raw: Depth 16 bit, Resolution {side}, Byte Order Windows, Flip Vertically on; "
        f"Terrain Size X {extent[0]:.7g}, Y {span:.7g}, Z {extent[1]:.7g}; Position Y {low:.7g}."
    )
    return [unity if is_raw else f"{unity} It reads a .raw, not a .png.", unreal]


def _nearest(side: int, sides: list[int]) -> int:
    return min(sides, key=lambda each: abs(each - side))
