from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import lidka
from lidka import Pattern


@pytest.fixture
def board(glider):
    with glider.view(browser=False) as board:
        yield board


def test_view_serves_the_page_until_it_is_closed(glider):
    with glider.view(browser=False) as board:
        assert board.pattern == glider
        assert board.address in board._repr_html_()
        connection = HTTPConnection(urlsplit(board.address).netloc)
        connection.request("GET", "/")
        assert b"<title>lidka" in connection.getresponse().read()
        connection.close()
    with pytest.raises(ConnectionError, match="gone"):
        board.pause()
    with pytest.raises(ConnectionError, match="cannot join"):
        lidka.connect(board.address)


def test_a_second_script_sees_the_edits_of_the_first(board, glider):
    with lidka.connect(urlsplit(board.address).netloc) as other:
        board.advance(4 * 10**20)
        assert (other.generation, other.population) == (4 * 10**20, 5)
        assert other.pattern == glider.shift(10**20, 10**20)
        board.reset()
        assert other.pattern == glider
        board.pattern = Pattern("#CXRLE Pos=-3,8 Gen=7\nx = 3, y = 1, rule = WireWorld\nABC!")
        assert (other.rule, other.generation) == ("WireWorld", 7)
        assert other.pattern.to_cells(states=True).tolist() == [[-3, 8, 1], [-2, 8, 2], [-1, 8, 3]]


def test_a_selection_is_read_and_replaced(board, glider):
    block = Pattern("2o$2o!").shift(-20, 5)
    board.paste(block)
    assert board.selection is None
    board.selection = (-1, -1, 5, 5)
    assert board.selection == lidka.Box(-1, -1, 5, 5)
    selected = board.selected
    assert selected == glider
    board.clear(board.selection)
    board.paste(selected.flip_x())
    assert board.pattern == block | glider.flip_x()
    board.paste(block, mode="xor")
    assert board.pattern == glider.flip_x()
    board.undo()
    assert board.population == 9


def test_a_board_runs_and_pauses(board, wait_until):
    board.rule = "HighLife"
    board.run()
    wait_until(lambda: board.generation > 0)
    assert (board.running, board.rule) == (True, "B36/S23")
    board.pause()
    assert not board.running


def test_a_refusal_leaves_the_board_usable(board, glider):
    with pytest.raises(lidka.BoardError, match="B9"):
        board.rule = "B9/S23"
    with pytest.raises(lidka.BoardError, match="nand"):
        board.paste(glider, mode="nand")
    with pytest.raises(OSError, match=str(urlsplit(board.address).port)):
        glider.view(port=urlsplit(board.address).port, browser=False)
    with pytest.raises(ValueError, match="not an address"):
        lidka.connect("ftp://localhost")
    assert board.pattern == glider
