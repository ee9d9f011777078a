"""What a newcomer types first gets a message that shows the way."""

import pytest

from terrain_demo.cli import arguments, main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["vidoe", "-o", "a.mp4"], "Did you mean video?"),
        (["--size", "64x36", "Shot", "-o", "a.png"], "Did you mean shot?"),
        (["video", "Mont Blanc", "-o", "a.mp4"], '--place "Mont Blanc"'),
        (["Zürich"], '--place "Zürich"'),
    ],
)
def test_a_word_that_is_no_file_is_taken_for_a_command_or_a_place(words, advice, capsys):
    assert main(words) == 2
    assert advice in capsys.readouterr().err


def test_a_folder_may_have_a_name_that_is_nearly_a_command(tmp_path):
    (tmp_path / "videos").mkdir()
    assert [str(each) for each in arguments.parse(["videos"]).land] == ["videos"]
