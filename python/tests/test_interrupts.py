"""None of these calls would end by itself, and the thread that interrupts them needs the GIL."""

import os
import signal
from contextlib import contextmanager
from threading import Event, Thread

import numpy as np
import pytest

import lidka
from lidka import _progress

SOUP = np.random.default_rng(1).integers(2, size=(256, 256))
CHAOS = lidka.Pattern.from_numpy(SOUP, "B34/S34:T256,256")


@contextmanager
def interrupted_when(condition):
    """Sends Ctrl-C once `condition` holds, and expects the body to be ended by it."""
    ended = Event()

    def interrupt():
        while not ended.wait(0.2):
            if condition():
                signal.raise_signal(signal.SIGINT)
                return

    # A shell that starts the tests in the background has them ignore the signal.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = Thread(target=interrupt)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        ended.set()
        thread.join()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize(
    ("call", "label"),
    [
        (lambda: CHAOS.advance(10**15), "Advancing"),
        (lambda: CHAOS.populations(10**15, step=10**12), "Counting"),
        (lambda: CHAOS.animate(100, step=10**12), "Animating"),
        (lambda: lidka.step_batch([SOUP], 10**15, rule="B34/S34"), "Stepping"),
        (lambda: lidka.search("test_", 10**15), "Searching"),
    ],
)
def test_a_long_call_shows_progress_and_stops(call, label, capsys, monkeypatch, glider):
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_SHOWING", 0)
    lidka.show_progress(True)
    try:
        with interrupted_when(lambda: label in capsys.readouterr().err):
            call()
    finally:
        lidka.show_progress(None)
    assert glider.advance(4) == glider.shift(1, 1)


def test_an_interrupted_search_saves_what_it_has(tmp_path):
    path = tmp_path / "search.json"
    with interrupted_when(path.exists):
        lidka.search("test_", 10**15, threads=1, checkpoint=path)
    saved = lidka.SearchResults.load(path)
    assert saved.soups > 0
    more = saved.soups + 100
    assert lidka.search("test_", more, checkpoint=path) == lidka.search("test_", more)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_load_that_waits_for_its_file_stops(tmp_path):
    path = tmp_path / "pipe.rle"
    os.mkfifo(path)
    with path.open("r+b", buffering=0), interrupted_when(lambda: True):
        lidka.load(path)
