"""Translating the materials of Wavefront MTL files into appearances."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageStat

from terrain_demo.assets.appearance import Appearance, Slot
from terrain_demo.assets.models.companions import Companions
from terrain_demo.assets.models.piece import read_limited
from terrain_demo.assets.textures.texture import Role, Sampler, Texture
from terrain_demo.base.geometry import Floats, Point
from terrain_demo.base.memory import weakly
from terrain_demo.base.text_file import decode

_COMMENT = re.compile(r"(^|[ \t])#.*", re.MULTILINE)
_MAP_OPTION = re.compile(r"-(imfchan|type)\s+(\S+)\s+|-(\w+)\s+((?:(?:on|off|[-+.\d]+(?:e[-+]?\d+)?)\s+)+)")


def statements(data: bytes) -> str:
    """Decode an OBJ or MTL file, drop its comments and join its continued lines."""
    return _COMMENT.sub("", decode(data)).replace("\\\n", " ")


@dataclass(frozen=True)
class MapStatement:
    """A line such as `map_Kd -s 2 2 1 wall.png`: an image file and how it is laid on."""

    name: str
    folder: Path
    scale: tuple[float, ...] = (1.0, 1.0)
    offset: tuple[float, ...] = (0.0, 0.0)
    sampler: Sampler = field(default_factory=Sampler)
    channel: str = ""  # of a scalar map: r, g, b, m (matte) or l (luminance)
    bump_scale: float = 1.0

    @classmethod
    def parse(cls, text: str, folder: Path) -> "MapStatement":
        """Read the options and the file's name that follow a map's keyword."""
        options, start = {}, 0
        while match := _MAP_OPTION.match(text, start):
            options[match[1] or match[3]], start = (match[2] or match[4]).strip(), match.end()
        return cls(
            text[start:],
            folder,
            scale=(*_numbers(options.get("s", "")), 1.0, 1.0)[:2],
            offset=(*_numbers(options.get("o", "")), 0.0, 0.0)[:2],
            sampler=Sampler("clamp", "clamp") if options.get("clamp") == "on" else Sampler(),
            channel=options.get("imfchan", ""),
            bump_scale=(*_numbers(options.get("bm", "")), 1.0)[0],
        )


@dataclass(frozen=True)
class Surface:
    """A translated material: its appearance, and what is applied to the vertices that use it."""

    appearance: Appearance
    colour: Floats | None  # linear RGB
    alpha: float
    maps: dict[Slot, MapStatement]


@dataclass
class _Entry:
    """The statements under one `newmtl`, by their keywords in lower case."""

    folder: Path
    lines: dict[str, str] = field(default_factory=dict)

    def number(self, keyword: str) -> float | None:
        return next(iter(_numbers(self.lines.get(keyword, "").removeprefix("-halo"))), None)

    def colour(self, keyword: str) -> Point | None:
        numbers = 3 * _numbers(self.lines.get(keyword, ""))
        return (numbers[0], numbers[1], numbers[2]) if numbers else None

    def map(self, *keywords: str) -> MapStatement | None:
        found = (self.lines[each] for each in keywords if each in self.lines)
        return next((MapStatement.parse(text, self.folder) for text in found), None)


class Materials:
    """The materials that a model's `mtllib` lines bring in, each translated when it is first used."""

    def __init__(self, library_lines: list[str], companions: Companions) -> None:
        self._companions = companions
        self._entries: dict[str, _Entry] = {}
        self._texture = cache(weakly(self._make_texture))
        self.surface = cache(weakly(self._translate))
        for file in _find_libraries(library_lines, companions):
            entry = self._entries.setdefault("", _Entry(file.parent))
            for line in statements(read_limited(file)).split("\n"):
                keyword, *words = line.split() or [""]
                if keyword == "newmtl":
                    entry = self._entries[" ".join(words)] = _Entry(file.parent)
                elif words:
                    entry.lines[keyword.lower()] = " ".join(words)

    def _translate(self, name: str) -> Surface:
        """Translate a material. One that no library has gets the defaults."""
        entry = self._entries.get(name, _Entry(Path()))
        diffuse, dissolve, glow = entry.map("map_kd"), entry.map("map_d"), entry.map("map_ke")
        bump = entry.map("norm", "map_bump", "bump")
        colour, alpha = entry.colour("kd"), _alpha(entry)
        if diffuse and not (colour and any(colour)):  # Maya writes black for every textured material
            colour = None
        appearance = replace(
            _gloss(entry),
            colour=self._texture("colour", diffuse, dissolve),
            normal=self._texture("normal", bump),
            normal_scale=bump.bump_scale if bump else 1.0,
            emissive=self._texture("colour", glow),
        )
        if appearance.emissive or not glow:
            appearance = replace(appearance, emissive_factor=entry.colour("ke") or (float(bool(glow)),) * 3)
        levels = _alpha_levels(appearance.colour)
        if alpha < 1 or levels - {0, 255}:
            appearance = replace(appearance, alpha_mode="blend")
        elif 0 in levels:
            appearance = replace(appearance, alpha_mode="mask")
        maps: dict[Slot, MapStatement | None] = {
            "colour": diffuse or dissolve,
            "normal": bump,
            "emissive": glow,
        }
        return Surface(
            appearance,
            None if colour is None else np.array(colour),
            alpha,
            {slot: each for slot, each in maps.items() if each and slot in appearance.maps},
        )

    def _make_texture(
        self, role: Role, statement: MapStatement | None, dissolve: MapStatement | None = None
    ) -> Texture | None:
        """Return a map's texture, which has alpha only if `dissolve` gives it."""
        image, matte = (
            each and self._companions.image(each.name, each.folder) for each in (statement, dissolve)
        )
        image = image and image.convert("RGB")
        if image and role == "normal" and not _is_normal_map(image):
            return None
        if matte and dissolve:
            size = max(matte.size, image.size if image else (1, 1), key=math.prod)
            image = image.resize(size) if image else Image.new("RGB", size, "white")
            image.putalpha(_scalar_channel(matte, dissolve.channel).resize(size, Image.Resampling.NEAREST))
        source = statement or dissolve
        if not (image and source):
            return None
        return Texture(f"{self._companions.model.name}: {source.name}", role, image, sampler=source.sampler)


def _find_libraries(lines: list[str], companions: Companions) -> list[Path]:
    """Return the files that `mtllib` lines name. A line is one name with spaces in it, or several names."""
    files, folder = [], companions.model.parent
    for line in dict.fromkeys(lines):
        found = [
            file for name in dict.fromkeys([line, *line.split()]) if (file := companions.find(name, folder))
        ]
        if not found:
            companions.leave_out(f"its materials in {line}", "there is no such file")
        files += found
    return list(dict.fromkeys(files))


def _numbers(text: str) -> list[float]:
    """Return the numbers in a statement, or none if it holds anything else, such as a spectrum."""
    with suppress(ValueError):
        numbers = [float(word) for word in text.split()]
        return numbers if all(map(math.isfinite, numbers)) else []
    return []


def _alpha(entry: _Entry) -> float:
    """Return `d`, or else the complement of `Tr`. Exporters that write `Tr 1` mean opaque, not invisible."""
    if (dissolve := entry.number("d")) is not None:
        return dissolve
    transparency = entry.number("tr") or 0.0
    return 1 - transparency if transparency < 1 else 1.0


def _gloss(entry: _Entry) -> Appearance:
    """Translate the highlight: `Pr` and `Pm` if they are given, or else Phong's `Ks` and `Ns`."""
    if (roughness := entry.number("pr")) is not None:
        return Appearance(roughness_factor=roughness, metallic_factor=entry.number("pm") or 0.0)
    specular, exponent = entry.colour("ks"), entry.number("ns")
    if not (specular and any(specular) and exponent and exponent > 0) or entry.number("illum") in (0, 1):
        return Appearance()
    # Walter et al. (2007) match a Phong exponent to a microfacet width, which is roughness squared.
    # Blender writes a Ks of 0.5 for the usual reflectance of 0.04.
    red, green, blue = (0.08 * each for each in specular)
    return Appearance(roughness_factor=(2 / (exponent + 2)) ** 0.25, reflectance=(red, green, blue))


def _is_normal_map(image: Image.Image) -> bool:
    """Tell a normal map, which is bluish, from a grey height map. Exporters give both as `bump`."""
    red, green, blue = ImageStat.Stat(image).mean
    return blue > max(red, green) + 32


def _scalar_channel(image: Image.Image, channel: str) -> Image.Image:
    """Return the channel that `-imfchan` names. By default it is alpha if that varies, and else luminance."""
    if channel in ("r", "g", "b"):
        return image.getchannel(channel.upper())
    if (
        image.mode == "RGBA"
        and channel != "l"
        and (channel == "m" or any(image.getchannel("A").histogram()[:255]))
    ):
        return image.getchannel("A")
    return image.convert("L")


def _alpha_levels(texture: Texture | None) -> set[int]:
    """Return the values from 0 to 255 that a texture's alpha takes."""
    image = texture.images[0] if texture else None
    if not isinstance(image, Image.Image) or image.mode != "RGBA":
        return {255}
    return {level for level, count in enumerate(image.getchannel("A").histogram()) if count}
