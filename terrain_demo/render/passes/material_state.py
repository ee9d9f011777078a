"""The program and the GL state of a material. They are worked out once, so that a draw only sets them."""

import math
from typing import NamedTuple

import moderngl

from terrain_demo.assets.appearance import Appearance, Slot
from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.texture import Role, Texture
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import Device, Switches

_SAMPLERS: dict[Role, str] = {"colour": "base_texture", "normal": "normal_map", "specular": "specular_map"}
_MODEL_SAMPLERS: dict[Slot, str] = {
    "colour": "base_texture",
    "normal": "normal_map",
    "roughness": "roughness_map",
    "occlusion": "occlusion_map",
    "emissive": "emissive_map",
}
_FLAGS = {"prop": 0, "tree": 0, "undergrowth": 0, "water": moderngl.CULL_FACE | moderngl.BLEND}
# A blended material is drawn twice. From this alpha up it counts as opaque, writes depth and needs no
# sorting: exporters often mark a whole model as blended for the sake of a few leaves or windows.
_OPAQUE_ALPHA = 0.995


class MaterialState(NamedTuple):
    """All that is set before a material's draw call."""

    program: moderngl.Program
    flags: int  # moderngl's: the depth test, face culling and blending
    capabilities: list[int]  # those that moderngl has no flag for
    textures: list[tuple[str, Texture]]  # by sampler
    plain: list[tuple[str, Role]]  # samplers that get a plain texture, for want of a map
    uniforms: dict[str, object]


def material_state(device: Device, material: Material, switches: Switches) -> MaterialState:
    shader, is_ground = material.shader, material.shader in ("ground", "water")
    on = dict.fromkeys(sorted(switches if is_ground else switches - {"PIXEL_ERROR"}), True)
    if material.appearance:
        return _model_state(device, material.appearance, on)
    if shader == "water" and switches & {"TINTED", "WIREFRAME"}:
        shader = "ground"
    capabilities = []
    if "BOUNDED" in switches and is_ground:
        capabilities = [raw.CLIP_DISTANCE0, raw.CLIP_DISTANCE0 + 1]
    if "MULTISAMPLED" in switches and material.is_foliage:
        capabilities = [raw.ALPHA_TO_COVERAGE]
    maps: dict[Role, Texture | None] = {role: getattr(material, role) for role in _SAMPLERS}
    is_mapped = shader == "prop" and "TEXTURED" in switches and bool(material.normal or material.specular)
    textures = [(_SAMPLERS[role], texture) for role, texture in maps.items() if texture]
    if (layers := material.layers) and "SIMPLE" not in switches:  # for close_up.glsl
        textures += [("layer_colours", layers.colours), ("layer_normals", layers.normals)]
        textures += [("variation", layers.variation)]
    return MaterialState(
        device.program(shader, shader, MAPPED=is_mapped, **on),
        moderngl.DEPTH_TEST
        | _FLAGS.get(shader, moderngl.CULL_FACE)
        | moderngl.CULL_FACE * material.culls_backs,
        capabilities,
        textures,
        [(_SAMPLERS[role], role) for role, texture in maps.items() if not texture and shader == "prop"],
        {},
    )


def _model_state(device: Device, appearance: Appearance, on: dict[str, bool]) -> MaterialState:
    """A model's own material gets the shader variant with just its features."""
    has_alpha, is_textured = appearance.alpha_mode != "opaque", "TEXTURED" in on
    # Without textures, the base colour map still gives a cut-out its shape.
    maps = {
        slot: each
        for slot, each in appearance.maps.items()
        if is_textured or (slot == "colour" and has_alpha)
    }
    program = device.program(
        "prop_model",
        "prop_model",
        ALPHA=has_alpha,
        REVERSED_BACK=appearance.back_faces == "reversed",
        UNLIT=appearance.is_unlit,
        GLOSSY=appearance.is_glossy and is_textured,
        SPECULAR_GLOSSINESS=appearance.is_specular_glossiness,
        **{f"{slot.upper()}_MAP": True for slot in maps},
        **on,
    )
    alpha_range = appearance.solid_alpha, math.inf  # the alphas that this pass draws
    if "BLENDED" in on:
        alpha_range = 0.0, _OPAQUE_ALPHA
    elif appearance.alpha_mode == "blend" and "DEPTH" not in on:
        alpha_range = _OPAQUE_ALPHA, math.inf
    names = "normal_scale", "roughness_factor", "metallic_factor", "occlusion_strength", "reflectance"
    values = {name: getattr(appearance, name) for name in names} | {
        "alpha_range": alpha_range,
        "emissive_factor": (0, 0, 0)
        if appearance.emissive and "emissive" not in maps
        else appearance.emissive_factor,
    }
    return MaterialState(
        program,
        moderngl.DEPTH_TEST | (moderngl.CULL_FACE if appearance.back_faces == "culled" else 0),
        [],
        [(_MODEL_SAMPLERS[slot], texture) for slot, texture in maps.items()],
        [],
        {name: value for name, value in values.items() if program.get(name, None) is not None},
    )
