"""Soup searches, with their progress and checkpoints."""

import operator
import time
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from lidka import _progress
from lidka._lidka import Search, SearchResults

if TYPE_CHECKING:
    from distributed import Client

_SECONDS_BETWEEN_CHECKPOINTS = 5.0


def search(
    seed: str,
    soups: int,
    *,
    rule: str | None = None,
    symmetry: str = "C1",
    threads: int | None = None,
    checkpoint: str | PathLike[str] | None = None,
    client: "Client | None" = None,
) -> SearchResults:
    """Run random soups until they settle, and count what they leave.

    Soup i is Catagolue's soup for `seed` followed by i, from 0 up to `soups`. They run on the
    workers of `client`, a Dask client, or else on `threads` local threads (by default, one for each
    core). The results are the same either way.

    `checkpoint` is a file that is saved every few seconds and on Ctrl-C. If it exists, the search
    goes on from it, and the results include all that it holds.
    """
    soups = operator.index(soups)
    if not 0 <= soups < 2**64:
        raise ValueError(f"soups must be from 0 to 2^64 - 1, not {soups}")
    if client is not None and threads is not None:
        raise ValueError("threads is for a local search; a client's workers have their own")
    sequence = Search(seed, rule, symmetry)
    journal = _Journal(sequence, soups, checkpoint)
    try:
        if client is None:
            sequence.resume(journal.results, 0, soups, threads, journal.record)
        else:
            from lidka._cluster import spread

            spread(client, sequence, journal.results, soups, journal.record)
    finally:
        journal.close()
    return journal.results


class _Journal:
    """Keeps the latest results, shows their progress and saves them now and then."""

    def __init__(self, sequence: Search, soups: int, path: str | PathLike[str] | None) -> None:
        self._path = path
        self.results = sequence.nothing()
        if path is not None:
            with suppress(FileNotFoundError):
                self.results = self.results.merge(SearchResults.load(path))
        # A path that cannot be written should fail now, not after hours of work.
        self._save()
        left = sum(stop - start for start, stop in sequence.missing(self.results, soups))
        self._bar = _progress.bar("Searching", "soups", soups, done=soups - left)

    def record(self, results: SearchResults) -> None:
        earlier, self.results = self.results, results
        self._bar.update(results.soups - earlier.soups)
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_CHECKPOINTS:
            self._save()

    def close(self) -> None:
        self._bar.close()
        self._save()

    def _save(self) -> None:
        if self._path is not None:
            self.results.save(self._path)
        self._saved_at = time.monotonic()
