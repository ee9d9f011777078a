from terrain_demo.camera.choice import path_for
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.pilot import Pilot
from terrain_demo.live.frames import LiveFrames
from tests.support import lands
from tests.support.camera import BARE


def test_a_path_that_is_held_loads_what_lies_ahead_and_a_camera_at_rest_does_not(camera, monkeypatch):
    shot, aheads = camera(lands.hills(), **BARE), []
    engine, draw_live = shot.engine, shot.engine.draw_live
    monkeypatch.setattr(engine, "draw_live", lambda *given: aheads.append(given[6]) or draw_live(*given))
    pilot = Pilot(engine.world, path_for(engine.world))
    frames = LiveFrames(engine, pilot, shot.settings)

    frames.move(0.5, Controls())
    frames.draw((64, 36), engine.finish_off_screen)
    assert pilot.seconds == 0 and aheads[-1].pose == pilot.pose_after(1) != pilot.pose

    pilot.take_over()
    frames.draw((64, 36), engine.finish_off_screen)
    assert aheads[-1].pose == pilot.pose
