import io
from pathlib import Path

import PIL.Image
import pytest

import lidka
from lidka import Pattern

SPREAD = """@RULE Spread
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
0,2,0,0,0,2
"""


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.cells", "a.lif", "a.life", "a.mc.gz"])
def test_every_format_comes_back(tmp_path, acorn, name):
    start = acorn.advance(100).move_to(0, 0)
    start.save(tmp_path / name)
    assert lidka.load(tmp_path / name) == lidka.load(str(tmp_path / name)) == start
    assert Pattern((tmp_path / name).read_bytes()) == start


def test_text_keeps_the_place_rule_generation_and_notes():
    start = Pattern("#CXRLE Pos=-5,9 Gen=12\n#N Trio\n#C A note.\nx = 3, y = 1, rule = b36s23\n3o!")
    again = Pattern(start.to_text())
    assert (again.bbox, again.rule, again.generation) == ((-5, 9, 3, 1), "B36/S23", 12)
    assert (again.name, again.comments) == ("Trio", ["A note."])


def test_names_and_apgcodes_load():
    assert lidka.load("xq4_153").identify().name == "glider"
    assert lidka.load("pulsar", rule="HighLife").rule == "B36/S23"
    assert all(lidka.load(name) for name in lidka.library())


def test_a_rule_file_travels_with_its_pattern(tmp_path):
    rule = tmp_path / "Spread.rule"
    rule.write_text(SPREAD)
    text = Pattern.from_numpy([[2]], rule).to_text("mc")
    rule.unlink()
    assert Pattern(text).advance(1).population == 5


def test_failures_name_the_file_and_the_cause(tmp_path, glider):
    with pytest.raises(FileNotFoundError, match="pulsar"):
        lidka.load("pulsr")
    with pytest.raises(FileNotFoundError):
        lidka.load(Path("pulsar"))
    (tmp_path / "bad.rle").write_text("x = 1, y = 1, rule = B3/S23\n\nC!")
    with pytest.raises(lidka.PatternError, match=r"bad\.rle: line 3"):
        lidka.load(tmp_path / "bad.rle")
    for name in ("a.rle", "a.png"):
        with pytest.raises(FileNotFoundError, match=name):
            glider.save(tmp_path / "nowhere" / name)


def test_a_picture_shows_the_cells(glider):
    picture = glider.picture(box=(0, 0, 3, 3), cell_size=1, theme="ink", grid=False)
    pixels = PIL.Image.open(io.BytesIO(picture.data)).convert("L").tobytes()
    assert [pixel < 128 for pixel in pixels] == glider.to_numpy().ravel().tolist()
    assert glider._repr_png_() == glider.picture().data
    assert b"<svg" in glider.picture("svg").data


def test_an_animation_closes_on_the_period(tmp_path):
    pulsar = lidka.load("pulsar")
    pulsar.save(tmp_path / "loop.gif")
    pulsar.animate(5).save(tmp_path / "five.gif")
    for name, frames in [("loop.gif", 3), ("five.gif", 5)]:
        with PIL.Image.open(tmp_path / name) as image:
            assert image.n_frames == frames
