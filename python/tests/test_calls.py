import errno
import json
import pickle
import zlib
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import fastqueens as fq


def test_counts():
    assert [fq.count(n) for n in range(9)] == [1, 1, 0, 0, 2, 10, 4, 40, 92]
    assert fq.count(np.int64(18), memory="1G") == 666090624
    assert fq.count(8, unique=True) == 12
    assert fq.count(8, place=["b4", "d5"], threads=2) == 2
    assert fq.count(8, place=np.array([[0, 3]])) == 18
    assert fq.count(8, block=((0, column) for column in range(1, 8))) == 4
    assert fq.count_by_column(8) == [4, 8, 16, 18, 18, 16, 8, 4]


def test_solutions_are_lazy_and_agree_with_the_array():
    assert fq.check(next(fq.solutions(26)))
    for n, place in [(0, []), (3, []), (9, []), (10, ["b4"])]:
        listed = list(fq.solutions(n, place=place))
        array = fq.solutions_array(n, place=place)
        assert array.shape == (fq.count(n, place=place), n) and array.dtype == np.uint8
        assert array.tolist() == [list(solution) for solution in sorted(listed)]
    assert fq.solutions_array(14).shape == (365596, 14)
    assert len(fq.solutions_array(8, unique=True)) == 12
    assert fq.solutions_array(20, limit=3).tolist() == list(map(list, islice(fq.solutions(20), 3)))


@pytest.mark.parametrize("arguments", [{"n": 24}, {"n": 18, "place": ["a1"], "memory": "1M"}])
def test_too_large_an_array_is_refused_before_it_is_built(arguments):
    seen = []
    with pytest.raises(MemoryError):
        fq.solutions_array(**arguments, progress=seen.append)
    assert seen == []


def test_solve_and_check():
    assert fq.check(fq.solve(1000)) and fq.solve(3) is None
    assert fq.solve(8, place=["b4"])[4] == 1 and fq.solve(6, place=["a1"]) is None
    assert fq.check(np.array([1, 3, 0, 2], np.uint8)) and fq.check([])
    attack = fq.check([0, 2, 3, 1])
    assert not attack and str(attack) == "the queens at (1, 2) and (2, 3) share a diagonal"
    assert [fq.check([1, 3, 0, column]).queens for column in (-1, 4)] == [((3, -1),), ((3, 4),)]


def test_shards_give_no_number_until_all_are_merged():
    for index in (1, 3):
        assert fq.count(12, checkpoint=Path("q12/"), shard=(index, 3)) is None
    status = fq.status("q12")
    assert (status.verdict, status.shards_missing) == ("unfinished", [2])
    with pytest.raises(fq.UnfinishedError):
        fq.merge("q12")
    fq.count(12, checkpoint="q12/", shard=(2, 3))
    assert (fq.merge("q12", recheck=5), fq.merge(Path("q12").iterdir(), unique=True)) == (
        14200,
        1787,
    )
    with pytest.warns(UserWarning, match="cut another way"):
        assert fq.count(12, checkpoint="q12") == 14200


def test_a_row_is_a_long_count_too():
    assert fq.estimate(16, by_column=True).core_seconds > 0
    assert fq.count_by_column(12, checkpoint="row/", shard=(1, 2)) is None
    with pytest.raises(fq.UnfinishedError):
        fq.merge("row")
    fq.count_by_column(12, checkpoint="row/", shard=(2, 2))
    row = np.bincount(fq.solutions_array(12)[:, 0]).tolist()
    assert fq.merge("row", recheck=3) == fq.count_by_column(12, checkpoint="whole") == row


def test_symmetric_solutions():
    assert [fq.count(12, symmetric=turn) for turn in ("half", "quarter")] == [80, 8]
    assert fq.count(12, symmetric="half", unique=True) == 22
    turned = [one for one in fq.solutions(12) if one == tuple(11 - at for at in reversed(one))]
    assert list(fq.solutions(12, symmetric="half")) == turned
    assert fq.solutions_array(12, symmetric="half").tolist() == list(map(list, turned))
    with pytest.raises(MemoryError):
        fq.solutions_array(18, symmetric="half", memory=1000)


def test_a_disputed_count_is_no_number():
    job = {"n": 9, "place": ["a1"], "checkpoint": "saved"}
    assert fq.count(**job) == 28
    lines = Path("saved").read_text().splitlines()
    record = json.loads(lines[3][9:])
    record["work"]["subtotal"] = "999"
    text = json.dumps(record)
    lines[3] = f"{zlib.crc32((lines[1][9:] + text).encode()):08x} {text}"
    Path("saved").write_text("\n".join(lines) + "\n")
    for call in (lambda: fq.merge("saved", recheck=999), lambda: fq.count(**job)):
        with pytest.raises(fq.VerificationError, match="when rechecked"):
            call()
    assert fq.status("saved").verdict == "disputed"


def test_progress_ends_whole_and_can_stop_a_count(capsys):
    seen = []
    fq.count(14, progress=seen.append)
    assert seen[-1].fraction == 1 and seen[-1].finished == seen[-1].total
    fq.count(14, progress=True)
    assert "100%" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        fq.count(24, progress=lambda _: 1 / 0)


def test_results_can_be_pickled():
    fq.count(8, checkpoint="saved")
    estimate = fq.estimate(12, threads=3)
    assert estimate.threads == 3 and estimate.core_seconds > 0
    for result in [fq.solve(8), fq.check([0, 0]), fq.status("saved"), estimate]:
        copy = pickle.loads(pickle.dumps(result))
        assert (copy, type(copy)) == (result, type(result))


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: fq.count(-1), ValueError, "n must be from 0 to 32"),
        (lambda: fq.count(10**30), ValueError, "n must be from 0 to 32"),
        (lambda: fq.count(8.0), TypeError, "n must be an integer"),
        (lambda: fq.count(8, threads=0), ValueError, "threads must"),
        (lambda: fq.count(8, place="b4"), TypeError, "place takes a list"),
        (lambda: fq.count(8, place=(0, 3)), TypeError, "place takes a list"),
        (lambda: fq.count(8, block=["i1"]), ValueError, "block: square i1 is outside"),
        (lambda: fq.count(8, place=[(8, 0)]), ValueError, "a row in place must be from 0 to 7"),
        (lambda: fq.count(8, place=["a8"], block=[(0, 0)]), ValueError, r"\(0, 0\) is in both"),
        (lambda: fq.count(8, place=["a1"], unique=True), ValueError, "empty board"),
        (lambda: fq.count(8, memory="lots"), ValueError, "memory: "),
        (lambda: fq.count(22, memory=1), ValueError, "memory is too small"),
        (lambda: fq.count(8, shard=(1, 2)), ValueError, "need a checkpoint"),
        (lambda: fq.count(8, shard=(0, 2), checkpoint="q/"), ValueError, "from 1 to 2"),
        (lambda: fq.count(8, checkpoint=5), TypeError, "checkpoint takes a path"),
        (lambda: fq.count(8, checkpoint=__file__), OSError, "not a queens checkpoint"),
        (lambda: fq.count(8, progress="yes"), TypeError, "progress must"),
        (lambda: fq.count(8, symmetric="third"), ValueError, "symmetric must"),
        (lambda: fq.count(8, symmetric="half", checkpoint="q/"), ValueError, "no checkpoint"),
        (lambda: fq.solutions(33), ValueError, "n must"),
        (lambda: fq.solve(33, place=["a1"]), ValueError, "n must be from 0 to 32"),
        (lambda: fq.check("2413"), TypeError, "sequence of integers"),
        (lambda: fq.check([0.5]), TypeError, "must be an integer"),
        (lambda: fq.merge("absent"), FileNotFoundError, "absent"),
        (lambda: fq.merge([]), ValueError, "empty"),
        (lambda: fq.estimate(8, seconds=float("nan")), ValueError, "above 0"),
    ],
)
def test_bad_arguments_are_named(call, kind, words):
    with pytest.raises(kind, match=words) as raised:
        call()
    assert "--" not in str(raised.value)


def test_a_mask_is_accepted_and_its_indices_are_never_misread():
    mask = np.zeros((8, 8), bool)
    mask[0, 0] = mask[3, 4] = True
    forms = [mask, mask.tolist(), np.argwhere(mask), ((0, 0), (3, 4))]
    assert [fq.count(8, block=form) for form in forms] == [80] * 4
    with pytest.raises(TypeError, match="np.nonzero"):
        fq.count(8, block=np.nonzero(mask))
    with pytest.raises(ValueError, match="9 rows of 9"):
        fq.count(9, block=mask)


def test_an_os_error_has_its_number_and_its_file():
    Path("notes").write_text("my thesis")
    for name, kind, number in [
        ("absent", FileNotFoundError, errno.ENOENT),
        ("notes", OSError, errno.EINVAL),
    ]:
        with pytest.raises(kind) as raised:
            fq.merge(name)
        assert (raised.value.errno, raised.value.filename) == (number, name)


def test_every_field_of_a_result_is_documented():
    for kind in (fq.Check, fq.Estimate, fq.Progress, fq.Status):
        assert not [name for name in kind._fields if "Alias" in getattr(kind, name).__doc__]


def test_a_partial_board_is_verified_only_by_a_second_count():
    fq.count(9, place=["a1"], checkpoint="q/")
    assert fq.status("q").verdict == "complete"
    assert fq.merge("q", recheck=10**6) == 28 and fq.status("q").verdict == "verified"
    assert fq.estimate(8).solutions == 92


def test_a_second_opinion_verifies_a_row():
    assert fq.count_by_column(11, checkpoint="q/", shard=(1, 2), second_opinion=True) is None
    row = fq.count_by_column(11, checkpoint="q/")
    assert (fq.status("q").verdict, fq.status("q").second_shards_missing) == ("complete", [2])
    fq.count_by_column(11, checkpoint="q/", shard=(2, 2), second_opinion=True)
    status = fq.status("q")
    assert (status.verdict, status.pieces_counted_twice) == ("verified", status.pieces)
    assert fq.merge("q") == row and fq.estimate(16, nodes=3).shards == 3


def test_counts_by_square_are_a_list_of_rows_that_draws_itself():
    counts = fq.count_by_square(10, block=["c3"])
    listed = (fq.solutions_array(10, block=["c3"])[:, :, None] == np.arange(10)).sum(axis=0)
    assert isinstance(counts, list) and counts == listed.tolist()
    copy = pickle.loads(pickle.dumps(counts))
    assert copy == counts and f"row 0, column 1: {counts[0][1]}<" in copy._repr_svg_()


def test_a_sample_follows_its_seed():
    drawn = fq.sample(12, 30, seed=7, place=[(0, 3)])
    assert drawn == fq.sample(12, 30, seed=7, place=[(0, 3)], threads=1) and len(drawn) == 30
    assert all(fq.check(one) and one[0] == 3 for one in drawn)
    assert fq.sample(12, 30) != fq.sample(12, 30)
    with pytest.raises(ValueError, match="no solution"):
        fq.sample(3, 1)
    with pytest.raises(MemoryError):
        fq.sample(8, 10**15)


def test_unique_solutions_come_one_at_a_time():
    assert [list(one) for one in fq.solutions(9, unique=True)] == fq.solutions_array(
        9, unique=True
    ).tolist()
    with pytest.raises(ValueError, match="empty board"):
        fq.solutions(8, unique=True, place=["a1"])


def test_a_solution_draws_itself_as_text():
    solution = fq.Solution([1, 3, 0, 2])
    assert solution.draw("dots") == ".Q..\n...Q\nQ...\n..Q."
    assert solution.draw().splitlines()[:2] == ["  0 1 2 3", "0 - Q - -"]
    with pytest.raises(ValueError, match="format"):
        solution.draw("png")
    with pytest.raises(ValueError, match=r"\(0, 0\) and \(1, 1\)"):
        fq.Solution([0, 1]).draw()


def test_the_help_opens_with_every_function():
    functions = [name for name in fq.__all__ if name.islower() and name[0] != "_"]
    assert not [name for name in functions if f"\n{name}  " not in fq.__doc__]
