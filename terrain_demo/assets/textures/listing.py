"""The texture cache's contents, as the console's `textures` command prints them."""

import math

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.base.errors import counted


def listing(cache: TextureCache) -> list[str]:
    """Return a table of each texture's level, size and age, which is the time since it was in sight."""
    now, lines = cache.clock(), [f"{'level':<7}{'pixels':<14}{'kB':>8}{'age':>9}  texture"]
    for texture, entry in sorted(cache.entries.items(), key=lambda item: (-item[1].level, item[0].name)):
        sides = [*texture.size_at(entry.level), *([len(texture.images)] if len(texture.images) > 1 else [])]
        size = sum(texture.bytes_at[level] for level in {entry.level, COARSEST})
        age = f"{now - entry.seen:.1f} s" if math.isfinite(entry.seen) else "unseen"
        lines.append(
            f"LOD{entry.level:<4}{'x'.join(map(str, sides)):<14}{size / 1024:>8,.0f}{age:>9}  {texture.name}"
        )
    return [*lines, f"{counted(len(cache.entries), 'texture')}, {cache.bytes / 2**20:.1f} MB"]
