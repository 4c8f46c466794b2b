"""Spreads a search over a Dask cluster, a run of soups to a task.

Dask does the scheduling, and runs a task again if its worker dies. A task is a pure function of
its soups' indices, and results refuse a soup that they already hold, so none is counted twice.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache

from distributed import Client, Future, as_completed

from lidka._lidka import VERSION, Search, SearchResults

# Longer tasks spare the scheduler; shorter ones lose less when a worker or the driver dies.
TASK_SECONDS = 4.0
_SHORTEST_TASK_SECONDS = 0.05
_FIRST_TASK_SOUPS = 256
# One to run and one waiting, so that no thread idles while the driver hears of its result.
_TASKS_PER_THREAD = 2
_SECONDS_BETWEEN_HEAD_COUNTS = 1.0

Recipe = tuple[str, str, str]


def spread(
    client: Client,
    sequence: Search,
    results: SearchResults,
    soups: int,
    record: Callable[[SearchResults], None],
) -> None:
    """Runs what `results` lack of the first `soups` soups, and calls `record` as they grow."""
    backlog = _Backlog(sequence.missing(results, soups))
    finishing = as_completed(loop=client.loop)
    running: set[Future[tuple[SearchResults, float]]] = set()
    threads, counted_at = 1, -float("inf")
    try:
        while backlog.soups or running:
            if time.monotonic() - counted_at >= _SECONDS_BETWEEN_HEAD_COUNTS:
                threads, counted_at = max(1, sum(client.nthreads().values())), time.monotonic()
            while backlog.soups and len(running) < _TASKS_PER_THREAD * threads:
                start, stop = backlog.take(threads)
                task = client.submit(
                    search_soups, VERSION, sequence.recipe, start, stop, pure=False
                )
                running.add(task)
                finishing.add(task)
            finished = finishing.next_batch()
            parts, seconds = zip(*client.gather(finished), strict=True)
            running.difference_update(finished)
            backlog.note_speed(sum(part.soups for part in parts), sum(seconds))
            results = results.merge(*parts)
            record(results)
    finally:
        # Dask forgets a task once no future refers to it, but a traceback would keep these alive.
        for task in running:
            task.release()


def search_soups(
    version: str, recipe: Recipe, start: int, stop: int
) -> tuple[SearchResults, float]:
    """The task: the results of a run of soups, and the seconds that they took."""
    if version != VERSION:
        raise RuntimeError(f"a worker has lidka {VERSION}, but the driver has {version}")
    sequence = _prepared(recipe)
    began = time.perf_counter()
    results = sequence.resume(sequence.nothing(), start, stop, threads=1)
    return results, time.perf_counter() - began


@lru_cache(maxsize=4)
def _prepared(recipe: Recipe) -> Search:
    return Search(*recipe)


class _Backlog:
    """The soups not yet handed out, cut to suit the speed that the workers have shown."""

    def __init__(self, runs: Iterable[tuple[int, int]]) -> None:
        self._runs = deque(runs)
        self.soups = sum(stop - start for start, stop in self._runs)
        self._soups_timed = 0
        self._seconds_timed = 0.0

    def note_speed(self, soups: int, seconds: float) -> None:
        self._soups_timed += soups
        self._seconds_timed += seconds

    def take(self, threads: int) -> tuple[int, int]:
        start, stop = self._runs.popleft()
        cut = min(stop, start + self._task_size(threads))
        if cut < stop:
            self._runs.appendleft((cut, stop))
        self.soups -= cut - start
        return start, cut

    def _task_size(self, threads: int) -> int:
        if not self._seconds_timed:
            return _FIRST_TASK_SOUPS
        speed = self._soups_timed / self._seconds_timed
        # Tasks shrink towards the end, so that the threads finish together.
        share = self.soups / (2 * _TASKS_PER_THREAD * threads)
        return max(1, int(min(max(share, speed * _SHORTEST_TASK_SECONDS), speed * TASK_SECONDS)))
