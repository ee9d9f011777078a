"""The files that a model names, and its textures. One that it can do without is left out, with a warning."""

import io
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from terrain_demo.errors import say
from terrain_demo.textures.images import TOO_LARGE, is_too_large, plain
from terrain_demo.world.model_formats.piece import BadModel, read_limited

# Pillow knows more, and would hand some of those to other programs.
_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF", "GIF", "DDS", "TGA")


class Companions:
    """Nothing but local files is ever opened. Those that are found are added to `found`."""

    def __init__(self, model: Path, found: list[Path]) -> None:
        self.model, self._found = model, found
        self._textures: dict[tuple[str, Path], Image.Image | None] = {}

    def find(self, name: str, folder: Path) -> Path | None:
        """Paths of the author's machine are tried by name."""
        name = name.strip('"').replace("\\", "/")
        # Windows would fetch //server/share over the network.
        paths = [] if name.startswith("//") or "://" in name else [folder / name]
        for file in [*paths, folder / name.rpartition("/")[2]]:
            try:
                if file.is_file():
                    self._found.append(file)
                    return file
            except OSError:  # a name too long, or a folder closed to us
                continue
        return None

    def leave_out(self, what: str, cause: str) -> None:
        say(f"{self.model}: is drawn without {what:.300}: {cause}.")

    def texture(self, name: str, folder: Path) -> Image.Image | None:
        if (name, folder) not in self._textures:
            self._textures[name, folder] = self._texture(name, folder)
        return self._textures[name, folder]

    def _texture(self, name: str, folder: Path) -> Image.Image | None:
        if file := self.find(name, folder):
            return self.decoded(f"its texture {file}", lambda: read_limited(file))
        self.leave_out(f"its texture {name}", "there is no such file")
        return None

    def decoded(self, what: str, read: Callable[[], bytes]) -> Image.Image | None:
        """As RGB or RGBA."""
        try:
            image = Image.open(io.BytesIO(read()), formats=_FORMATS)
            if is_too_large(image):
                raise Image.DecompressionBombError
            return plain(image).convert("RGBA" if image.has_transparency_data else "RGB")
        except Image.DecompressionBombError:
            cause = f"it {TOO_LARGE}"
        except BadModel as error:
            cause = f"it {error}"
        except (OSError, ValueError, SyntaxError, NotImplementedError) as error:
            cause = (
                getattr(error, "strerror", None) or f"it is cut short, or is none of {', '.join(_FORMATS)}"
            )
        self.leave_out(what, cause)
        return None
