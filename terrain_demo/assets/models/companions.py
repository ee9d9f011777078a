"""Finding the files that a model names, and decoding its images."""

import io
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from terrain_demo.assets.models.piece import BadModel, read_limited
from terrain_demo.assets.textures.images import TOO_LARGE, is_too_large, plain
from terrain_demo.base.errors import say

# Pillow knows more, and would hand some of those to other programs.
_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF", "GIF", "DDS", "TGA")


class Companions:
    """The buffers, material libraries and images of one model. Only local files are ever opened.

    Those that are found are added to `found`. An image that cannot be used is left out, with a warning.
    """

    def __init__(self, model: Path, found: list[Path]) -> None:
        self.model, self._found = model, found
        self._images: dict[tuple[str, Path], Image.Image | None] = {}

    def find(self, name: str, folder: Path) -> Path | None:
        """Return the file of that name. A path from the author's machine is also tried by its last part."""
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
        """Warn that the model is drawn without something."""
        say(f"{self.model}: is drawn without {what:.300}: {cause}.")

    def image(self, name: str, folder: Path) -> Image.Image | None:
        """Return an image file as RGB or RGBA, read once however often it is named."""
        if (name, folder) not in self._images:
            self._images[name, folder] = self._read_image(name, folder)
        return self._images[name, folder]

    def _read_image(self, name: str, folder: Path) -> Image.Image | None:
        if file := self.find(name, folder):
            return self.decoded(f"its texture {file}", lambda: read_limited(file))
        self.leave_out(f"its texture {name}", "there is no such file")
        return None

    def decoded(self, what: str, read: Callable[[], bytes]) -> Image.Image | None:
        """Decode the bytes that `read` returns as RGB or RGBA. `what` names the image in a warning."""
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
