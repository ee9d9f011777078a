"""The interpreter, its commands and its line editor, with no window."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.pilot import Pilot
from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.completion import complete
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Line
from terrain_demo.console.keys import KEYS, key_named
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.console.line_editor import LineEditor
from terrain_demo.console.table import COMMANDS
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.edits_file import read_edits
from terrain_demo.world.world import World
from tests.support import lands


class Session:
    def __init__(self, unasked="", land=None):
        self.settings, self.world = Settings(), World.of_map(land or lands.hills())
        self.console = new_console(self.settings)
        if unasked:
            Path("terrain.cfg").write_text(unasked)
            self.console.run_cfg(Path("terrain.cfg"), is_trusted=False)
        self.console.lands.start([])
        self.pilot = Pilot(self.world, FlightPath("still", [Key(0, (1500, 1500, 600), 0, -45)], False))
        self.land = LandCommands(self.console, lambda: self.world)
        self.console.attach(self.land, FlightCommands(self.console, self.pilot, self.land.dig))
        self.console.start(has_frames=True)

    def type(self, line):
        """Returns what was printed."""
        self.console.log.clear()
        self.console.submit(line if isinstance(line, Line) else Line(line))
        return "\n".join(text for text, _ in self.console.log)

    def fly(self, seconds, **controls):
        poses = []
        for _ in range(round(seconds * 30)):
            self.pilot.step(1 / 30, Controls(**controls))
            poses.append(self.pilot.pose)
        return poses

    def heights(self):
        return self.world.land.heights(np.arange(257), np.arange(257)[:, None])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def session():
    return Session()


def test_variables_are_set_shown_toggled_and_reset(session):
    settings = session.settings
    assert session.type("Fov 70; SET lod_error 3 // FOV 9") == ""
    assert "FOV is 70; the default is 60.\n  Vertical field" in session.type("fov")
    assert "* LOD_ERROR" in session.type("cvarlist lod") and "FOV" not in session.type("cvarlist lod")
    session.type("toggle fog; toggle quality; toggle fov 40 70 90; toggle time_of_day 6 12; noclip")
    assert (settings.fog, settings.quality, settings.fov, settings.time_of_day) == (False, "low", 90, 6)
    assert not settings.collide
    assert "needs a restart" in session.type("TIME_DEMO 1")
    session.type("reset fov")
    assert (settings.fov, settings.fog) == (60, False)
    session.type('SEA_LEVEL none; MUSIC "a.it"; reset all')
    assert settings == Settings()


def test_a_bad_statement_is_explained_and_the_rest_goes_on(session):
    said = session.type(
        "fvo 3; crater 1 2; crater 1 2 x 4; crater 1 2 0 4; toggle fov; bind nokey a; echo on"
    )
    for words in ("Did you mean FOV?", "usage is: crater X Y RADIUS DEPTH", "RADIUS must be a number",
                  "from 0.1", "not a switch", "no key 'nokey'", "\non"):  # fmt: skip
        assert words in said
    assert session.type("// ;echo x") == ""
    assert session.type("echo \x1b[2J") == "\ufffd[2J"


def test_wait_holds_only_its_own_script_and_may_loop(session):
    session.type('alias blink "toggle fog; wait 2; blink"; blink')
    assert session.type("echo now") == "now"
    seen = []
    for _ in range(100):
        seen.append(session.settings.fog)
        session.console.tick()
    assert seen == [False, False, True, True] * 25


def test_recursion_is_bounded(session):
    Path("self.cfg").write_text("\nexec self\nexec self")
    assert "self.cfg, line 2: aliases and files run one another more than 16 deep" in session.type(
        "exec self"
    )
    assert session.type('alias a "a; a"; a').count("\n") == 0
    session.type(";".join(f'alias n{n} "{f"n{n + 1};" * 20}"' for n in range(10)) + '; alias n10 "fog 0"')
    assert "over 1,000 aliases" in session.type("n0")
    assert "cannot be called" in session.type("alias Echo quit")


def test_a_cfg_that_execs_itself_ends_the_program_with_a_message(capsys):
    Path("terrain.cfg").write_text("exec terrain.cfg")
    assert main(["info"]) == 2
    assert "Does one run itself?" in capsys.readouterr().err


@pytest.mark.parametrize(
    "cfg",
    [
        "bind k writeconfig x",
        'alias a "save x"; bind k a',
        'bind k "alias b save x; b"',
        "bind k exec other",
        'bind k "wait; record x"',
        'bind k "bind j save x"',
        "bind k trusted",
        'alias mine "save x"',
        "bind k connect 127.0.0.1:9",
        "bind k screenshot",
        r'bind k "DRAPE \\host\share\a.png"',
    ],
)
def test_an_unasked_cfg_writes_nothing_by_any_route(cfg):
    Path("other.cfg").write_text("save x")
    session = Session(cfg)
    session.type('alias trusted "save x"')
    said = []
    session.console.on_print = lambda text, _: said.append(text)
    for key in "KJ":
        session.type(session.console.bindings.get(key, "") if "mine" not in cfg else "mine")
        session.console.tick()
    assert any("read unasked" in each for each in said)
    assert sorted(file.name for file in Path().iterdir()) == ["other.cfg", "terrain.cfg"]

    session.type("writeconfig mine")
    again = new_console(Settings())
    again.run_cfg(Path("mine.cfg"))
    assert (again.bindings["K"].text, list(again.aliases)) == ("key", ["trusted"])


def test_an_unasked_cfg_may_dig_but_not_save_and_a_named_one_may(capsys):
    np.save("map.npy", np.zeros((9, 9)))
    Path("terrain.cfg").write_text("crater 40 40 30 7\nsave x")
    assert main(["info", "map.npy"]) == 2
    assert "terrain.cfg, line 2" in capsys.readouterr().err and not Path("x.edits").exists()
    assert main(["export", "map.npy", "--config", "terrain.cfg", "-o", "out.npy"]) == 0
    assert np.load("out.npy")[4, 4] == -7 and Path("x.edits").exists()


def test_writeconfig_round_trips_and_spares_a_hand_written_file(session):
    session.type(
        'fov 71.5; PATH "C:\\new\\é a;b.pth"; unbind h; bind x "toggle fog; echo a"; alias go play "a b"'
    )
    Path("terrain.cfg").write_text("; mine")
    assert "did not make it" in session.type("writeconfig")
    assert Path("terrain.cfg").read_text() == "; mine"
    session.type("writeconfig my; fog 0; writeconfig my")
    again = new_console(Settings())
    again.run_cfg(Path("my.cfg"))
    again.lands.start([])
    assert again.settings.listing() == session.settings.listing()
    assert (again.bindings, again.aliases) == (session.console.bindings, session.console.aliases)


def test_keys_have_other_names():
    assert list(map(key_named, ["`", "/", "esc", "uparrow", "f1", ";"])) == [
        "GRAVE", "SLASH", "ESCAPE", "UP", "F1", "SEMICOLON",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("typed", "completed", "offers"),
    [
        ("wiref", "WIREFRAME ", []),
        ("echo a; crat", "echo a; crater ", []),
        ("texture_l", "TEXTURE_LO", ["TEXTURE_LOADS_PER_FRAME", "TEXTURE_LOD"]),
        ("lod d", "lod distance ", []),
        ("set quality ", "set quality ", ["auto", "high", "low", "medium"]),
        ("toggle shad", "toggle SHADOWS ", []),
        ("bind mwheelu", "bind MWHEELUP ", []),
        ("bind x +forw", "bind x +forward ", []),
        ("play cany", "play Canyon.pth ", []),
        ("exec my", 'exec "my cfgs/', []),
        ('exec "my cfgs/', 'exec "my cfgs/a.cfg" ', []),
        ("nothing ", "nothing ", []),
    ],
)
def test_tab_completes(session, typed, completed, offers):
    Path("my cfgs").mkdir()
    for name in ("a.cfg", "b.txt"):
        Path("my cfgs", name).touch()
    assert complete(typed, session.console) == (completed, offers)


def test_line_editing_history_and_paste():
    editor = LineEditor()
    editor.type("one two\r three")
    editor.move(editor.word(-1))
    editor.erase(editor.word(-1))
    editor.erase(1)
    assert (editor.before, editor.enter()) == ("one ", "one hree")
    editor.paste('; note\r\nFOV 70 // wide\r\nPATH "a b"\r\n')
    editor.recall(-5)
    assert editor.text == "one hree"
    editor.recall(1)
    assert editor.text == 'FOV 70; PATH "a b"'


@pytest.mark.parametrize("seed", range(4))
def test_any_line_leaves_the_program_running(session, seed):
    luck = random.Random(seed)
    names = [*(name for name in COMMANDS if name != "quit"), *DECLARED, "a"]
    words = [
        *names,
        *KEYS[:3],
        *re.split(" ", '; ; " // = 0 1 -1 2.5 900 1e9 nan inf 1e-9 . "" x x.cfg a/b ~ ~nobody é \0 \ud800'),
    ]
    words += ["overwrite", "all", "9" * 400, "n" * 300, "45N", "+forward", *["5", "1200", "x"] * 25]
    for _ in range(700):
        line = " ".join(
            [luck.choice(names[: luck.choice([40, 200])]), *luck.choices(words, k=luck.randint(0, 5))]
        )
        session.type(line)
        complete(line[: luck.randint(0, len(line))], session.console)
        session.console.tick()
        session.fly(0.04)
    assert np.isfinite(session.pilot.pose.position).all()
    assert session.type("echo alive") == "alive"


def test_edits_have_their_sizes_and_undo_restores_the_heights_exactly(session):
    first = session.heights()
    session.type("crater 600 600 100 30; raise 1800 1800 200 50; flatten 600 2400 90")
    edited = session.heights()
    assert (edited - first)[[50, 150], [50, 150]] == pytest.approx([-30, 50], abs=1e-3)
    assert (edited - first)[50, 58] > 4  # the rim
    assert np.ptp(edited[195:206, 45:56]) < 1e-3
    session.type("crater 650 600 100 30; undo")
    assert np.array_equal(session.heights(), edited)
    session.type("undo 3")
    assert np.array_equal(session.heights(), first)
    assert "no edit" in session.type("undo")


def test_water_stays_level(world_of):
    world = world_of(
        "seed: 1\nland: {hills: 0}\nmarkers: [{kind: lake, at: [0, 0], radius: 200, level: 110}]"
    )
    console = new_console(Settings())
    console.attach(LandCommands(console, lambda: world))
    console.run_script("crater 0 0 50 20; raise 60 0 20 50", "")
    console.start()
    assert height_at(world.land, [0, 30], [0, 30]) == pytest.approx(110, abs=1e-3)
    assert height_at(world.land, 60, 0) > 140


def test_saved_edits_load_exactly_and_replace_no_other_file(session):
    session.type("crater 600.123456 600 100 30; flatten 700 700 50; fire; save one")
    other = Session()
    other.type("load one")
    assert np.array_equal(other.heights(), session.heights())
    assert "Saved 2 edits" in other.type("undo; save")

    for name in ("map.npy", "world.yaml"):
        Path(name).write_text("seed: 1")
        assert "never replaced" in session.type(f"save {name} overwrite")
        assert Path(name).read_text() == "seed: 1"
    third = Session()
    assert "holds other edits" in third.type("raise 1 1 9 9; save one")
    assert "Saved 1" in third.type("save one overwrite")

    Path("new.edits").write_text("version: 2\nedits: []")
    Path("bad.edits").write_text("edits:\n- crater: [1, 2, 3, 4]\n- crater: [1, 2, -3, 4]")
    assert "newer" in session.type("load new") and "bad.edits, line 3" in session.type("load bad")
    assert len(session.world.history.own) == 3


def test_edits_of_format_1_still_open():
    Path("a.edits").write_text(
        'version: 1\nland: "a.npy"\nfingerprint: "00"\nedits:\n  - crater: [1, 2, 3, 4]\n'
        "  - raise: [1, 2, 3, -4]\n  - flatten: [1, 2, 3, 4]\n  - scorch: [1, 2, 3, 4]\n"
    )
    assert [edit.kind for edit in read_edits(Path("a.edits")).edits] == [
        "crater",
        "raise",
        "flatten",
        "scorch",
    ]


def test_unsaved_edits_are_rescued_before_a_load_drops_them(session):
    said = session.type("save empty; crater 600 600 100 30; load empty")
    (file,) = Path("state/terrain-demo").iterdir()
    assert file.name in said and len(read_edits(file).edits) == 1
    session.land.put_aside()
    Session("crater 1 1 9 9; crater 2 2 9 9; undo").land.put_aside()  # its cfg still holds that one
    assert len(list(file.parent.iterdir())) == 1


def test_a_recording_is_small_and_replays_with_its_craters_on_time(session):
    session.type("raise 100 100 50 9; record mine")
    flown = session.fly(3, forward=0.3) + session.fly(2, forward=0.3, turn=1)
    session.type("fire; fire; undo")
    dug = session.heights()
    flown += session.fly(5, lift=0.2, turn=-1, roll=1)
    assert "Saved" in session.type("stop")
    path = read_path(Path("mine.pth"))
    assert len(path.keys) < 40 and [event.t for event in path.events] == [0, 5]

    for replay in (session, Session()):
        replay.type("play mine")
        again = replay.fly(4.9)
        assert len(replay.world.land.edits) == 1
        again += replay.fly(5)
        assert np.array_equal(replay.heights(), dug)
        assert (
            max(
                np.linalg.norm(np.subtract(a.position, b.position))
                for a, b in zip(again, flown, strict=False)
            )
            < 4
        )
        assert (
            max(abs((a.heading - b.heading + 180) % 360 - 180) for a, b in zip(again, flown, strict=False))
            < 0.9
        )
    assert "exists" in session.type("record mine")
    assert "Recording" in session.type("record mine.pth overwrite")


def test_keys_dropped_one_at_a_time(session):
    session.type("record few; goto 100 200 900 10 -5; key; goto 900 200 800 90; key 6; goto 900 900; key")
    Path("few.pth").write_text("came meanwhile")
    assert "exists" in session.type("stop") and "Saved" in session.type("stop other")
    keys = read_path(Path("other.pth")).keys
    assert keys[:2] == [Key(0, (100, 200, 900), 10, -5), Key(6, (900, 200, 800), 90, -15)] and len(keys) == 3


def test_a_path_holds_events_and_no_commands():
    Path("a.pth").write_text("keys: [{t: 0, at: [0, 0, 9]}]\nevents: [{t: 1, save: x}]")
    with pytest.raises(UserError, match="line 2: 'save' is not known here"):
        read_path(Path("a.pth"))


def test_the_camera_comes_out_on_top_of_raised_ground_unless_noclip(session):
    session.pilot.take_over(Pose((1500, 1500, 500)))
    session.type("raise 1500 1500 300 900")
    session.pilot.step(0.01, Controls(), noclip=True)
    assert session.pilot.pose.position[2] == 500
    assert session.fly(0.1)[0].position[2] > height_at(session.world.land, 1500, 1500)


def test_one_of_a_thing_is_not_a_plural(session):
    assert "Saved 0 edits in" in session.type("save mine")
    assert "Saved 1 edit in" in session.type("crater 9 9 9 9; save")
    assert "1 key, 1 event." in session.type("record mine; key; stop")


def test_a_shot_into_water_is_no_edit_and_one_at_the_beach_is():
    beach = np.tile(np.linspace(-20, 20, 41, dtype=np.float32), (41, 1))
    session = Session(land=Heightmap(beach, (10.0, 10.0), water=Water(0.0)))
    assert "water" in session.type("goto 100 200 80 0 -90; fire") and not session.world.history.own
    assert not session.type("goto 300 200 80 0 -90; fire") and len(session.world.history.own) == 1


def test_save_notices_that_its_file_has_changed(session):
    session.type("crater 1 1 9 9; save hill; crater 2 2 9 9")
    Session().type("load hill; raise 3 3 9 9; save")
    for line in ("save", "save hill"):
        assert "has changed since" in (said := session.type(line)) and "`overwrite`" in said
    assert [edit.x for edit in read_edits(Path("hill.edits")).edits] == [1, 3]
    assert "Saved 2 edits" in session.type("save overwrite") and "Saved 1 edit" in session.type("undo; save")


def test_marking_a_view_does_not_cost_the_flight(session):
    session.type("record mine")
    session.fly(2, forward=1)
    session.type("key")
    end = session.fly(2, forward=1, turn=1)[-1]
    assert "mine-flown.pth" in session.type("stop")
    flown = read_path(Path("mine-flown.pth"))
    assert flown.duration == pytest.approx(4, abs=0.1) and flown.keys[-1].at == pytest.approx(
        end.position, abs=0.01
    )


def test_walk_and_fly_and_what_goto_and_record_do_on_foot(session):
    for line, is_on_foot in [
        ("walk", True),
        ("goto 900 900; record mine; free; stop", True),
        ("goto 900 900 700", False),
        ("walk; fly", False),
    ]:
        session.type(line)
        x, y, z = session.fly(4)[-1].position
        assert session.pilot.on_foot == is_on_foot and not session.pilot.on_path
        assert (z - session.world.land.ground(np.array([x]), np.array([y]))[0] < 2) == is_on_foot


def test_an_old_alias_called_place_is_still_the_users():
    assert Session('alias place "echo mine"').type("place") == "mine"


def test_an_old_alias_called_fly_is_still_the_users():
    session = Session('alias fly "echo mine"')
    assert session.type("fly") == "mine" and session.pilot.on_path
    session.type("unalias fly; fly")
    assert not session.pilot.on_path
