import copy
import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lidka
from lidka import Box, Pattern


def cells(pattern):
    return {(x, y) for x, y in pattern.to_cells().tolist()}


def test_advancing_leaves_the_original_alone(acorn):
    later = acorn.advance(5206)
    assert (later.population, later.generation, later.rule) == (633, 5206, "B3/S23")
    assert (acorn.population, acorn.generation, acorn.bbox) == (7, 0, Box(0, 0, 7, 3))
    with pytest.raises(AttributeError):
        acorn.generation = 5


def test_integers_have_no_size_limit(glider):
    far = glider.advance(2**100)
    assert (far.generation, far.bbox) == (2**100, (2**98, 2**98, 3, 3))
    assert far == glider.shift(2**98, 2**98)
    assert far[2**98 + 1, 2**98] == 1
    assert lidka.load("gosper-glider-gun").advance(10**12).population == 166_666_666_713


def test_interleaved_runs_do_not_disturb_each_other(acorn):
    starts = [acorn, acorn.with_rule("B36/S23"), acorn.with_rule("B3/S23:T20,20")]
    patterns = starts
    for _ in range(20):
        patterns = [pattern.advance(np.int8(1)).advance(2) for pattern in patterns]
    assert patterns == [start.advance(60) for start in starts]


def test_threads_may_share_a_pattern(acorn):
    with ThreadPoolExecutor(4) as pool:
        populations = list(pool.map(lambda n: acorn.advance(n).population, range(200)))
    assert populations == acorn.populations(199).tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_child_can_use_threads_too():
    soup = np.random.default_rng(1).integers(2, size=(2048, 2048))
    start = Pattern.from_numpy(soup, "B3/S23:T2048,2048")
    expected = start.advance(200)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(start.advance, (200,)).get(timeout=120) == expected


@pytest.mark.parametrize(("engine", "grid"), [("tiles", ""), ("hash", ""), ("dense", ":T999,999")])
def test_an_engine_can_be_chosen(acorn, engine, grid):
    later = acorn.with_rule("B3/S23" + grid).advance(500, engine=engine, threads=2, memory=2**28)
    assert cells(later) == cells(acorn.advance(500))


def test_equality_and_hash_go_by_cells_and_rule(glider):
    same = glider.advance(400).shift(-100, -100)
    assert {glider: "found"}[same] == "found"
    assert glider != glider.shift(1, 0)
    assert glider != glider.shift(2**100_000, 0)
    assert glider != glider.with_rule("B36/S23")
    assert glider != "bo$2bo$3o!"


@pytest.mark.parametrize(
    "pattern",
    [
        Pattern(),
        lidka.load("pulsar"),
        Pattern("AB$.BA!", "/2/3:T9,7").with_generation(10**40),
        Pattern("3o!").shift(-(10**30), 7),
    ],
)
def test_a_pickle_keeps_everything(pattern):
    for twin in (pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
        assert (twin, twin.generation, twin.name) == (pattern, pattern.generation, pattern.name)


def test_transforms_move_each_cell(acorn):
    before = cells(acorn)
    assert cells(acorn.shift(3, -40)) == {(x + 3, y - 40) for x, y in before}
    assert cells(acorn.flip_x()) == {(-x, y) for x, y in before}
    assert cells(acorn.flip_y()) == {(x, -y) for x, y in before}
    assert cells(acorn.transpose()) == {(y, x) for x, y in before}
    assert cells(acorn.rotate()) == {(-y, x) for x, y in before}
    assert cells(acorn.rotate(-90)) == {(y, -x) for x, y in before}
    assert cells(acorn.rotate(180)) == {(-x, -y) for x, y in before}
    assert acorn.rotate().move_to(5, 6).bbox == (5, 6, 3, 7)


def test_operators_act_as_on_sets(acorn, glider):
    a, b = cells(acorn), cells(glider)
    assert cells(acorn | glider) == a | b
    assert cells(acorn & glider) == a & b
    assert cells(acorn ^ glider) == a ^ b
    assert cells(acorn - glider) == a - b
    assert acorn & glider <= acorn
    assert acorn | glider >= glider
    assert not glider <= acorn
    assert (1, 0) in glider
    assert (0, 0) not in glider
    assert glider
    assert not glider - glider


def test_subscripts_are_coordinates(acorn):
    shifted = acorn.shift(-3, -1)
    everything = cells(shifted)
    assert (shifted[-2, -1], shifted[-1, -1]) == (1, 0)
    assert cells(shifted[-2:2, 0:]) == {(x, y) for x, y in everything if -2 <= x < 2 and y >= 0}
    assert cells(shifted[:0, 1]) == {(-3, 1), (-2, 1)}
    assert shifted[:, :] == shifted[-(2**100_000) :, : 2**100_000] == shifted
    assert not shifted[5:2, :]
    assert not Pattern()[:, 3:]


def test_cells_that_leave_a_grid_are_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="outside the grid"):
        assert Pattern("3o!", "B3/S23:P5,5").shift(2, 0).population == 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda p: p.advance(-1), ValueError, "cannot be negative"),
        (lambda p: p.advance(1.5), TypeError, "float"),
        (lambda p: p.advance(1, engine="warp"), ValueError, "choose from auto"),
        (lambda p: p.advance(1, engine="gpu"), lidka.EngineError, "gpu"),
        (lambda p: p.advance(1, threads=0), ValueError, "threads must be"),
        (lambda p: p.rotate(45), ValueError, "multiple of 90"),
        (lambda p: p.with_rule("B9/S23"), lidka.RuleError, "B9"),
        (lambda p: p.with_rule(3), TypeError, "int"),
        (lambda p: p | Pattern.from_numpy([[3]], "WireWorld"), lidka.PatternError, "state 3"),
        (lambda p: p | p.shift(2**100_000, 0), lidka.TooLargeError, "may span"),
        (lambda p: p.find(p, dead=p.shift(2**100_000, 0)), lidka.TooLargeError, "may span"),
        (lambda p: p | 1, TypeError, "unsupported operand"),
        (lambda p: p[4], TypeError, "advance"),
        (lambda p: p[0:9:2, :], ValueError, "step"),
        (lambda p: p.populations(10**30), lidka.TooLargeError, "larger step"),
        (lambda p: p.populations(10, 0), ValueError, "step must be"),
        (lambda p: p.find(Pattern()), ValueError, "at least one live cell"),
        (lambda p: p.find(p, margin=-1), ValueError, "margin"),
        (lambda p: p.to_text("png"), ValueError, "use rle"),
        (lambda p: p.picture(theme="neon"), ValueError, "classic"),
        (lambda p: p.picture(colour=3), TypeError, "colour"),
        (lambda p: p.picture(size=(10**6, 10**6)), lidka.TooLargeError, "pixels"),
        (lambda p: p.animate(0), ValueError, "frames"),
        (lambda p: Pattern([(0, 0)]), TypeError, "from_cells"),
    ],
)
def test_bad_arguments_are_named(glider, call, error, message):
    with pytest.raises(error, match=message):
        call(glider)
