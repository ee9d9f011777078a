import shutil
import subprocess
import sys
import zipfile

from terrain_demo.base.folders import SHIPPED
from tests.support.program import run


def lend_compiled_kernels(site):
    """Setting up the checkout compiled them, which is slow. Numba goes by the times of their sources."""
    for file in SHIPPED.glob("terrain_demo/**/__pycache__/*.nb?"):
        (copy := site / file.relative_to(SHIPPED)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    for file in site.rglob("*.py"):
        shutil.copystat(SHIPPED / file.relative_to(site), file)


def test_the_wheel_runs_from_any_folder(tmp_path):
    def installed(*words):
        done = run(tmp_path, *words, PYTHONPATH=str(site))
        assert done.returncode == 0, done.stderr
        return done.stdout

    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=SHIPPED, check=True, capture_output=True)
    with zipfile.ZipFile(file := next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    cfg = site / "terrain_demo/shipped/terrain.cfg"
    assert str(cfg) in installed("--help") and (site / "terrain_demo/py.typed").is_file()
    assert installed("--version").split() == ["terrain-demo", file.name.split("-")[1]]
    lend_compiled_kernels(site)
    installed("shot", "-o", "a.png", "--config", cfg, "--size", "64x36", "--set", "QUALITY=low")
    assert (tmp_path / "a.png").stat().st_size > 1000
