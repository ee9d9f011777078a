"""How a model's surface is shaded, in the terms of glTF 2.0's materials. MTL is translated into them."""

from dataclasses import dataclass
from typing import Literal

from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.geometry import Point

AlphaMode = Literal["opaque", "mask", "blend"]
# What becomes of a triangle seen from behind: not drawn, lit with its normal reversed, or lit as its front.
BackFaces = Literal["culled", "reversed", "as_front"]
Slot = Literal["colour", "normal", "roughness", "occlusion", "emissive"]
SLOTS: tuple[Slot, ...] = ("colour", "normal", "roughness", "occlusion", "emissive")
_ROUNDING = 1e-4  # an alpha that equals its cutoff must pass, whatever interpolation does to it


@dataclass(frozen=True)
class Appearance:
    """A model's material, less its base colour and alpha factors, which are multiplied into the vertices.

    Surfaces that differ only in those two therefore have equal appearances, and share a draw call.
    """

    colour: Texture | None = None  # sRGB, with alpha unless the mode is opaque
    normal: Texture | None = None  # in tangent space, with green up the image
    roughness: Texture | None = None  # roughness in green and metalness in blue
    occlusion: Texture | None = None  # in red
    emissive: Texture | None = None  # sRGB
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5  # a mask is drawn where alpha is at least this
    back_faces: BackFaces = "as_front"
    is_unlit: bool = False
    normal_scale: float = 1.0
    roughness_factor: float = 1.0
    metallic_factor: float = 0.0
    occlusion_strength: float = 1.0
    emissive_factor: Point = (0.0, 0.0, 0.0)  # linear
    reflectance: Point = (0.04, 0.04, 0.04)  # of what is not metal, seen head on
    # The older workflow: the roughness map holds sRGB reflectance, and glossiness in alpha.
    is_specular_glossiness: bool = False

    @property
    def maps(self) -> dict[Slot, Texture]:
        """The textures that it has, by slot."""
        return {slot: texture for slot in SLOTS if (texture := getattr(self, slot))}

    @property
    def solid_alpha(self) -> float:
        """The least alpha that casts a shadow and shows in a depth picture, unless the mode is opaque."""
        return self.alpha_cutoff - _ROUNDING if self.alpha_mode == "mask" else 0.5 + _ROUNDING

    @property
    def is_glossy(self) -> bool:
        """Whether any of it mirrors light. What is fully rough is shaded as matte, metal or not."""
        return self.roughness_factor < 1 or (self.roughness is not None and not self.is_specular_glossiness)
