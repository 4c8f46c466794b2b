import numpy as np
import pytest
from scipy.ndimage import convolve

import lidka
from lidka import Pattern


def soup(*shape, states=2):
    return np.random.default_rng(1).integers(states, size=shape, dtype=np.uint8)


def convolved(boards, mode):
    neighbours = convolve(boards, np.ones((1, 3, 3), np.uint8), mode=mode) - boards
    return ((neighbours == 3) | (neighbours == 2) & (boards == 1)).astype(np.uint8)


@pytest.mark.parametrize("shape", [(1, 1), (32, 64), (33, 31), (70, 129), (0, 5), (5, 0)])
@pytest.mark.parametrize(("rule", "states"), [("B3/S23", 2), ("/2/256", 256)])
def test_a_board_comes_back(shape, rule, states):
    board = soup(*shape, states=states)
    pattern = Pattern.from_numpy(board, rule, corner=(-7, 10**20))
    assert pattern.population == np.count_nonzero(board)
    np.testing.assert_array_equal(pattern.to_numpy((-7, 10**20, *shape[::-1])), board, strict=True)


def test_arrays_are_indexed_by_row_then_column(acorn):
    assert acorn.to_numpy().tolist()[1] == [0, 0, 0, 1, 0, 0, 0]
    assert Pattern.from_numpy(acorn.to_numpy()) == acorn
    assert acorn.to_numpy((3, 1, 2, 3)).tolist() == [[1, 0], [0, 1], [0, 0]]
    assert Pattern().to_numpy().shape == (0, 0)


def test_any_layout_and_type_is_read():
    board = soup(40, 50)
    expected = Pattern.from_numpy(board)
    strided = np.repeat(board, 2, axis=1)[:, ::2]
    for variant in (board > 0, board * 1.0, board.astype(">i4"), board.tolist(), strided):
        assert Pattern.from_numpy(variant) == expected
    assert Pattern.from_numpy(board.T) == expected.transpose()


def test_a_finite_grid_is_the_whole_array():
    board = soup(1, 9, 12)
    pattern = Pattern.from_numpy(board[0], "B3/S23:T12,9")
    np.testing.assert_array_equal(pattern.advance(1).to_numpy(), convolved(board, "wrap")[0])


def test_cells_come_in_reading_order():
    board = soup(70, 70, states=4)
    pattern = Pattern.from_numpy(board, "WireWorld").shift(-9, 5)
    expected = [[x - 9, y + 5, board[y, x]] for y, x in np.argwhere(board)]
    assert pattern.to_cells(states=True).tolist() == expected
    assert Pattern.from_cells(pattern.to_cells(states=True), "WireWorld") == pattern
    assert Pattern.from_cells({(0, 0), (1, 0)}) == Pattern("2o!")
    assert Pattern.from_cells([]).to_cells().shape == (0, 2)


@pytest.mark.parametrize(("wrap", "mode"), [(True, "wrap"), (False, "constant")])
@pytest.mark.parametrize("shape", [(1, 3, 3), (37, 32, 32), (300, 9, 70), (2, 130, 131), (0, 4, 4)])
def test_a_batch_matches_a_convolution(shape, wrap, mode):
    boards = soup(*shape)
    expected = convolved(convolved(convolved(boards, mode), mode), mode)
    np.testing.assert_array_equal(lidka.step_batch(boards, 3, wrap=wrap), expected, strict=True)
    np.testing.assert_array_equal(boards, soup(*shape))


@pytest.mark.parametrize(("rule", "states"), [("B2-a/S12", 2), ("/2/3", 3), ("WireWorld", 4)])
def test_a_batch_matches_single_patterns_in_other_rules(rule, states):
    boards = soup(5, 11, 14, states=states)
    singly = [Pattern.from_numpy(board, f"{rule}:T14,11").advance(4).to_numpy() for board in boards]
    np.testing.assert_array_equal(lidka.step_batch(boards, 4, rule=rule), singly)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Pattern.from_numpy([1, 0]), ValueError, r"\(height, width\), not \(2,\)"),
        (lambda: Pattern.from_numpy([[256]]), ValueError, "0 to 255, not 256"),
        (lambda: Pattern.from_numpy([[0.5]]), ValueError, "not 0.5"),
        (lambda: Pattern.from_numpy([[np.nan]]), ValueError, "not nan"),
        (lambda: Pattern.from_numpy([["o"]]), TypeError, "whole numbers"),
        (lambda: Pattern.from_numpy([[2]]), lidka.PatternError, "state 2 is not in B3/S23"),
        (lambda: Pattern.from_cells([(1, 2, 3, 4)]), ValueError, r"\(n, 2\)"),
        (lambda: Pattern.from_cells([(1, 2, -1)]), ValueError, "states"),
        (lambda: Pattern.from_cells([(2**63, 0)]), ValueError, "coordinates"),
        (lambda: Pattern("o!").to_numpy((0, 0, 10**9, 10**9)), lidka.TooLargeError, "smaller box"),
        (lambda: Pattern("o!").to_numpy((0, 0, -1, 1)), ValueError, "width"),
        (lambda: Pattern("o!").shift(2**70, 0).to_cells(), lidka.TooLargeError, "too far"),
        (lambda: lidka.step_batch(soup(4, 4)), ValueError, r"\(n, height, width\)"),
        (lambda: lidka.step_batch(soup(2, 4, 4, states=3)), lidka.PatternError, "state 2"),
        (lambda: lidka.step_batch(soup(2, 4, 4), -1), ValueError, "negative"),
    ],
)
def test_bad_arrays_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
