import re

import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.script import statements
from terrain_demo.settings import Settings

pytestmark = pytest.mark.quick

CLEAN = '; a comment; FOV 20\nSCREEN_HEIGTH 600\nPATH "C:\\new\\vol à Zürich €.pth"\nLOD "distance"\nCVA 0\n'


def load(tmp_path, text, encoding="utf-8"):
    file, settings = tmp_path / "my.cfg", Settings()
    file.write_bytes(text.encode(encoding))
    new_console(settings).run_cfg(file)
    return settings


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("\ufeff" + CLEAN, "utf-16-be"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace("SCREEN_HEIGTH ", "\tscreen_Height\t\t").replace('"distance"', "DISTANCE"), "utf-8"),
        (CLEAN.replace("H 6", "H=6").replace("CVA 0", "CVA = 0 // off").replace('H "', 'H="'), "utf-8"),
        (CLEAN.replace('"distance"\n', "“distance”;").replace("H 6", "H\u00a06").rstrip(), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    assert load(tmp_path, text, encoding) == Settings(
        screen_heigth=600, path="C:\\new\\vol à Zürich €.pth", lod="distance", cva=False, path_folder=tmp_path
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Z_DEPTH 32", 'Z_DEPTH cannot be "32". It takes 16 or 24.'),
        ("CVA yes", "It takes 0 or 1."),
        ("LOD fine", 'It takes "error", "distance" or "off".'),
        ("SCREEN_WIDTH 1.5", "It takes a whole number from 1 to 16384."),
        ("FOV nan", "It takes a number from 5 to 140."),
        ("LOD_ERROR 1,5", 'cannot be "1,5"'),
        ("VIEW_DISTANCE inf", 'or "auto"'),
        ("DRAW_SKIE 1", "Did you mean DRAW_SKY?"),
        ("FOV 1 2", "FOV needs one value"),
        ("PATH my flight.pth", "in double quotes"),
        ('PATH "open', "never closed"),
        ("# wide", "not with #"),
        ("FOV 70 ; wide", "a comment starts with //"),
    ],
)
def test_a_bad_line_names_file_line_and_mend(tmp_path, line, message):
    with pytest.raises(UserError, match=r"my\.cfg, line 3: .*" + re.escape(message)):
        load(tmp_path, f"; first\r\n\r\n{line}\r\n")


def test_comments_run_nothing_and_quotes_hold_anything():
    assert statements("// ;echo x") == statements("  ; FOV 3; FOV 4") == []
    assert statements('PATH "a;b//c=d"; FOV 9// x') == [["PATH", "a;b//c=d"], ["FOV", "9"]]


def test_files_that_are_not_cfg_files(tmp_path):
    assert load(tmp_path, "") == Settings()
    with pytest.raises(UserError, match="not a text file"):
        load(tmp_path, "\x89PNG\0\0\0", "latin-1")
    with pytest.raises(UserError, match="over the limit"):
        load(tmp_path, ";" * 3_000_000)


def test_the_shipped_cfg_is_short_has_the_classic_keys_and_changes_nothing():
    lines = (SHIPPED / "terrain.cfg").read_text().splitlines()
    classic = (SHIPPED / "tests/released/cfg/by_hand.cfg").read_text().split("\n\n")[0].splitlines()
    given, wanted = ({words[0] for line in each for words in statements(line)} for each in (lines, classic))
    assert len(lines) <= 40 and given >= wanted >= {"CVA", "TEXTURE_LOD"}
    settings = Settings()
    new_console(settings).run_cfg(SHIPPED / "terrain.cfg", is_trusted=False)
    assert settings.listing() == Settings().listing()
