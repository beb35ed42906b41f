"""Counts, lists and checks solutions of the N-Queens problem, on every core.

>>> import fastqueens as fq
>>> fq.count(8)
92
>>> fq.solve(6)
Solution([1, 3, 5, 0, 2, 4])

Rows and columns count from 0 at the top left. These arguments mean the same everywhere:

place, block
    Squares that must, or must not, hold a queen: names like "b4", or pairs (row, column).
    A mask of n × n booleans will do too.
symmetric
    "half" or "quarter": only the solutions that this turn of the board leaves unchanged.
threads
    1 to 4096. By default RAYON_NUM_THREADS, else OMP_NUM_THREADS, else this process's share of
    the cores.
memory
    A budget in bytes, or like "4G". By default, half of what this process may use.
progress
    True draws a bar. A callable gets a `Progress` now and then; it stops the call by raising.
"""

from ._counts import count, count_by_column, estimate, merge, status
from ._native import VERSION as __version__
from ._solutions import check, solutions, solutions_array, solve
from ._types import Check, Estimate, Progress, Solution, Status, UnfinishedError, VerificationError

__all__ = [
    "Check",
    "Estimate",
    "Progress",
    "Solution",
    "Status",
    "UnfinishedError",
    "VerificationError",
    "__version__",
    "check",
    "count",
    "count_by_column",
    "estimate",
    "merge",
    "solutions",
    "solutions_array",
    "solve",
    "status",
]
