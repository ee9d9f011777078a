import re
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import terrain_demo as td
from tests.support import lands
from tests.support.program import environment_with

_PROGRESS = "terrain-demo: (filming|still making the land): .*"  # which a slow machine shows


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def hills():
    """Heights that are also in hills.npy."""
    np.save("hills.npy", heights := lands.fractal((65, 129), 150))
    return heights


@pytest.fixture
def land(hills):
    with td.Terrain(hills, size=(96, 54), quality="low") as land:
        yield land


@pytest.fixture
def script(folder):
    """Runs a program in a new interpreter, and returns what it printed. It must succeed in silence."""

    def run(text, **variables):
        (folder / "script.py").write_text(textwrap.dedent(text))
        done = subprocess.run(
            [sys.executable, "script.py"],
            env=environment_with(**variables),
            capture_output=True,
            text=True,
            timeout=120,
        )
        said = re.sub(_PROGRESS, "", done.stderr).strip()
        assert (done.returncode, said) == (0, "")
        return done.stdout

    return run
