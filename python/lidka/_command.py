"""The `lidka-cluster` command."""

import argparse
import signal
import sys
from collections.abc import Sequence

import lidka
from lidka._lidka import parse_number

_INTERRUPTED = 130


def number(text: str) -> int:
    # argparse names this function in its message for a bad value.
    return parse_number(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lidka-cluster",
        description="Search random soups on the workers of a running Dask cluster.",
        epilog="example: lidka-cluster tcp://head:8786 --seed k_ --soups 1e9 --checkpoint k.json",
    )
    cluster = parser.add_mutually_exclusive_group(required=True)
    cluster.add_argument("scheduler", nargs="?", help="the address of the Dask scheduler")
    cluster.add_argument("--scheduler-file", metavar="FILE", help="a file that the scheduler wrote")
    parser.add_argument("--seed", required=True, help="soup i is made from this followed by i")
    parser.add_argument("--soups", required=True, type=number, metavar="N", help="such as 1e9")
    parser.add_argument("--rule", help="the default is B3/S23")
    parser.add_argument("--symmetry", default="C1", help="the default is C1")
    parser.add_argument("--checkpoint", metavar="FILE", help="save here, and go on from here")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--version", action="version", version=f"%(prog)s {lidka.__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    arguments = _parser().parse_args(argv)
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError:
        return _fail("this needs Dask: pip install 'lidka[dask]'")

    # Batch systems end a job with SIGTERM, which should save the checkpoint as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Client(arguments.scheduler, scheduler_file=arguments.scheduler_file) as client:
            if not client.nthreads():
                print("waiting for a worker to join", file=sys.stderr)
            results = lidka.search(
                arguments.seed,
                arguments.soups,
                rule=arguments.rule,
                symmetry=arguments.symmetry,
                checkpoint=arguments.checkpoint,
                client=client,
            )
    except KeyboardInterrupt:
        advice = "; run the same command to go on" if arguments.checkpoint else ""
        print(f"interrupted{advice}", file=sys.stderr)
        return _INTERRUPTED
    except (ValueError, OSError, RuntimeError, KilledWorker, FutureCancelledError) as error:
        return _fail(str(error))
    print(results.to_text("json" if arguments.json else "table").rstrip())
    return 0


def _fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
