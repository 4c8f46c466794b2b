"""Times lidka beside python-lifelib and SciPy, and checks that their answers agree.

    pip install . python-lifelib scipy
    python python/benchmarks/peers.py [WORD]

With a word, only the rows that contain it run. Each time is the best of three, on one thread.
lifelib's compiling is not counted, and each of its runs starts with an empty cache.
"""

import os
import sys
import time
from functools import partial

import numpy as np
from scipy import ndimage

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import lifelib

import lidka

SESSION = lifelib.load_rules("b3s23")
PERIODIC = ["beehive", "glider", "lwss", "pulsar", "pentadecathlon", "koks-galaxy", "copperhead"]


def theirs(*patterns):
    """The patterns in a new lifelib tree."""
    tree = SESSION.lifetree(n_layers=1)
    return [tree.pattern(pattern.to_text()) for pattern in patterns]


def soup(*shape):
    return np.random.default_rng(1).integers(2, size=shape, dtype=np.uint8)


# Each case prepares its input, and returns lidka's run and the peer's.


def single_steps(name):
    def run(pattern):
        for _ in range(100_000):
            pattern = pattern.advance(1)
        return pattern.population

    start = lidka.load(name)
    return partial(run, start), partial(run, *theirs(start))


def population_series():
    def by_steps(pattern):
        series = [pattern.population]
        for _ in range(5300):
            pattern = pattern.advance(1)
            series.append(pattern.population)
        return series

    acorn = lidka.load("acorn")
    return partial(acorn.populations, 5300), partial(by_steps, *theirs(acorn))


def identify():
    patterns = [lidka.load(name) for name in PERIODIC]
    copies = theirs(*patterns)
    return (
        lambda: [pattern.identify().apgcode for pattern in patterns],
        lambda: [copy.oscar(return_apgcode=True)["apgcode"] for copy in copies],
    )


def matching():
    ash = lidka.Pattern.from_numpy(soup(1024, 1024)).advance(1000)
    beehive = lidka.load("beehive")
    their_ash, their_beehive = theirs(ash, beehive)
    return (
        lambda: len(ash.find(beehive)),
        lambda: len(their_ash.match(their_beehive, halo="3o$3o$3o!").coords()),
    )


def round_trip():
    def by_coordinates(pattern):
        live = np.argwhere(board)
        pattern[live] = np.ones(len(live), np.uint64)
        result = np.zeros_like(board)
        result[*pattern.coords().T] = 1
        return result

    board = soup(4096, 4096)
    return (
        lambda: lidka.Pattern.from_numpy(board).to_numpy(),
        partial(by_coordinates, SESSION.lifetree(n_layers=1).pattern()),
    )


def batch(generations):
    def by_convolution(boards):
        for _ in range(generations):
            total = ndimage.convolve(boards, np.ones((1, 3, 3), np.uint8), mode="wrap")
            boards = ((total == 3) | (total == 4) & (boards == 1)).view(np.uint8)
        return boards

    boards = soup(1000, 64, 64)
    return partial(lidka.step_batch, boards, generations), partial(by_convolution, boards)


CASES = [
    ("100,000 single steps: pulsar", "lifelib", partial(single_steps, "pulsar")),
    ("100,000 single steps: R-pentomino", "lifelib", partial(single_steps, "r-pentomino")),
    ("population series: acorn to 5,300", "lifelib", population_series),
    (f"identify: {len(PERIODIC)} objects", "lifelib", identify),
    ("find: beehives in 1024 x 1024 of ash", "lifelib", matching),
    ("NumPy round trip: 4096 x 4096", "lifelib", round_trip),
    ("batch: 1000 x 64 x 64, 1 generation", "SciPy", partial(batch, 1)),
    ("batch: 1000 x 64 x 64, 10 generations", "SciPy", partial(batch, 10)),
]


def timed(run):
    began = time.perf_counter()
    answer = run()
    return time.perf_counter() - began, answer


def main():
    word = sys.argv[1] if len(sys.argv) > 1 else ""
    print(f"{'':40}{'lidka':>12}{'peer':>12}{'lead':>9}")
    for title, peer, prepare in CASES:
        if word not in title:
            continue
        times = []
        for _ in range(3):
            seconds, answers = zip(*map(timed, prepare()), strict=True)
            np.testing.assert_array_equal(*answers, err_msg=title)
            times.append(seconds)
        ours, peers = np.min(times, axis=0) * 1000
        print(f"{title:40}{ours:9.2f} ms{peers:9.2f} ms{peers / ours:8.1f}x  {peer}", flush=True)


if __name__ == "__main__":
    main()
