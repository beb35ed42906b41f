"""Counts, lists and checks solutions of the N-Queens problem, on every core.

>>> import fastqueens as fq
>>> fq.count(8)
92
>>> fq.solve(6)
Solution([1, 3, 5, 0, 2, 4])

count            the number of solutions; it can be saved, resumed and cut into shards
count_by_column  that number for each column of the top row's queen
count_by_square  that number for each square, which a notebook shows as a heat map
solve            one solution
solutions        every solution, one at a time
solutions_array  every solution, in a NumPy array
sample           random solutions
check            whether a placement is a solution
estimate         what a count would take
status           how far a saved count has come
merge            the total of a saved count

Each has its own help, like help(fq.count).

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

from ._counts import count, count_by_column, count_by_square, estimate, merge, status
from ._native import VERSION as __version__
from ._solutions import check, sample, solutions, solutions_array, solve
from ._types import (
    Check,
    Estimate,
    Progress,
    Solution,
    SquareCounts,
    Status,
    UnfinishedError,
    VerificationError,
)

__all__ = [
    "Check",
    "Estimate",
    "Progress",
    "Solution",
    "SquareCounts",
    "Status",
    "UnfinishedError",
    "VerificationError",
    "__version__",
    "check",
    "count",
    "count_by_column",
    "count_by_square",
    "estimate",
    "merge",
    "sample",
    "solutions",
    "solutions_array",
    "solve",
    "status",
]
