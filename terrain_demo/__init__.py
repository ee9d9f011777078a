"""A terrain flythrough and benchmark, and a renderer of heightmaps for Python programs.

`Terrain` is the Python interface, which docs/python.md describes. docs/architecture.md is the guide to the
source.
"""

from typing import TYPE_CHECKING

from terrain_demo.base.errors import UserError

__version__ = "0.2.0"
__all__ = ["Terrain", "UserError", "__version__"]

if TYPE_CHECKING:
    from terrain_demo.api.terrain import Terrain
else:

    def __getattr__(name: str) -> object:
        """Import Terrain on first use, so that importing this package loads no other library."""
        if name != "Terrain":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from terrain_demo.api.terrain import Terrain

        return Terrain

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
