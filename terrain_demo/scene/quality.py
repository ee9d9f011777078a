"""What QUALITY means."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quality:
    page_reach: float  # a page gives way to four finer ones within this many of its widths
    page_scale: int  # texels in a page for each cell of its tile
    page_slots: int
    anisotropy: int
    samples: int  # for multisampling


QUALITIES = {
    "low": Quality(page_reach=1.25, page_scale=1, page_slots=512, anisotropy=1, samples=0),
    "medium": Quality(page_reach=2.0, page_scale=1, page_slots=900, anisotropy=1, samples=0),
    "high": Quality(page_reach=2.5, page_scale=2, page_slots=1200, anisotropy=8, samples=4),
}
