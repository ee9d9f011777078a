"""What each QUALITY means."""

from dataclasses import dataclass

from terrain_demo.base.geometry import View

_FULL_FOCAL = 620  # 720 rows at 60 degrees


@dataclass(frozen=True)
class Quality:
    """How sharp the ground is, and how the picture is filtered."""

    page_range: float  # a page gives way to four finer ones within this many of its widths
    page_scale: int  # texels in a page for each cell of its tile
    page_slots: int
    anisotropy: int  # above 1, mip levels are blended too
    samples: int  # for multisampling
    # Fine culling leaves a fifth fewer triangles for twice the CPU. That pays in software, and not on a GPU.
    culls_finely: bool = True

    def range_for(self, view: View) -> float:
        """Return the page range for a view. A small one needs fewer pages, and a large one gets no more."""
        return self.page_range * min(max(view.focal / _FULL_FOCAL, 0.4), 1.0)


QUALITIES = {
    "low": Quality(page_range=1.25, page_scale=1, page_slots=400, anisotropy=1, samples=0),
    "medium": Quality(page_range=2.0, page_scale=1, page_slots=560, anisotropy=1, samples=0),
    "high": Quality(
        page_range=2.5, page_scale=2, page_slots=900, anisotropy=8, samples=4, culls_finely=False
    ),
}
BEST, FIXED = "high", "medium"  # what "auto" means for a still, and for a timedemo


def quality_for_renderer(is_software: bool) -> str:
    """Return what "auto" means for the window and for films."""
    return "medium" if is_software else "high"
