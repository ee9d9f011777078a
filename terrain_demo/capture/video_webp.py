"""Writes frames as an animated WebP. Pillow holds them all in memory, so it is for short clips."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.geometry import Colours
from terrain_demo.base.outputs import write_output

MEMORY_LIMIT = 2 * 10**9  # bytes, at four for each pixel of each frame
_MAX_SIDE = 16383


def check(file: Path, size: tuple[int, int], frames: int) -> None:
    """Refuse a film that is too large for the format, or for memory."""
    if max(size) > _MAX_SIDE:
        raise UserError(f"{file}: a WebP has at most {_MAX_SIDE} pixels a side. Give a smaller --size.")
    if frames > (max_frames := MEMORY_LIMIT // (4 * size[0] * size[1])):
        raise UserError(
            f"{file}: a WebP is made in memory, and the limit of {MEMORY_LIMIT // 10**9} GB holds "
            f"{counted(max_frames, 'frame')} of this size, not {frames:,}. "
            "Give --frames, --range or a smaller --size, or write an MP4."
        )


def write(file: Path, pictures: Iterator[Colours], fps: float, overwrite: bool) -> None:
    """Encode the frames as an animation that loops."""
    first, *rest = (Image.fromarray(picture).convert("RGB") for picture in pictures)
    with write_output(file, overwrite) as stream:
        first.save(
            stream, "WEBP", save_all=True, append_images=rest, duration=1000 / fps, quality=85, method=3
        )
