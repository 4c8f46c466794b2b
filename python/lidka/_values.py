"""Plain results. The extension module fills them in by position."""

from base64 import b64encode
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from lidka._lidka import Pattern

Kind = Literal[
    "still-life", "oscillator", "spaceship", "gun", "puffer", "dies", "settles", "unknown"
]


class Box(NamedTuple):
    """A rectangle of cells, from its top-left cell."""

    x: int
    y: int
    width: int
    height: int


class Identity(NamedTuple):
    """What a pattern is. A field is `None` where it does not apply."""

    kind: Kind
    period: int | None
    """The least there is; 1 for a still life."""
    dx: int | None
    """How far it moves in one period."""
    dy: int | None
    apgcode: str | None
    name: str | None
    speed: str | None
    """Such as `c/4 diagonal`."""
    heat: float | None
    """The mean number of cells that change in a generation."""
    population_range: tuple[int, int] | None
    generation: int | None
    """When it dies or settles."""
    summary: str

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Census:
    """The objects that a pattern has become, by apgcode, the commonest first."""

    pattern: Pattern
    """The pattern when it settled, or when it was given up."""
    settled: bool
    places: dict[str, list[Box]]
    names: dict[str, str]
    """The everyday name for each apgcode that has one."""

    @property
    def census(self) -> dict[str, int]:
        """The count for each apgcode."""
        return {apgcode: len(places) for apgcode, places in self.places.items()}

    @property
    def generation(self) -> int:
        """When it settled."""
        return self.pattern.generation

    @property
    def population(self) -> int:
        """How many cells it had then."""
        return self.pattern.population

    def __repr__(self) -> str:
        counts = [f"{count} x {self.names.get(code, code)}" for code, count in self.census.items()]
        state = "settled" if self.settled else "not settled"
        objects = ", ".join(counts) or "nothing"
        return f"<lidka.Census: {state} at generation {self.generation}: {objects}>"


@dataclass(frozen=True)
class Image:
    """A picture or an animation, which shows itself in a notebook."""

    data: bytes = field(repr=False)
    media_type: str

    def save(self, path: str | PathLike[str]) -> None:
        """Write the image's file."""
        Path(path).write_bytes(self.data)

    def _repr_html_(self) -> str:
        # Some notebooks show no GIF that is handed to them as an image, but all show this.
        source = f"data:{self.media_type};base64,{b64encode(self.data).decode()}"
        return f'<img alt="A pattern of cells" src="{source}">'
