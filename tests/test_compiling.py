import os
import subprocess
import sys

import numpy as np
import pytest

from tests.support import lands
from tests.support.program import NO_DRAWING, run

KERNEL = """
from terrain_demo.base.kernels import kernel, showing_progress
double = kernel(lambda x: 2 * x)
with showing_progress():
    print(double(21), len(double.dispatcher.stats.cache_hits))
"""


@pytest.mark.parametrize("land", [["--camera=-190,290,265,24,-6"], ["hills.npy", "--set", "SEA_LEVEL=100"]])
def test_no_kernel_is_left_for_a_frame_to_compile(tmp_path, land):
    np.save(tmp_path / "hills.npy", lands.fractal((200, 300), 300))
    words = "shot", *land, "-o", "a.png", "--size", "96x54", "--exec", "crater 300 300 40 9"
    done = run(tmp_path, *words, module="tests.support.late_kernels", **NO_DRAWING)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "late: []"), done.stderr


@pytest.mark.parametrize(("cache", "hits"), [("cache", 1), ("__pycache__/cache", 0)])
def test_an_install_that_cannot_be_written_uses_the_users_cache_or_else_none(tmp_path, cache, hits):
    (tmp_path / "script.py").write_text(KERNEL)
    (tmp_path / "__pycache__").touch()  # a file in the folder's way stops root too
    variables = os.environ | {"XDG_CACHE_HOME": str(tmp_path / cache)}
    for expected in ("42 0\n", f"42 {hits}\n"):
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py"], env=variables, capture_output=True, text=True
        )
        assert done.stdout == expected, done.stderr
