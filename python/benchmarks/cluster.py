"""Compares a search on Dask workers with one on local threads, and finds what a task costs.

pip install '.[dask]'
python python/benchmarks/cluster.py [--workers 2] [--seconds 10]
"""

import argparse
import time
from unittest.mock import patch

from distributed import Client, LocalCluster

import lidka
from lidka import _cluster


def timed(**options):
    began = time.perf_counter()
    results = lidka.search("test_", **options)
    return time.perf_counter() - began, results


def compare_speeds(client, workers, seconds):
    trial_soups = 10_000
    timed(soups=trial_soups, client=client)
    soups = int(trial_soups * seconds / timed(soups=trial_soups, threads=workers)[0])
    on_threads, expected = timed(soups=soups, threads=workers)
    on_workers, results = timed(soups=soups, client=client)
    assert results == expected
    print(f"{workers} threads: {soups / on_threads:,.0f} soups a second")
    print(f"{workers} workers: {soups / on_workers:,.0f} ({on_threads / on_workers:.0%})")


def measure_tasks(client):
    """Runs tasks of one soup, so that nearly all the time is overhead."""
    tasks = 1000
    began = time.process_time()
    with patch.object(_cluster._Backlog, "_task_size", lambda self, threads: 1):
        timed(soups=tasks, client=client)
    # A local cluster's scheduler runs in this process, beside the driver.
    cost = (time.process_time() - began) / tasks
    print(f"a task costs the scheduler and the driver {1000 * cost:.2f} ms of processor time")
    limit = _cluster.TASK_SECONDS / cost
    print(f"with tasks of {_cluster.TASK_SECONDS:g} s, that fills one core at {limit:,.0f} threads")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=10, help="roughly, for each search")
    arguments = parser.parse_args()
    lidka.show_progress(False)
    cluster = LocalCluster(
        n_workers=arguments.workers, threads_per_worker=1, dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        compare_speeds(client, arguments.workers, arguments.seconds)
        measure_tasks(client)


if __name__ == "__main__":
    main()
