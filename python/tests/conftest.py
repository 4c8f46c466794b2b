import time

import pytest

import lidka


@pytest.fixture
def glider():
    return lidka.Pattern("bo$2bo$3o!")


@pytest.fixture
def acorn():
    return lidka.Pattern("bo$3bo$2o2b3o!")


@pytest.fixture
def wait_until():
    """Polls a condition, with a limit that only a hang would reach."""

    def wait(condition):
        deadline = time.monotonic() + 120
        while not (outcome := condition()):
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.02)
        return outcome

    return wait
