"""The README's animation: a few seconds of five flights, each fading into the next, in a loop."""

from PIL import Image

import terrain_demo as td
from art.manual.sheets import PICTURES

_CLIPS = {"Default": 0.0, "Mountains": 73.5, "Canyon": 156.5, "Farm_Loop": 0.0, "Dawn_to_Night": 123.5}
_SIZE, _FPS = (832, 468), 20
_FRAMES, _FADE = 54, 6  # of each clip, and of those that it shares with the next


def animation() -> None:
    with td.Terrain(quality="high", size=_SIZE) as land:
        clips = [
            [land.render(path=path, at=start + frame / _FPS) for frame in range(_FRAMES)]
            for path, start in _CLIPS.items()
        ]
    frames: list[Image.Image] = []
    for clip, following in zip(clips, [*clips[1:], clips[0]], strict=True):
        frames += clip[_FADE:-_FADE]
        frames += [Image.blend(clip[at - _FADE], following[at], (at + 0.5) / _FADE) for at in range(_FADE)]
    # AVIF predicts motion, and WebP does not. Of a flight, that makes it several times smaller.
    frames[0].save(
        PICTURES / "flight.avif", save_all=True, append_images=frames[1:], duration=1000 // _FPS, quality=50
    )
