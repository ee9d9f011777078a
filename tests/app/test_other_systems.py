"""pyglet chooses its system when it is imported, so each other system's tests get a process of their own."""

from pathlib import Path

import pytest

from terrain_demo.base.folders import SHIPPED
from tests.support.program import run


@pytest.mark.parametrize("system", ["macos", "windows"])
def test_the_window_and_its_input_on(system):
    tests = Path(__file__).parent / "other_systems" / f"{system}.py"
    # An exception that a ctypes callback drops is only a warning to pytest.
    strictly = ["-W", "error::pytest.PytestUnraisableExceptionWarning"]
    done = run(SHIPPED, tests, "-q", "-p", "no:cacheprovider", *strictly, module="pytest")
    assert done.returncode == 0, done.stdout + done.stderr
