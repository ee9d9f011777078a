"""The name labels over other players' craft."""

from collections.abc import Sequence

from terrain_demo.effects.craft import colour_of
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.hud.canvas import DARK, Canvas
from terrain_demo.world.visitor import Visitor

_LABEL_HEIGHT, _PROBE_RADIUS = 2.5, 2.0  # metres; the probe must be clear of the craft itself


class Names:
    """Outlined labels. Each has an occlusion probe in the depth mask, and fades when the scene hides it."""

    def __init__(self, visitors: Sequence[Visitor], mask: DepthMask) -> None:
        offsets = ((each, mask.view.offset_to(each.pose.position)) for each in visitors)
        posted = ((each, mask.post((x, y, z + _LABEL_HEIGHT), _PROBE_RADIUS)) for each, (x, y, z) in offsets)
        self._height = mask.view.size[1]
        self._names = [(each, number, mask.probes[number]) for each, number in posted if number is not None]

    def draw_on(self, canvas: Canvas) -> None:
        scale = canvas.height / self._height  # the world may be drawn smaller than the text
        for visitor, number, probe in self._names:
            x = probe.x * scale - len(visitor.name) * canvas.advance / 2
            y = canvas.height - probe.y * scale - 1.3 * canvas.line
            red, green, blue = (round(140 + 115 * each) for each in colour_of(visitor))
            for across, down in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                canvas.text(x + across, y + down, visitor.name, DARK, number)
            canvas.text(x, y, visitor.name, (red, green, blue), number)
