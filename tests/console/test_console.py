"""The interpreter and its line editor, with no window."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.completion import complete
from terrain_demo.console.keys import KEYS, key_named
from terrain_demo.console.line_editor import LineEditor
from terrain_demo.console.table import COMMANDS
from terrain_demo.settings import DECLARED, Settings
from tests.support.console_session import Session

pytestmark = pytest.mark.quick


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


def test_an_old_alias_called_place_is_still_the_users():
    assert Session('alias place "echo mine"').type("place") == "mine"


def test_an_old_alias_called_fly_is_still_the_users():
    session = Session('alias fly "echo mine"')
    assert session.type("fly") == "mine" and session.pilot.on_path
    session.type("unalias fly; fly")
    assert not session.pilot.on_path
