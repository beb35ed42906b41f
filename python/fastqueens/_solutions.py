"""The solutions themselves."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, SupportsIndex

from . import _arguments, _native
from ._arguments import Memory, Shown, Squares, Turn
from ._types import Check, Solution

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

LARGEST_CONSTRUCTED = 10_000_000


def solutions(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    symmetric: Turn = None,
) -> Iterator[Solution]:
    """Every solution in lexicographic order, found on one core as they are asked for.

    `unique` keeps the least of each class of rotations and reflections.
    """
    board = _arguments.board(n, place, block, unique)
    return _Solutions(_native.Solutions(board, bool(unique), _arguments.turn(symmetric)))


class _Solutions(Iterator[Solution]):
    """A generator will not do: after Ctrl-C it would end, as if there were no more solutions."""

    def __init__(self, search: _native.Solutions) -> None:
        self._search = search
        self._ready: list[list[int]] = []  # the next one last
        self._is_sound = True

    def __next__(self) -> Solution:
        # Ctrl-C can strike between any two steps, and lose the solution that is in hand.
        if not self._is_sound:
            raise RuntimeError("this iterator was interrupted; call solutions() again")
        self._is_sound = False
        self._ready = self._ready or self._search.some_more()[::-1]
        solution = Solution(self._ready.pop()) if self._ready else None
        self._is_sound = True
        if solution is None:
            raise StopIteration
        return solution


def solutions_array(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    symmetric: Turn = None,
    limit: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> "npt.NDArray[np.uint8]":
    """The solutions in lexicographic order, a row each, found on every core.

    `unique` keeps the least of each class of rotations and reflections, and `limit` the first so
    many. An array that would take over half of `memory` is a `MemoryError`, before it is built.
    This is the only function that needs NumPy.
    """
    try:
        import numpy as np
    except ModuleNotFoundError as error:
        message = "solutions_array needs NumPy; run `pip install numpy`"
        raise ModuleNotFoundError(message, name="numpy") from error

    board = _arguments.board(n, place, block, unique)
    turn = _arguments.turn(symmetric)
    limit = None if limit is None else _arguments.whole("limit", limit, 0)
    with _arguments.worker(threads, memory, progress) as worker:
        columns = _native.solutions_bytes(worker, board, bool(unique), turn, limit)
    # The one solution of the 0×0 board takes no bytes.
    rows = len(columns) // n if n else int(limit != 0)
    return np.frombuffer(columns, np.uint8).reshape(rows, n)


def sample(
    n: int,
    k: int,
    *,
    seed: int | None = None,
    place: Squares = (),
    block: Squares = (),
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> list[Solution]:
    """`k` random solutions, each drawn independently and uniformly, so one may come twice.

    The same `seed` gives the same solutions on any machine. It takes a few times as long as a
    count. A board with no solution is a `ValueError`.
    """
    board = _arguments.board(n, place, block)
    count = _arguments.whole("k", k, 0)
    with _arguments.worker(threads, memory, progress) as worker:
        drawn = _native.sample(worker, board, count, _arguments.seed(seed))
    if count and not drawn:
        raise ValueError(f"no solution exists for this {n}×{n} board")
    return [Solution(columns) for columns in drawn]


def solve(
    n: int, *, place: Squares = (), block: Squares = (), threads: int | None = None
) -> Solution | None:
    """One solution, or None. An empty board can have n up to 10,000,000, and a partial one 32."""
    size = _arguments.whole("n", n, 0, LARGEST_CONSTRUCTED)
    board = None
    if size <= _arguments.LARGEST_BOARD:
        board = _arguments.board(n, place, block)
    elif _arguments.squares("place", place, size) + _arguments.squares("block", block, size):
        raise ValueError(f"with place or block, n must be from 0 to 32, not {size}")
    with _arguments.worker(threads) as worker:
        columns = _native.solve(worker, size, board)
    return None if columns is None else Solution(columns)


def check(columns: Iterable[SupportsIndex]) -> Check:
    """Whether these columns, one for each row and from 0, are a solution; and if not, why."""
    if isinstance(columns, str | bytes | AbstractSet | Mapping) or not isinstance(
        columns, Iterable
    ):
        raise TypeError(f"columns must be a sequence of integers, not {type(columns).__name__}")
    given = [_arguments.whole("a column", column, -(2**63), 2**63) for column in columns]
    size = len(given)
    rows = _native.fault([column if 0 <= column < size else size for column in given])
    match queens := tuple((row, given[row]) for row, _ in rows):
        case (one, other):
            line = "column" if one[1] == other[1] else "diagonal"
            return Check(f"the queens at {one} and {other} share a {line}", queens)
        case (queen,):
            return Check(f"the queen at {queen} is off the board; columns count from 0", queens)
    return Check(None, ())
