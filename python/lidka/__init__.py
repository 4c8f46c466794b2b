"""Conway's Game of Life and its relatives.

>>> import lidka
>>> acorn = lidka.Pattern("bo$3bo$2o2b3o!")
>>> acorn.advance(5206).population
633
>>> lidka.load("pulsar").identify().period
3
"""

import os as _os

from lidka._board import Board, BoardError, connect
from lidka._lidka import VERSION as _VERSION
from lidka._lidka import (
    EngineError,
    Pattern,
    PatternError,
    RuleError,
    SearchResults,
    TooLargeError,
    _forget_engine,
    library,
    load,
    step_batch,
)
from lidka._progress import show_progress
from lidka._search import search
from lidka._values import Box, Census, Identity, Image

__version__ = _VERSION

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_forget_engine)

__all__ = [
    "Board",
    "BoardError",
    "Box",
    "Census",
    "EngineError",
    "Identity",
    "Image",
    "Pattern",
    "PatternError",
    "RuleError",
    "SearchResults",
    "TooLargeError",
    "connect",
    "library",
    "load",
    "search",
    "show_progress",
    "step_batch",
]
