"""The window goes on drawing wherever `goto` sends the camera."""

from terrain_demo.base.geometry import WORLD_LIMIT


def test_the_window_draws_from_the_top_of_the_world(start, folder):
    (folder / "endless.yaml").write_text("seed: 1")
    window = start("--set", "DRAW_PROPS=0", land="endless.yaml")
    window.command(f"goto 0 0 {WORLD_LIMIT:.0f}")
    assert window.camera()[2] == WORLD_LIMIT
