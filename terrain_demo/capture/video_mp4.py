"""Writes frames as H.264 in an MP4, through the ffmpeg that imageio-ffmpeg installs."""

import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Colours
from terrain_demo.base.outputs import write_output
from terrain_demo.capture.overlap import consume

# By default ffmpeg converts colours by BT.601, and players convert them back by BT.709.
_COLOURS = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
)


def plays_everywhere(size: tuple[int, int]) -> bool:
    """Return whether the size allows 4:2:0 colour, which every player shows. It needs even sides."""
    return size[0] % 2 == size[1] % 2 == 0


def check(file: Path, size: tuple[int, int], soundtrack: Path | None) -> None:
    """Encode one blank frame and a moment of sound, to find out early whether ffmpeg takes them."""
    with _scratch(file) as video:
        _encode(file, [np.zeros((*size[::-1], 4), np.uint8)], size, 30, video)
    if soundtrack:
        words = ["-f", "wav", "-i", f"file:{soundtrack}", "-t", "0.1", "-c:a", "aac", "-f", "null", "-"]
        with _ffmpeg(f"{soundtrack}: cannot be read as a WAV file", words, subprocess.DEVNULL):
            pass


def write(
    file: Path,
    pictures: Iterable[Colours],
    size: tuple[int, int],
    fps: float,
    soundtrack: Path | None,
    first: int,
    overwrite: bool = False,
) -> None:
    """Encode the frames, then add any sound. `first` is the first frame's number in the whole film.

    Encoding goes to a temporary file with no name, so that even a killed process leaves nothing behind.
    """
    with _scratch(file) as video:
        count = _encode(file, pictures, size, fps, video)
        video.seek(0)
        words = ["-f", "nut", "-i", "pipe:0"]
        if soundtrack:  # cut, or filled out with silence, to fit
            fit = f"apad,atrim=start={first / fps:f}:duration={count / fps:f},asetpts=PTS-STARTPTS"
            words += ["-f", "wav", "-i", f"file:{soundtrack}", "-af", fit, "-c:a", "aac", "-b:a", "192k"]
        words += ["-c:v", "copy", "-movflags", "+faststart", "-f", "mp4", "-y"]
        with (
            write_output(file, overwrite) as draft,
            _ffmpeg(f"{file}: cannot be written", [*words, f"file:{draft.name}"], video),
        ):
            pass


def _encode(file: Path, pictures: Iterable[Colours], size: tuple[int, int], fps: float, to: IO[bytes]) -> int:
    """Encode the frames into a stream in the NUT container, and return their number."""
    words = ["-f", "rawvideo", "-pix_fmt", "rgb0"]
    words += ["-s", "{}x{}".format(*size), "-r", str(fps), "-i", "pipe:0"]
    words += ["-vf", _COLOURS, "-pix_fmt", "yuv420p" if plays_everywhere(size) else "yuv444p"]
    words += ["-c:v", "libx264", "-crf", "19", "-preset", "fast", "-f", "nut", "pipe:1"]
    count = 0
    with _ffmpeg(f"{file}: cannot be written", words, subprocess.PIPE, to) as process:
        pipe = process.stdin
        assert pipe
        count = consume(lambda picture: pipe.write(np.ascontiguousarray(picture).data), pictures)
    return count


@contextmanager
def _scratch(file: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file beside the film, since the system's temporary folder may be small."""
    try:
        with tempfile.TemporaryFile(dir=file.parent, buffering=0) as scratch:
            yield scratch
    except OSError as error:
        raise UserError(f"{file}: cannot be written: {error.strerror}.") from error


@contextmanager
def _ffmpeg(
    failure: str, words: list[str], source: int | IO[bytes], sink: int | IO[bytes] = subprocess.DEVNULL
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run ffmpeg for the length of the block. If it fails, raise a UserError that starts with `failure`."""
    with tempfile.TemporaryFile() as log:
        process = _start(["-v", "error", "-nostdin", *words], source, sink, log)
        try:
            with suppress(BrokenPipeError):  # it stopped early, and its log says why
                yield process
            process.communicate()
        finally:
            process.kill()
            process.wait()
            if process.stdin:
                with suppress(OSError):
                    process.stdin.close()
        if status := process.returncode:
            log.seek(0)
            said = log.read().decode(errors="replace").strip().partition("\n")[0]
            cause = said.rpartition("] ")[2] or (signal.strsignal(-status) if status < 0 else status)
            raise UserError(f"{failure}: ffmpeg stopped ({cause}).")


def _start(
    words: list[str], source: int | IO[bytes], sink: int | IO[bytes], log: IO[bytes]
) -> "subprocess.Popen[bytes]":
    try:
        from imageio_ffmpeg import get_ffmpeg_exe  # type: ignore[import-untyped]

        return subprocess.Popen([get_ffmpeg_exe(), *words], stdin=source, stdout=sink, stderr=log)
    except (ImportError, RuntimeError, OSError) as error:
        raise UserError(
            f'an MP4 needs ffmpeg ({error}). Get it with pip install "terrain-demo[video]", '
            "or write a .webp or a folder of PNGs, which need nothing."
        ) from error
