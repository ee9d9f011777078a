"""What each QUALITY means."""

from dataclasses import dataclass

from terrain_demo.base.geometry import View

_FULL_FOCAL = 620  # 720 rows at 60 degrees


@dataclass(frozen=True)
class Quality:
    """How sharp the ground is, and how the picture is filtered, and how much the light may cost."""

    page_range: float  # a page gives way to four finer ones within this many of its widths
    page_scale: int  # texels in a page for each cell of its tile
    page_slots: int
    anisotropy: int  # above 1, mip levels are blended too
    samples: int  # for multisampling
    shadow_texels: int  # along the side of each cascade
    cloud_steps: int  # along a ray; 0 for flat clouds
    cloud_divisor: int  # the clouds' rays are this many pixels apart
    reflection_steps: int
    raindrops: int
    mesh_range: float  # metres within which a tree of 20 m is a mesh, and not an impostor
    undergrowth: float  # a factor on its draw distances
    ribbon_segments: int  # about the most of layers' lines in a view. Further off they are painted into pages
    # Fine culling leaves a fifth fewer triangles for twice the CPU. That pays in software, and not on a GPU.
    culls_finely: bool = True
    blends_shadows: bool = False  # from one cascade or level to the next, which are otherwise dithered
    shadow_turn: float = 0.0  # radians that a moving sun turns, in live frames, before cascades are redrawn

    @property
    def is_simple(self) -> bool:
        """Whether each surface is finished as it is drawn, with no pass over the whole picture."""
        return not self.cloud_steps

    def range_for(self, view: View) -> float:
        """Return the page range for a view. A small one needs fewer pages, and a large one gets no more."""
        return self.page_range * min(max(view.focal / _FULL_FOCAL, 0.4), 1.0)


QUALITIES = {
    "low": Quality(
        page_range=2.0, page_scale=1, page_slots=360, anisotropy=1, samples=0, shadow_texels=512,
        cloud_steps=0, cloud_divisor=1, reflection_steps=0, raindrops=5000, shadow_turn=0.012,
        mesh_range=28.0, undergrowth=0.3, ribbon_segments=16_000,
    ),
    "medium": Quality(
        page_range=2.0, page_scale=1, page_slots=400, anisotropy=1, samples=0, shadow_texels=1024,
        cloud_steps=32, cloud_divisor=3, reflection_steps=12, raindrops=8000,
        mesh_range=60.0, undergrowth=0.6, ribbon_segments=80_000,
    ),
    "high": Quality(
        page_range=2.5, page_scale=2, page_slots=560, anisotropy=8, samples=4, shadow_texels=2048,
        cloud_steps=64, cloud_divisor=2, reflection_steps=24, raindrops=16000, culls_finely=False,
        blends_shadows=True, mesh_range=100.0, undergrowth=1.0, ribbon_segments=400_000,
    ),
}  # fmt: skip
BEST, FIXED = "high", "medium"  # what "auto" means for a still, and for a timedemo


def quality_for_renderer(is_software: bool) -> str:
    """Return what "auto" means for the window."""
    return "low" if is_software else "high"


def quality_for_film(is_software: bool) -> str:
    """Return what "auto" means for a film, which can wait a little for each frame."""
    return "medium" if is_software else "high"
