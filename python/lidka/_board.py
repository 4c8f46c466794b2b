"""A live board, through the socket that its server offers to scripts."""

import json
import sys
import time
from contextlib import ExitStack, suppress
from html import escape
from itertools import count
from operator import index
from threading import Lock
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from lidka._lidka import Pattern, Server
from lidka._values import Box

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}

# A page stays up after its board goes out of scope, as it does at the end of a notebook's cell.
_served: "dict[Board, Server]" = {}


class BoardError(RuntimeError):
    """The board refused a request."""


class Board:
    """A board that others may be watching and editing. Get one from `connect` or `Pattern.view`.

    Each property asks the board afresh, and each edit can be undone there.
    """

    def __init__(self, address: str) -> None:
        from websockets.exceptions import WebSocketException
        from websockets.sync.client import connect  # Slow to import.

        self.address = address
        self._ids = count()
        self._turn = Lock()
        self._resources = ExitStack()
        try:
            self._socket = self._resources.enter_context(
                connect(_socket_url(address), max_size=None, max_queue=None, proxy=None)
            )
        except (OSError, WebSocketException) as error:
            raise ConnectionError(f"cannot join a lidka board at {address}: {error}") from error

    @property
    def pattern(self) -> Pattern:
        """The whole board. Assigning a pattern also sets the rule and the generation."""
        return Pattern(self._ask("get", format="mc")["text"])

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        self._ask("load", text=_text(pattern))

    @property
    def selection(self) -> Box | None:
        """The latest selection that anyone made. Assigning one selects it for everyone."""
        area = self._ask("look")["selection"]
        return None if area is None else Box(*(int(area[name]) for name in Box._fields))

    @selection.setter
    def selection(self, box: tuple[int, int, int, int] | None) -> None:
        self._ask("select", area=_area(box))

    @property
    def selected(self) -> Pattern:
        """The cells in the selection, in their places."""
        return Pattern(self._ask("get", format="mc", selection=True)["text"])

    @property
    def rule(self) -> str:
        """The board's rule. Assigning another keeps the cells."""
        return str(self._ask("look")["rule"])

    @rule.setter
    def rule(self, rule: str) -> None:
        self._ask("rule", rule=rule)

    @property
    def generation(self) -> int:
        """The generation on show."""
        return int(self._ask("look")["generation"])

    @property
    def population(self) -> int:
        """The number of cells on the board."""
        return int(self._ask("look")["population"])

    @property
    def running(self) -> bool:
        """Whether the board is advancing by itself."""
        return bool(self._ask("look")["running"])

    def paste(self, pattern: Pattern, mode: Literal["or", "xor", "and", "copy"] = "or") -> None:
        """Put the cells of `pattern` on the board, at their own coordinates."""
        self._ask("put", text=_text(pattern), mode=mode)

    def clear(self, box: tuple[int, int, int, int] | None = None) -> None:
        """Kill the cells in `box`, or all of them."""
        self._ask("clear", area=_area(box))

    def advance(self, generations: int) -> None:
        """Pause, run so many generations, and wait until that is done."""
        if index(generations) < 0:
            raise ValueError("generations cannot be negative")
        self._ask("tick", generations=str(index(generations)))

    def run(self) -> None:
        """Set the board running."""
        self._ask("run")

    def pause(self) -> None:
        """Stop the board."""
        self._ask("pause")

    def reset(self) -> None:
        """Go back to the starting pattern."""
        self._ask("reset")

    def undo(self) -> None:
        """Take back the last change."""
        self._ask("undo")

    def wait(self) -> None:
        """Block until Ctrl-C, then close. A script calls this to keep the page of `view` up."""
        with self, suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)

    def close(self) -> None:
        """Disconnect, and stop the server if `view` started it."""
        self._resources.close()
        if server := _served.pop(self, None):
            server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lidka.Board at {self.address}>"

    def _repr_html_(self) -> str:
        page = escape(_page_url(self.address))
        return (
            f'<iframe src="{page}" title="lidka" style="width: 100%; height: 600px; border: 0">'
            f'</iframe><a href="{page}" target="_blank">Open in a tab</a>'
        )

    def _ask(self, kind: str, **fields: object) -> dict[str, Any]:
        from websockets.exceptions import ConnectionClosed

        with self._turn:
            request_id = next(self._ids)
            reply: dict[str, Any] = {}
            try:
                self._socket.send(json.dumps({"type": kind, "id": request_id, **fields}))
                # An interrupted request may still be answered; its reply is passed over here.
                while reply.get("id") != request_id:
                    reply = json.loads(self._socket.recv())
            except ConnectionClosed as error:
                raise ConnectionError(f"the board at {self.address} is gone: {error}") from error
            except KeyboardInterrupt:
                if kind == "tick":
                    self._socket.send(json.dumps({"type": "pause"}))
                raise
        if reply["type"] == "error":
            raise BoardError(reply["message"])
        return reply


def connect(address: str = "localhost:4000") -> Board:
    """Join the board of `lidka serve`, or of a window that is sharing.

    `address` is a host and port, or the link that the server printed, with any key in it.
    """
    return Board(address)


def view(pattern: Pattern, port: int, browser: bool | None) -> Board:
    """The body of `Pattern.view`."""
    import webbrowser

    server = Server(pattern, port)
    board = Board(server.url)
    _served[board] = server
    if browser is None:
        browser = "ipykernel" not in sys.modules
    if browser and not webbrowser.open(server.url):
        print(f"no browser was found; the page is at {server.url}", file=sys.stderr)
    return board


def _page_url(address: str) -> str:
    parts = urlsplit(address if "://" in address else f"http://{address}")
    if parts.scheme not in _SCHEMES or not parts.hostname:
        raise ValueError(f"{address!r} is not an address such as localhost:4000")
    path = parts.path.removesuffix("/socket").rstrip("/") + "/"
    return parts._replace(scheme=parts.scheme.replace("ws", "http"), path=path).geturl()


def _socket_url(address: str) -> str:
    page = urlsplit(_page_url(address))
    query = urlencode({**dict(parse_qsl(page.query)), "quiet": "true"})
    return f"{_SCHEMES[page.scheme]}://{page.netloc}{page.path}socket?{query}"


def _text(pattern: Pattern) -> str:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a lidka.Pattern, not {type(pattern).__name__}")
    return pattern.to_text("mc")


def _area(box: tuple[int, int, int, int] | None) -> dict[str, str] | None:
    if box is None:
        return None
    return {name: str(index(value)) for name, value in Box(*box)._asdict().items()}
