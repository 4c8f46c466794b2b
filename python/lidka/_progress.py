"""Progress bars for calls that turn out to be slow. The extension module calls `bar` too."""

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BEFORE_SHOWING = 1.0
_wanted: bool | None = None


def show_progress(wanted: bool | None) -> None:
    """Turn progress bars on or off. `None`, the default, shows them in terminals and notebooks."""
    global _wanted
    _wanted = wanted


def bar(label: str, unit: str, total: float | None, done: float = 0) -> "tqdm[NoReturn]":
    """A bar that appears after a second. With no `total` it shows only the time taken."""
    from tqdm import tqdm  # Slow to import, and most programs never get here.

    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(
        desc=label,
        unit=f" {unit}",
        unit_scale=True,
        total=total,
        initial=done,
        bar_format="{desc}: {elapsed}" if total is None else None,
        miniters=0,
        delay=_SECONDS_BEFORE_SHOWING,
        leave=False,
        disable=not (watched if _wanted is None else _wanted),
    )
