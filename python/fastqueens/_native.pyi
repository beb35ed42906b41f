from collections.abc import Callable, Sequence
from typing import Any, final

from typing_extensions import Self

__all__ = [
    "VERSION",
    "Board",
    "Solutions",
    "Worker",
    "command",
    "count",
    "count_by_square",
    "count_long",
    "count_symmetric",
    "draw",
    "estimate",
    "fault",
    "merge",
    "picture",
    "sample",
    "solutions_bytes",
    "solve",
    "status",
    "unique_of",
]

VERSION: str

@final
class Board:
    def __new__(
        cls,
        size: int,
        place: Sequence[str | tuple[int, int]],
        block: Sequence[str | tuple[int, int]],
    ) -> Self: ...
    def is_empty(self) -> bool: ...

@final
class Solutions:
    def __new__(cls, board: Board, unique: bool, turn: str | None) -> Self: ...
    def some_more(self) -> list[list[int]]: ...

@final
class Worker:
    def __new__(
        cls,
        threads: int | None,
        memory: str | None,
        show: Callable[[int, int, float], object],
        warn: Callable[[str], object],
    ) -> Self: ...

def command(arguments: Sequence[str]) -> int: ...
def count(worker: Worker, board: Board, by_column: bool) -> Any: ...
def count_by_square(worker: Worker, board: Board) -> tuple[list[list[int]], str]: ...
def count_long(worker: Worker, board: Board, by_column: bool, saving: dict[str, Any]) -> Any: ...
def count_symmetric(worker: Worker, board: Board, turn: str, unique: bool) -> int: ...
def draw(columns: Sequence[int], format: str) -> str: ...
def estimate(
    worker: Worker,
    board: Board,
    by_column: bool,
    seconds: float,
    nodes: int | None,
    shard_seconds: float,
) -> dict[str, Any]: ...
def fault(columns: Sequence[int]) -> list[tuple[int, int]]: ...
def merge(
    worker: Worker, paths: Sequence[str], recheck: int, seed: int, unique: bool
) -> int | list[int]: ...
def picture(columns: Sequence[int]) -> str | None: ...
def sample(worker: Worker, board: Board, count: int, seed: int) -> list[list[int]]: ...
def solutions_bytes(
    worker: Worker, board: Board, unique: bool, turn: str | None, limit: int | None
) -> bytearray: ...
def solve(worker: Worker, size: int, board: Board | None) -> list[int] | None: ...
def status(worker: Worker, paths: Sequence[str]) -> dict[str, Any]: ...
def unique_of(worker: Worker, size: int, total: int) -> int: ...
