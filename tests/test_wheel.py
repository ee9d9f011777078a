import subprocess
import sys
import zipfile

from terrain_demo.base.folders import SHIPPED
from tests.support.program import run


def test_the_wheel_runs_from_any_folder(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=SHIPPED, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert (
        str(site / "terrain_demo/shipped/terrain.cfg") in run(tmp_path, "--help", PYTHONPATH=str(site)).stdout
    )
    assert run(tmp_path, "--version", PYTHONPATH=str(site)).stdout.split() == [
        "terrain-demo",
        next(tmp_path.glob("*.whl")).name.split("-")[1],
    ]
    assert (site / "terrain_demo/py.typed").is_file()
    cfg = site / "terrain_demo/shipped/terrain.cfg"
    done = run(tmp_path, "shot", "-o", "a.png", "--config", cfg, "--size", "64x36", PYTHONPATH=str(site))
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "a.png").stat().st_size > 1000
