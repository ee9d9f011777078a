"""Saving pictures where the manual looks for them, at a size that keeps the repository small."""

from PIL import Image

from terrain_demo.base.folders import SHIPPED

PICTURES = SHIPPED / "docs" / "pictures"


def save(name: str, pictures: list[Image.Image], columns: int, width: int) -> None:
    """Save pictures of one shape as a sheet, with each scaled to a width."""
    height = round(width * pictures[0].height / pictures[0].width)
    sheet = Image.new("RGB", (columns * width, len(pictures) // columns * height))
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        sheet.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (column * width, row * height))
    sheet.save(PICTURES / f"{name}.jpg", quality=82, optimize=True)
