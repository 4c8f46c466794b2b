"""Searches on a real cluster of two worker processes."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import lidka
from lidka import _cluster


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def expected():
    """Local results for enough soups to take a couple of seconds, however lidka was built."""
    began = time.monotonic()
    lidka.search("test_", 500)
    return lidka.search("test_", max(1000, int(1000 / (time.monotonic() - began))))


def command(client, *arguments):
    # The checkpoint is saved after every task, so that the test need not wait for one.
    program = (
        "import sys; from lidka import _command, _search;"
        "_search._SECONDS_BETWEEN_CHECKPOINTS = 0; sys.exit(_command.main())"
    )
    return [sys.executable, "-c", program, client.scheduler.address, *map(str, arguments)]


def test_a_cluster_finds_what_threads_do(client):
    options = {"seed": "k", "soups": 600, "rule": "B38/S23", "symmetry": "C2_4"}
    assert lidka.search(**options, client=client) == lidka.search(**options)


def test_killing_a_worker_loses_nothing_and_counts_nothing_twice(client, expected, wait_until):
    processes = client.run(lambda: psutil.Process().pid)

    def freeze_a_busy_worker():
        assert not search.done()
        for address, tasks in client.processing().items():
            if tasks:
                victim = psutil.Process(processes[address])
                # Frozen, it cannot hand its tasks in between this look at them and its death.
                victim.suspend()
                if client.processing()[address]:
                    return victim
                victim.resume()
        return None

    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(lidka.search, "test_", expected.soups, client=client)
        wait_until(freeze_a_busy_worker).kill()
        assert search.result() == expected


def test_a_killed_driver_resumes_from_its_checkpoint(client, expected, tmp_path, wait_until):
    path = tmp_path / "search.json"
    run = command(client, "--seed", "test_", "--soups", expected.soups, "--checkpoint", path)
    with subprocess.Popen(run) as driver:
        try:
            wait_until(lambda: path.exists() and lidka.SearchResults.load(path).soups)
        finally:
            driver.kill()
    assert 0 < lidka.SearchResults.load(path).soups < expected.soups

    output = subprocess.run([*run, "--json"], capture_output=True, check=True).stdout
    assert json.loads(output)["census"] == expected.census
    assert lidka.SearchResults.load(path) == expected


def test_the_command_reports_a_bad_rule_in_one_line(client):
    run = command(client, "--seed", "a", "--soups", "1e3", "--rule", "B9")
    outcome = subprocess.run(run, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout) == (1, "")
    assert outcome.stderr.startswith("error: ")
    assert "Traceback" not in outcome.stderr


def test_a_worker_of_another_version_stops_the_search(client, monkeypatch):
    monkeypatch.setattr(_cluster, "VERSION", "0.0.0")
    with pytest.raises(RuntimeError, match=r"the driver has 0\.0\.0"):
        lidka.search("a", 10, client=client)
