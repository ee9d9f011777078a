"""Translating glTF's materials, textures and samplers into appearances."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from terrain_demo.assets.appearance import AlphaMode, Appearance, Slot
from terrain_demo.assets.models import gltf_schema as schema
from terrain_demo.assets.models.gltf_file import GltfFile
from terrain_demo.assets.textures.texture import Role, Sampler, Texture, Wrap
from terrain_demo.base.geometry import Floats, Point
from terrain_demo.base.memory import weakly

IMAGE_EXTENSIONS = ("EXT_texture_webp", "MSFT_texture_dds")
_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST_FILTERS = (9728, 9984, 9986)
_ROLES: dict[Slot, Role] = {
    "colour": "colour",
    "normal": "normal",
    "roughness": "data",
    "occlusion": "data",
    "emissive": "colour",
}
_CLEAR_GLASS_ALPHA = 0.25  # what stands in for full transmission, so that the glass still shows


@dataclass(frozen=True)
class UvMapping:
    """The vertex attribute that a texture is looked up by, and the transform that it goes through."""

    attribute: str
    transform: schema.TextureTransform

    @classmethod
    def of(cls, info: schema.TextureInfo) -> "UvMapping":
        """Return the mapping that a material's use of a texture asks for."""
        transform = (
            info.extension("KHR_texture_transform", schema.TextureTransform) or schema.TextureTransform()
        )
        return cls(
            f"TEXCOORD_{info.tex_coord if transform.tex_coord is None else transform.tex_coord}", transform
        )

    def apply(self, stored: Floats) -> Floats:
        """Transform texture coordinates (n, 2), and turn v to run up the image."""
        cos, sin = math.cos(self.transform.rotation), math.sin(self.transform.rotation)
        turned = stored * self.transform.scale @ np.array([[cos, -sin], [sin, cos]])
        u, down = (turned + self.transform.offset).T
        return np.column_stack([u, 1 - down])


@dataclass(frozen=True)
class Surface:
    """A translated material: its appearance, and what is applied to the vertices that use it."""

    name: str
    appearance: Appearance
    factor: Floats  # linear RGB and alpha
    uses_vertex_alpha: bool
    mappings: dict[Slot, UvMapping]  # for "colour", and for each other map


class Materials:
    """The materials of one file, each translated when it is first used."""

    def __init__(self, file: GltfFile) -> None:
        self._file = file
        self._texture_of_image = cache(weakly(self._make_texture))
        self.surface = cache(weakly(self._translate))

    def _translate(self, number: int | None) -> Surface:
        """Translate a material, or the default one if `number` is None."""
        material = schema.Material() if number is None else self._file.document.materials[number]
        appearance, factor, uses = _parameters(material)
        # Alpha that the specification ignores is dropped, or it would weight the colours of the mip levels.
        has_alpha = {
            "colour": material.alpha_mode != "OPAQUE",
            "roughness": appearance.is_specular_glossiness,
        }
        maps = {
            slot: self._texture(info, _ROLES[slot], has_alpha.get(slot, False)) for slot, info in uses.items()
        }
        appearance = replace(appearance, **maps)  # type: ignore[arg-type]
        if "emissive" in uses and not appearance.emissive:  # or all of it would glow
            appearance = replace(appearance, emissive_factor=(0.0, 0.0, 0.0))
        if material.alpha_mode == "OPAQUE":
            factor[3] = _alpha_for_transmission(material)
            appearance = replace(appearance, alpha_mode="blend" if factor[3] < 1 else "opaque")
        uses.setdefault("colour", schema.TextureInfo(0))  # a material of the world's may be drawn on it
        mappings = {slot: UvMapping.of(uses[slot]) for slot in uses if slot == "colour" or maps[slot]}
        return Surface(str(material.name), appearance, factor, has_alpha["colour"], mappings)

    def _texture(self, info: schema.TextureInfo, role: Role, has_alpha: bool) -> Texture | None:
        document = self._file.document
        texture = document.textures[info.index]
        offers = [texture, *(texture.extension(name, schema.Texture) for name in IMAGE_EXTENSIONS)]
        sources = [each.source for each in offers if each and each.source is not None]
        if not sources:
            self._file.companions.leave_out(
                f"its texture {info.index}", "it has no image in a format we read"
            )
            return None
        given = schema.Sampler() if texture.sampler is None else document.samplers[texture.sampler]
        sampler = Sampler(
            wrap_u=_WRAPS.get(given.wrap_s, "repeat"),
            wrap_v=_WRAPS.get(given.wrap_t, "repeat"),
            magnifies_nearest=given.mag_filter in _NEAREST_FILTERS,
            minifies_nearest=given.min_filter in _NEAREST_FILTERS,
        )
        return self._texture_of_image(sources[0], role, has_alpha, sampler)

    def _make_texture(self, source: int, role: Role, has_alpha: bool, sampler: Sampler) -> Texture | None:
        if (image := self._file.image(source)) is None:
            return None
        name = f"{self._file.companions.model.name}: {self._file.document.images[source].name or source}"
        return Texture(
            name, role, image if has_alpha or image.mode == "RGB" else image.convert("RGB"), sampler=sampler
        )


def _parameters(material: schema.Material) -> tuple[Appearance, Floats, dict[Slot, schema.TextureInfo]]:
    """Return a material's appearance without textures, its RGBA factor, and the textures that it uses."""
    core = material.pbr_metallic_roughness
    strength = material.extension("KHR_materials_emissive_strength", schema.EmissiveStrength)
    appearance = Appearance(
        alpha_mode=_ALPHA_MODES[material.alpha_mode],
        alpha_cutoff=material.alpha_cutoff,
        back_faces="reversed" if material.double_sided else "culled",
        normal_scale=material.normal_texture.scale if material.normal_texture else 1.0,
        roughness_factor=core.roughness_factor,
        metallic_factor=core.metallic_factor,
        occlusion_strength=material.occlusion_texture.strength if material.occlusion_texture else 1.0,
        emissive_factor=_scaled(material.emissive_factor, strength.emissive_strength if strength else 1.0),
    )
    factor = np.array([*core.base_color_factor, 1.0][:4], np.float64)
    uses: dict[Slot, schema.TextureInfo | None] = {
        "colour": core.base_color_texture,
        "normal": material.normal_texture,
        "roughness": core.metallic_roughness_texture,
        "occlusion": material.occlusion_texture,
        "emissive": material.emissive_texture if any(appearance.emissive_factor) else None,
    }
    if older := material.extension("KHR_materials_pbrSpecularGlossiness", schema.SpecularGlossiness):
        appearance = replace(
            appearance,
            roughness_factor=1 - older.glossiness_factor,
            metallic_factor=0.0,
            reflectance=older.specular_factor,
            is_specular_glossiness=True,
        )
        factor = np.array(older.diffuse_factor)
        uses |= {"colour": older.diffuse_texture, "roughness": older.specular_glossiness_texture}
    if "KHR_materials_unlit" in material.extensions:
        appearance = Appearance(
            alpha_mode=appearance.alpha_mode,
            alpha_cutoff=appearance.alpha_cutoff,
            back_faces=appearance.back_faces,
            is_unlit=True,
        )
        uses = {"colour": uses["colour"]}
    return appearance, factor, {slot: info for slot, info in uses.items() if info}


def _alpha_for_transmission(material: schema.Material) -> float:
    """Return the alpha that stands in for uniform transmission, which we cannot refract or tint."""
    glass = material.extension("KHR_materials_transmission", schema.Transmission)
    if glass is None or glass.transmission_texture:
        return 1.0
    return 1 - glass.transmission_factor * (1 - _CLEAR_GLASS_ALPHA)


def _scaled(colour: Point, factor: float) -> Point:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor
