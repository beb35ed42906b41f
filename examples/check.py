#!/usr/bin/env python3
"""Check a count of n queens by the definitions in docs/verifying.md, and by nothing else."""
import argparse
import csv
import json
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, product
from pathlib import Path

Indices = tuple[int, ...]  # of rows, of columns, or of squares as n * row + column

def rotations(string: str) -> list[str]:  # the distinct ones, least value first
    return sorted({string[i:] + string[:i] for i in range(len(string))}, key=lambda s: s[::-1])

@cache
def reverse(necklace: str) -> str:
    return rotations(necklace[::-1])[0]

@cache
def complement(necklace: str) -> str:
    return rotations(necklace.translate(str.maketrans("01", "10")))[0]

@lru_cache(4096)  # room for every cell of one term
def cell(n: int, rows: Indices, columns: Indices) -> tuple[list[Indices], list[int]]:
    """A lattice's placements, and for each square the bit set of those that attack it."""
    found: list[Indices] = [()]
    for row in rows:
        found = [(*taken, column) for taken in found for column in columns
                 if all(abs(column - c) not in (0, row - r) for r, c in zip(rows, taken))]
    rising, falling = [0] * 2 * n, [0] * 2 * n  # two lattices of a colour share only diagonals
    for i, taken in enumerate(found):
        for r, c in zip(rows, taken):
            rising[r + c] |= 1 << i
            falling[n + r - c] |= 1 << i
    return ([tuple(n * r + c for r, c in zip(rows, taken)) for taken in found],
            [rising[r + c] | falling[n + r - c] for r in range(n) for c in range(n)])

def colour_count(n: int, one: tuple[Indices, Indices], other: tuple[Indices, Indices]) -> int:
    total, (ours, _), (theirs, attackers) = 0, cell(n, *one), cell(n, *other)
    for queens in ours:
        clashing = 0
        for square in queens:
            clashing |= attackers[square]
        total += len(theirs) - clashing.bit_count()
    return total

def term_value(n: int, term: str) -> int:
    necklaces, (m, odd) = term.split(","), divmod(n, 2)
    shapes = [["0" * (m - a) + "1" * a, "0" * (m - a) + "1" * (a + odd)] * 2 for a in range(m + 1)]
    if ["".join(sorted(necklace)) for necklace in necklaces] not in shapes:
        raise ValueError(f"{term} is not a term for n = {n}: check the lengths and the ones")
    total, parities = 0, [1] if odd else [0, 1]
    for row, column, strings in product(parities, parities, product(*map(rotations, necklaces))):
        laid = list(zip(strings, (row, 1 - row, column, 1 - column)))  # each with its parity
        a, b, c, d, not_a, not_b, not_c, not_d = (
            tuple(2 * i + parity for i, bit in enumerate(string) if bit == wanted)
            for wanted in "10" for string, parity in laid)
        total += colour_count(n, (a, c), (b, d)) * colour_count(n, (not_a, not_d), (not_b, not_c))
    return total

@cache
def rank(n: int, necklace: str) -> tuple[bool, int, int]:
    family = [necklace, reverse(necklace)]
    family += [complement(member) for member in family if 4 * necklace.count("1") == n]
    values = [int(member[::-1], 2) for member in family]
    return necklace != reverse(necklace), max(values), values[0]

@cache
def all_necklaces(n: int, length: int, ones: int) -> list[str]:
    strings = (f"{number:0{length}b}" for number in range(2**length) if number.bit_count() == ones)
    return sorted({rotations(string)[0] for string in strings}, key=lambda s: rank(n, s))

def units(n: int) -> Iterator[tuple[str, ...]]:
    m, odd = divmod(n, 2)
    classes = [a for a in range(m + 1) if odd or 2 * a >= m]
    for a in sorted(classes, key=lambda a: abs(4 * a + 2 * odd - n)):
        for w in (longer := all_necklaces(n, m + odd, a + odd)):
            ys = [y for y in longer if rank(n, reverse(y)) <= rank(n, y) <= rank(n, w)]
            for x in (x for x in all_necklaces(n, m, a) if odd or rank(n, x) <= rank(n, w)):
                pairs = [(w, x), (reverse(w), reverse(x))]
                pairs += [(complement(u), complement(v)) for u, v in pairs if 4 * a == n]
                if (w, x) == max(pairs, key=lambda pair: [rank(n, s) for s in pair]):
                    yield from ((w, x, y) for y in ys)

def orbit(n: int, term: tuple[str, ...]) -> list[tuple[str, ...]]:
    found = [term]
    for w, x, y, z in found:  # the list grows until the maps give nothing new
        images = {(reverse(w), reverse(x), y, z), (w, x, reverse(y), reverse(z)), (y, z, w, x)}
        if n % 2 == 0:
            images |= {(x, w, z, y), (complement(w), complement(x), complement(z), complement(y))}
        found += images.difference(found)
    return found

def counted_terms(n: int, start: int, stop: int) -> Iterator[tuple[str, Fraction]]:
    for w, x, y in islice(units(n), start, stop):
        for z in all_necklaces(n, n // 2, x.count("1")):
            terms = orbit(n, (w, x, y, z))
            own_class = [term for term in terms if term[0].count("1") == w.count("1")]
            if (w, x, y, z) == max(own_class, key=lambda term: [rank(n, s) for s in term]):
                spelling = (x, w, z, y) if n % 2 else (w, x, y, z)
                yield ",".join(spelling), Fraction(len(terms), 1 if n % 2 else 4)

def require(holds: bool, difference: str) -> None:
    if not holds:
        raise SystemExit(difference)  # on standard error, with status 1

def exact(text: str) -> Fraction:  # unlike Fraction(text), refuses a spreadsheet's 2.3E+16
    return Fraction(*map(int, text.split("/", 1)))

def read_export(path: Path) -> tuple[int, int, dict[int, Fraction]]:
    """Return n, the units in a piece, and the subtotals, if each piece is there exactly once."""
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), restval=""))
    kinds = {(row["plan"], row["board"], int(row["n"])) for row in rows}
    if kinds not in [{("checkerboard 2", "empty", n)} for n in range(4, 33)]:
        raise ValueError(f"need checkerboard 2, an empty board and one n from 4 to 32: got {kinds}")
    n = int(rows[0]["n"])
    # Solutions come in eights, unless the unit can hold one that a half turn leaves unchanged.
    may_be_symmetric = bytes(all(s == reverse(s) for s in (w, x, y)) if n % 2 else x == reverse(w)
                             for w, x, y in units(n))
    unit_count = len(may_be_symmetric)
    size = -(-unit_count // 2**18)  # rounds up
    pieces, subtotals = range(-(-unit_count // size)), {}
    for piece, subtotal in ((int(row["piece"]), exact(row["subtotal"])) for row in rows):
        require(piece in pieces, f"piece {piece} is unknown: the last is {pieces[-1]}")
        require(piece not in subtotals, f"piece {piece} is there twice")
        subtotals[piece] = subtotal
    lost = [piece for piece in pieces if piece not in subtotals]
    require(not lost, f"pieces are missing: {len(lost)}, starting with {lost[:10]}")
    impossible = [piece for piece in pieces if subtotals[piece]
                  % (2 if any(may_be_symmetric[piece * size:(piece + 1) * size]) else 8)]
    require(not impossible, f"no count could give the subtotals of the pieces {impossible[:10]}")
    return n, size, subtotals

def check_piece(export: Path, piece: int, audit: Path, sample: int, seed: int) -> str:
    lines = [json.loads(line) for line in audit.read_text("utf-8-sig").splitlines() if line]
    n, size, subtotals = read_export(export)
    if piece not in subtotals or sample < 0:
        raise ValueError(f"need a piece from 0 to {max(subtotals)}, and a sample of 0 or more")
    weights, values = dict(counted_terms(n, piece * size, (piece + 1) * size)), {}
    for term, weight, value in ((x["term"], exact(x["weight"]), exact(x["value"])) for x in lines):
        require(term not in values, f"term {term} is there twice")
        require(term in weights, f"term {term} is unknown in piece {piece}")
        require(weight == weights[term], f"term {term} has weight {weights[term]}, not {weight}")
        values[term] = value
    require(len(values) == len(weights), f"terms are missing: {sorted(weights.keys() - values)}")
    total = sum(weights[term] * values[term] for term in weights)
    require(total == subtotals[piece], f"the audit's sum is {total}, the row's {subtotals[piece]}")
    for term in (chosen := random.Random(seed).sample(list(weights), min(sample, len(weights)))):
        require((found := term_value(n, term)) == values[term], f"{term}'s true value is {found}")
    return f"piece {piece} agrees: terms {len(weights)}, sum {total}, recomputed {len(chosen)}"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    term, export, piece = map(commands.add_parser, ["term", "export", "piece"])
    term.add_argument("n", type=int, choices=range(4, 33), metavar="N")
    term.add_argument("term", metavar="A,B,C,D")
    export.add_argument("export", type=Path)
    for name, kind in ("export", Path), ("piece", int), ("audit", Path):
        piece.add_argument(name, type=kind)
    piece.add_argument("--sample", type=int, default=3, help="values to recompute (default 3)")
    piece.add_argument("--seed", type=int, default=0, help="picks those values (default 0)")
    given = vars(parser.parse_args())
    try:
        match given.pop("command"):
            case "term": print(term_value(**given))
            case "export": print(sum(read_export(given["export"])[2].values()))
            case "piece": print(check_piece(**given))
    except (KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        parser.exit(2, f"bad input: a column or field is absent or malformed ({error})\n")
    except (OSError, ValueError, csv.Error) as error:
        parser.exit(2, f"bad input: {error}\n")
