"""examples/check.py, the independent checker, against what the command exports."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKER = Path(__file__).parents[2] / "examples/check.py"
QUEENS = Path(sys.executable).with_name("queens")


def queens(arguments):
    return subprocess.check_output([QUEENS, *arguments.split(), "-q"], text=True)


def check(arguments):
    command = [sys.executable, CHECKER, *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def export(n):
    for index in (1, 2):
        queens(f"{n} --plan 2 --checkpoint parts/ --shard {index}/2")
    return queens("merge parts --export all.csv")


@pytest.mark.parametrize("n", range(4, 15))
def test_it_agrees_on_every_term_of_a_board(n):
    assert export(n) == check("export all.csv").stdout
    for row in Path("all.csv").read_text().splitlines()[1:]:
        piece = row.split(",")[0]
        Path("audit").write_text(queens(f"audit {n} --piece {piece}"))
        done = check(f"piece all.csv {piece} audit --sample 999")
        assert done.returncode == 0, done


def test_it_catches_each_kind_of_fault():
    export(8)
    rows, audit = Path("all.csv").read_text(), queens("audit 8 --piece 3")
    row = next(row for row in rows.splitlines(keepends=True) if row.startswith("3,68,"))
    piece = "piece all.csv 3 audit"
    for faulty_rows, faulty_audit, command, reason in [
        (rows.replace(row, ""), audit, "export all.csv", "missing"),
        (rows + row, audit, "export all.csv", "twice"),
        (rows.replace("3,68,", "3,70,"), audit, piece, "sum"),
        (rows.replace("3,68,", "3,273/4,"), audit, "export all.csv", "pieces [3]"),
        # These two are forged to add up.
        (rows.replace("3,68,", "3,70,"), audit.replace("136", "140"), piece, "value"),
        (rows.replace("3,68,", "3,136,"), audit.replace("1/2", "1"), piece, "weight"),
    ]:
        Path("all.csv").write_text(faulty_rows)
        Path("audit").write_text(faulty_audit)
        done = check(command)
        assert done.returncode == 1 and reason in done.stderr, done
