"""Hashes that tell whether two timedemos drew the same frames. File names and folders do not count."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from terrain_demo.assets.materials import material_for
from terrain_demo.assets.textures.folders import Source
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.camera.path import FlightPath
from terrain_demo.quality import FIXED
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.world.world import World

_ONLY_FOR_LOD = {"LOD_ERROR": "error", "SCALE_DISTANCE": "distance"}


def workload(world: World, path: FlightPath, times: list[float], settings: Settings) -> dict[str, object]:
    """Return a hash of the whole workload, and one of each part so that `compare` can say what differs."""
    poses = path.sample(times)
    poses[:, 3:] = poses[:, 3:].round(3) % 360
    events = [event for event in path.events if event.t <= max(times)]
    parts = {
        "land": _digest(_land_contents(world, settings)),
        "path": _digest([_rounded(times), _rounded(poses), events, *path.sky.identity(settings)]),
        "settings": _digest(sorted(_picture_settings(world, settings).items())),
    }
    return {"workload": _digest(parts.values()), "workload_parts": parts}


def _picture_settings(world: World, settings: Settings) -> dict[str, str]:
    """Return the settings that affect the picture, except those that the land's fingerprint covers."""
    written = replace(
        settings,
        view_distance=settings.view_distance or world.land.view_distance,
        quality=FIXED if settings.quality == "auto" else settings.quality,
        render_scale=settings.render_scale or 1.0,
    ).written()
    return {
        name: written[name]
        for name in settings.listing(picture_only=True)
        if DECLARED[name].metadata["remakes"] != "land"
        and _ONLY_FOR_LOD.get(name, settings.lod) == settings.lod
    }


def _land_contents(world: World, settings: Settings) -> Iterator[object]:
    """Yield all that identifies the world: its ground, edits, track, props and materials."""
    yield from (world.fingerprint, world.history.own, world.track and _rounded(world.track.points))
    yield from world.layer_fingerprints
    for prop in world.props if settings.draw_props else []:
        yield _rounded(prop.origin, 1)
        for part in prop.parts:
            yield from map(_rounded, (part.positions, part.uv, part.colours, part.triangles))
            yield from (part.material, part.texture and _pixels(part.texture))
            if own := material_for(part.material, part.appearance, world.materials).appearance:
                yield from (each for each in vars(own).values() if not isinstance(each, Texture))
                yield from ((slot, each.sampler) for slot, each in own.maps.items())
                yield from (_pixels(each.images[0]) for each in own.maps.values())
                yield from map(
                    _rounded, (0 if part.alphas is None else part.alphas, *part.other_uvs.values())
                )
        yield [(_rounded(lamp.at, 1), lamp.colour, lamp.radius, lamp.blink) for lamp in prop.lamps]
    for name, material in sorted(world.materials.items()):
        yield name, material.shader, material.layers and material.layers.sizes
        for texture in (*material.maps, *(material.layers.textures if material.layers else ())):
            yield from map(_pixels, texture.images)


def _pixels(image: Source | Image.Image) -> bytes:
    """Return the bytes that identify an image, in memory or on disk."""
    if isinstance(image, Image.Image):
        return image.tobytes()
    try:
        return image.file().read_bytes() if image.file().is_file() else b""
    except OSError:  # a placeholder is drawn
        return b""


def _rounded(values: ArrayLike, decimals: int = 3) -> bytes:
    """Return values as rounded integers' bytes, since machines differ in the last bits of a sine."""
    return np.rint(np.multiply(values, 10.0**decimals)).astype("<i8").tobytes()


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.hexdigest()[:16]
