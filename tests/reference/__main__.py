"""Renew the reference pictures, or count the pixels that differ from them."""

import argparse
import os
from tempfile import TemporaryDirectory

from PIL import Image

from tests.reference.difference import compare
from tests.reference.views import VIEWS, draw, read_picture, reference_file


def main():
    parser = argparse.ArgumentParser("python -m tests.reference", description=__doc__)
    parser.add_argument("views", nargs="*", metavar="VIEW", help=f"any of {', '.join(VIEWS)}; all by default")
    parser.add_argument(
        "--count", action="store_true", help="write nothing, and end with status 1 if any pixel differs"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.views if name not in VIEWS]:
        parser.error(f"there is no view named {unknown[0]}")

    changed = 0
    with TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # tiles left by older code could hide a change
        for name in arguments.views or VIEWS:
            picture, file = draw(name), reference_file(name)
            old = read_picture(file) if file.exists() else None
            if old is None or old.shape != picture.shape:
                pixels, remark = picture[..., 0].size, "no reference of this size"
            else:
                pixels, remark = int((picture != old).any(axis=2).sum()), compare(old, picture)
            print(f"{name:<16}{pixels:>6} pixels differ" + (f": {remark}" if pixels else ""), flush=True)
            changed += pixels
            if pixels and not arguments.count:
                Image.fromarray(picture).save(file, optimize=True)
    return int(arguments.count and changed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
