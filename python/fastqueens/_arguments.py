"""Checking the arguments that several calls share, in Python's own terms."""

import operator
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import ExitStack, contextmanager
from typing import Literal, SupportsIndex, TypeAlias

from . import _native
from ._types import Progress

Squares: TypeAlias = Iterable[str | Sequence[int] | Sequence[bool]]
Memory: TypeAlias = int | str | None
Shown: TypeAlias = bool | Callable[[Progress], object] | None
Path: TypeAlias = str | os.PathLike[str]
Turn: TypeAlias = Literal["half", "quarter"] | None

LARGEST_BOARD = 32
LARGEST_NUMBER = 2**64 - 1


def whole(name: str, value: SupportsIndex, least: int, most: int = LARGEST_NUMBER) -> int:
    if isinstance(value, bool | Sized) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def seed(given: SupportsIndex | None) -> int:
    return int.from_bytes(os.urandom(4), "big") if given is None else whole("seed", given, 0)


def pair(name: str, value: object, example: str) -> tuple[SupportsIndex, SupportsIndex]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        match tuple(value):
            case (first, second):
                return first, second
    raise TypeError(f"{name} takes {example}, not {value!r}")


def board(n: int, place: Squares, block: Squares, unique: bool = False) -> _native.Board:
    size = whole("n", n, 0, LARGEST_BOARD)
    made = _native.Board(size, squares("place", place, size), squares("block", block, size))
    if unique and not made.is_empty():
        raise ValueError("unique needs an empty board, since place and block break its symmetry")
    return made


def squares(name: str, given: Squares, size: int) -> list[str | tuple[int, int]]:
    example = 'a list of squares, like ["b4", (0, 3)]'

    def square(one: object) -> str | tuple[int, int]:
        # The command's "5:2" counts from 1, and would be a trap beside pairs that count from 0.
        if isinstance(one, str) and ":" not in one:
            return one
        row, column = pair(name, one, example)
        if size == 0:
            raise ValueError(f"{name} must be empty where n is 0")
        return (
            whole(f"a row in {name}", row, 0, size - 1),
            whole(f"a column in {name}", column, 0, size - 1),
        )

    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{name} takes {example}, not {given!r}")
    if isinstance(given, tuple) and len(given) == 2 and all(hasattr(one, "ndim") for one in given):
        raise TypeError(
            f"{name} is two arrays, which may be two squares, or rows and columns as np.nonzero "
            "gives them; pass the mask itself, np.argwhere(mask), or a list of squares"
        )
    items = [_listed(one) for one in given]
    mask = [one for one in items if isinstance(one, list) and {*map(type, one)} == {bool}]
    if not mask:
        return [square(one) for one in items]
    if [len(row) for row in mask] != [size] * size or len(items) != size:
        raise ValueError(f"{name} is a mask, so it must have {size} rows of {size} booleans")
    return [(r, c) for r, row in enumerate(mask) for c, is_set in enumerate(row) if is_set]


def _listed(given: object) -> object:
    """An array or a sequence as a list of plain Python values. Anything else stays as it is."""
    if hasattr(given, "tolist"):
        return given.tolist()
    return [_listed(one) for one in given] if isinstance(given, list | tuple) else given


def turn(symmetric: Turn) -> Turn:
    if symmetric not in (None, "half", "quarter"):
        kind = ValueError if isinstance(symmetric, str) else TypeError
        raise kind(f'symmetric must be "half" or "quarter", not {symmetric!r}')
    return symmetric


def path(name: str, given: object) -> str:
    if isinstance(given, str | os.PathLike):
        return os.fsdecode(given)
    raise TypeError(f"{name} takes a path, not {given!r}")


def paths(name: str, given: Path | Iterable[Path]) -> list[str]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return [path(name, one) for one in given]
    return [path(name, given)]


def _threads_allowed() -> int | None:
    """joblib and Dask set OMP_NUM_THREADS, to keep their workers from all taking every core."""
    for name in ("RAYON_NUM_THREADS", "OMP_NUM_THREADS"):
        # OpenMP allows a list, with a number for each level of nesting. Rayon reads 0 as unset.
        text = os.environ.get(name, "").partition(",")[0].strip()
        if text not in ("", "0"):
            if not text.isdecimal():
                raise ValueError(f"{name} must be a whole number, not {text!r}")
            return whole(name, int(text), 1, 4096)
    return None


@contextmanager
def worker(
    threads: int | None = None, memory: Memory = None, progress: Shown = False
) -> Iterator[_native.Worker]:
    threads = _threads_allowed() if threads is None else whole("threads", threads, 1, 4096)
    if memory is not None and not isinstance(memory, str):
        memory = str(whole("memory", memory, 1))
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be True, False or a callable, not {progress!r}")

    with ExitStack() as stack:
        # Under pythonw there is nowhere to draw.
        is_drawn = progress is True and sys.stderr is not None
        observer = stack.enter_context(_bar()) if is_drawn else progress

        def show(finished: int, total: int, fraction: float) -> None:
            if callable(observer):
                observer(Progress(finished, total, fraction))

        yield _native.Worker(threads, memory, show, lambda text: warnings.warn(text, stacklevel=3))


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    from tqdm.auto import tqdm

    # Units differ in cost, so the bar goes by the share of the time.
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def draw(progress: Progress) -> None:
            # What an earlier run saved says nothing of this one's pace.
            is_first = bar.n == 0
            bar.update(progress.fraction - bar.n)
            if is_first:
                bar.initial = bar.n

        yield draw
