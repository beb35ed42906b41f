#!/usr/bin/env python3
"""Refit the checkerboard engine's prices to this CPU, from the steady-state benchmark.

    cargo bench --bench classes -- steady 19 28 avx512 | scripts/fit-costs.py avx512

It rewrites that kernel's column of src/checkerboard/tuning/prices.rs. The prices choose the
tactics that the benchmark times, so run it again until they settle.
"""

import argparse
import math
import re
import statistics
import sys
from pathlib import Path

PRICES = Path(__file__).parent.parent / "src/checkerboard/tuning/prices.rs"
PRICE = re.compile(r"Step::(\w+) => \[([\d.]+), ([\d.]+)\]")
KERNELS = ["avx512", "avx2"]

# For each step, how many of them a row of the benchmark took for each nanosecond that it measured.
Rates = dict[str, float]


def rates(line: str) -> Rates:
    """A row is: n, queens, tally, phase, measured, modelled, and then step=amount."""
    measured = float(line.split()[4])
    return {step: float(amount) / measured for step, amount in re.findall(r"(\w+)=(\S+)", line)}


def ratio(row: Rates, prices: dict[str, float]) -> float:
    """The modelled time over the measured one."""
    return sum(prices[step] * rate for step, rate in row.items())


def fit(rows: list[Rates], old: dict[str, float]) -> dict[str, float]:
    """Minimise the squared logarithms of the ratios, one price at a time.

    A pull towards the old prices settles those that the rows cannot tell apart.
    """
    prices = dict(old)
    for _ in range(500):
        for step, anchor in old.items():
            ratios = [(row[step], ratio(row, prices)) for row in rows if step in row]
            shares = [(prices[step] * rate / whole, math.log(whole)) for rate, whole in ratios]
            shares.append((1.0, math.log(prices[step] / anchor)))
            slope = sum(share * error for share, error in shares)
            prices[step] *= math.exp(-0.5 * slope / sum(share**2 for share, _ in shares))
    return prices


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", choices=KERNELS)
    column = 1 + KERNELS.index(parser.parse_args().kernel)
    rows = [rates(line) for line in sys.stdin if "=" in line]
    if not rows:
        sys.exit("no rows of the benchmark on standard input")

    source = PRICES.read_text()
    old = {found[0]: float(found[column]) for found in PRICE.findall(source)}
    new = fit(rows, old)

    def replaced(found: re.Match[str]) -> str:
        step, *prices = found.groups()
        prices[column - 1] = str(float(f"{new[step]:.2g}"))
        return f"Step::{step} => [{', '.join(prices)}]"

    PRICES.write_text(PRICE.sub(replaced, source))
    for name, prices in [("before", old), ("after", new)]:
        error = statistics.median(abs(math.log(ratio(row, prices))) for row in rows)
        print(f"{name}: half of the {len(rows)} rows are within {math.expm1(error):.0%}")


if __name__ == "__main__":
    main()
