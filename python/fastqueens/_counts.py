"""Counts, short and long."""

import numbers
import os
from collections.abc import Iterable
from typing import Any, overload

from . import _arguments as check
from . import _native
from ._arguments import Memory, Path, Shown, Squares, Turn
from ._types import Estimate, SquareCounts, Status


@overload
def count(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    symmetric: Turn = None,
    checkpoint: Path | None = None,
    shard: None = None,
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> int: ...
@overload
def count(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    checkpoint: Path,
    shard: tuple[int, int],
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> None: ...
def count(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    unique: bool = False,
    symmetric: Turn = None,
    checkpoint: Path | None = None,
    shard: tuple[int, int] | None = None,
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> int | None:
    """The number of ways to complete an n×n board, for n from 0 to 32.

    `unique` counts them up to rotation and reflection.

    With a `checkpoint`, work is saved as it finishes and on Ctrl-C, and the same call resumes it.
    That is a folder if it is one already, or is a string that ends in "/", or is a `pathlib.Path`
    with no suffix; otherwise it is a file.

    `shard=(i, k)` does part i of k, from 1, and returns None: `merge` adds the parts up. `skip`
    leaves out what other checkpoints hold, so that the rest can be cut anew.

    `second_opinion` counts again by another route, into files beside the first count's. Once both
    counts have every piece and agree, `status` calls the total verified.
    """
    board = check.board(n, place, block, unique)
    turn = check.turn(symmetric)
    if unique and shard is not None:
        raise ValueError("unique does not apply to a shard; pass it to merge")
    if turn and (checkpoint is not None or shard is not None or skip or second_opinion):
        raise ValueError("symmetric takes no checkpoint, since its search has no pieces to save")
    with check.worker(threads, memory, progress) as worker:
        if turn:
            return _native.count_symmetric(worker, board, turn, bool(unique))
        total: int | None = _count(worker, board, False, checkpoint, shard, skip, second_opinion)
        return _native.unique_of(worker, n, total) if unique and total is not None else total


def _count(
    worker: _native.Worker,
    board: _native.Board,
    by_column: bool,
    checkpoint: Path | None,
    shard: tuple[int, int] | None,
    skip: Path | Iterable[Path],
    second_opinion: bool,
) -> Any:
    skipped = check.paths("skip", skip)
    if checkpoint is None:
        if shard is not None or skipped or second_opinion:
            raise ValueError("shard, skip and second_opinion need a checkpoint, to keep the work")
        return _native.count(worker, board, by_column)
    index, shards = (1, 1) if shard is None else check.pair("shard", shard, "a pair like (3, 10)")
    shards = check.whole("the number of shards", shards, 1, 1_000_000)
    part = check.whole("the shard's index", index, 1, shards), shards
    saving = {
        "path": _place(checkpoint),
        "shard": part,
        "skip": skipped,
        "second_opinion": bool(second_opinion),
    }
    answer = _native.count_long(worker, board, by_column, saving)
    return answer if shard is None else None


def _place(checkpoint: Path) -> str:
    path = check.path("checkpoint", checkpoint)
    # pathlib drops the "/" that asks for a folder.
    is_bare = not isinstance(checkpoint, str) and not os.path.splitext(path)[1]
    return path + os.sep if is_bare and not os.path.isfile(path) else path


@overload
def count_by_column(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    checkpoint: Path | None = None,
    shard: None = None,
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> list[int]: ...
@overload
def count_by_column(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    checkpoint: Path,
    shard: tuple[int, int],
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> None: ...
def count_by_column(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    checkpoint: Path | None = None,
    shard: tuple[int, int] | None = None,
    skip: Path | Iterable[Path] = (),
    second_opinion: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> list[int] | None:
    """For each column, the number of solutions whose top row has its queen there.

    `checkpoint`, `shard`, `skip` and `second_opinion` are as for `count`.
    """
    board = check.board(n, place, block)
    with check.worker(threads, memory, progress) as worker:
        row: list[int] | None = _count(worker, board, True, checkpoint, shard, skip, second_opinion)
        return row


def count_by_square(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> SquareCounts:
    """For each square, the number of solutions that have a queen there, as a list of rows.

    In a notebook the result shows as a heat map.
    """
    board = check.board(n, place, block)
    with check.worker(threads, memory, progress) as worker:
        rows, svg = _native.count_by_square(worker, board)
    counts = SquareCounts(rows)
    counts.svg = svg
    return counts


def merge(
    checkpoints: Path | Iterable[Path],
    *,
    unique: bool = False,
    recheck: int = 0,
    seed: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> int | list[int]:
    """The total of checkpoint files, or of folders of them to any depth; a list, if by column.

    It first counts `recheck` pieces again in another way, picked by `seed`, and saves that with
    the first path; give a seed to be able to resume that. Missing work is an `UnfinishedError`,
    and work that fails a check is a `VerificationError`.
    """
    paths = _some(checkpoints)
    recheck = check.whole("recheck", recheck, 0, 2**32 - 1)
    seed = check.seed(seed)
    with check.worker(threads, memory, progress) as worker:
        return _native.merge(worker, paths, recheck, seed, bool(unique))


def status(checkpoints: Path | Iterable[Path]) -> Status:
    """How far a saved count has come. It is safe while the count runs."""
    with check.worker(threads=1) as worker:
        return Status(**_native.status(worker, _some(checkpoints)))


def _some(checkpoints: Path | Iterable[Path]) -> list[str]:
    if paths := check.paths("checkpoints", checkpoints):
        return paths
    raise ValueError("checkpoints is empty")


def estimate(
    n: int,
    *,
    place: Squares = (),
    block: Squares = (),
    by_column: bool = False,
    seconds: float = 45,
    nodes: int | None = None,
    shard_seconds: float = 7200,
    threads: int | None = None,
    memory: Memory = None,
    progress: Shown = False,
) -> Estimate:
    """What `count` or `count_by_column` would take, from timing samples for about `seconds`.

    From n = 28 or so, even the least sample can take minutes. A warning then says so at once.

    With `nodes`, each of which has these `threads` and this `memory`, it also projects the wall
    time, in shards of about `shard_seconds`. A second opinion takes as much again.
    """
    board = check.board(n, place, block)
    for name, time in [("seconds", seconds), ("shard_seconds", shard_seconds)]:
        if not isinstance(time, numbers.Real):
            raise TypeError(f"{name} must be a number, not {type(time).__name__}")
        if not float(time) > 0:
            raise ValueError(f"{name} must be above 0, not {time}")
    nodes = None if nodes is None else check.whole("nodes", nodes, 1, 1_000_000)
    with check.worker(threads, memory, progress) as worker:
        found = _native.estimate(worker, board, bool(by_column), seconds, nodes, shard_seconds)
    return Estimate(**found)
