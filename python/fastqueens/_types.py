"""What the calls return and raise. All of it can be pickled."""

import re
from typing import Literal, NamedTuple, TypeVar

from . import _native

Fields = TypeVar("Fields", bound=type)


def _documented(fields: Fields) -> Fields:
    """Gives each field its line of the class's docstring, so that help() shows that."""
    for name, meaning in re.findall(r"^ *(\w+): (.+)$", fields.__doc__ or "", re.MULTILINE):
        getattr(fields, name).__doc__ = meaning
    return fields


class UnfinishedError(Exception):
    """A total was asked of checkpoints that lack some of the work."""


class VerificationError(Exception):
    """A result failed a check, which points to faulty hardware or a bug."""


class Solution(tuple[int, ...]):
    """The column of each row's queen, from 0. In a notebook it draws itself."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Solution({list(self)})"

    def _repr_svg_(self) -> str | None:
        return _native.picture(self) if min(self, default=0) >= 0 else None

    def draw(
        self,
        format: Literal[
            "board", "dots", "matrix", "columns", "algebraic", "fen", "csv", "json", "jsonl", "svg"
        ] = "board",
    ) -> str:
        """The solution as text, in one of the command's formats. Numbers count from 0."""
        if min(self, default=0) < 0:
            raise ValueError("this is no solution: a column is negative")
        return _native.draw(self, format)


class SquareCounts(list[list[int]]):
    """For each row, the number of solutions with a queen in each column.

    In a notebook it draws itself as a heat map. `svg` is that picture, to save in a file.
    """

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


@_documented
class Check(NamedTuple):
    """True if the placement is a solution.

    reason: Why it is no solution, or None if it is one.
    queens: The two queens that attack each other, or the one off the board, as (row, column).
    """

    reason: str | None
    queens: tuple[tuple[int, int], ...]

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return self.reason or "valid"


@_documented
class Progress(NamedTuple):
    """How far a call has come.

    finished: The units of work that are finished.
    total: The units in all.
    fraction: The share of the expected time that is behind it, from 0 to 1.
    """

    finished: int
    total: int
    fraction: float


@_documented
class Status(NamedTuple):
    """How far a saved count has come. `merge` gives its total.

    n: The size of the board.
    job: The board and the plan, in words.
    verdict: What the files show. Only "verified" and "complete" have a total.
    fraction: The share of the work that is saved, from 0 to 1.
    pieces: The parts of the count whose subtotals are kept.
    pieces_missing: Those that no file has whole.
    shards: How many shards the count was last cut into.
    shards_missing: The shards to run again, from 1.
    cpu_seconds: The CPU time that was spent.
    cpu_seconds_left: The CPU time that the rest should take, or None if that is not known yet.
    seconds_left: The time left at the present rate, or None if nothing is running.
    disputes: Each piece whose counts differ, in words.
    pieces_counted_twice: The pieces that were counted in two different ways, and agree.
    second_shards_missing: The second opinion's shards to run again, or None if none was begun.
    """

    n: int
    job: str
    verdict: Literal["verified", "complete", "unfinished", "disputed", "refuted"]
    fraction: float
    pieces: int
    pieces_missing: int
    shards: int
    shards_missing: list[int]
    cpu_seconds: float
    cpu_seconds_left: float | None
    seconds_left: float | None
    disputes: list[str]
    pieces_counted_twice: int
    second_shards_missing: list[int] | None


@_documented
class Estimate(NamedTuple):
    """What a count would take: a projection from timed samples.

    core_seconds: The CPU time of the whole count.
    error: Two standard errors, as a share of `core_seconds`.
    seconds: The time, with a core like this machine's for each thread.
    threads: The threads that the time assumes.
    memory: The budget that the time assumes, in bytes.
    least_memory: The least budget that will do. On a large board that is much slower.
    samples: How many samples were timed, or 0 if the whole count was run.
    solutions: About how many solutions there are, or None on a partial board.
    shards: How many shards to cut the count into, if nodes were given.
    wall_seconds: The time on all those nodes.
    disk: About the bytes that their checkpoints take.
    """

    core_seconds: float
    error: float
    seconds: float
    threads: int
    memory: int
    least_memory: int
    samples: int
    solutions: float | None
    shards: int | None
    wall_seconds: float | None
    disk: int | None
