"""Real signals, threads, process pools and kernels."""

import doctest
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbclient
import nbformat
import pytest

import fastqueens as fq

ROOT = Path(__file__).parents[2]
QUEENS = Path(sys.executable).with_name("queens")
# Far longer than any stop takes, and far shorter than the calls that are stopped.
PATIENCE = 60
# A shell's background job ignores SIGINT, and the children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def interrupted(command):
    """Sends SIGINT once the command has written a line."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            return child.communicate(timeout=PATIENCE)[0], child.returncode
        finally:
            child.kill()


def test_ctrl_c_saves_the_checkpoint():
    script = "import fastqueens as fq; fq.count(24, checkpoint='q/', progress=lambda p: p.finished and print(p))"
    said, _ = interrupted([sys.executable, "-uc", script])
    status = fq.status("q")
    assert "KeyboardInterrupt" in said and status.verdict == "unfinished" and status.fraction > 0


@pytest.mark.parametrize(
    "call",
    [
        "fq.count(28)",
        "fq.count_by_column(26)",
        "fq.count_by_square(26)",
        "fq.sample(26, 5)",
        "fq.estimate(30, seconds=600)",
        "list(fq.solutions(32))",
        "fq.solutions_array(32, limit=10**7)",
    ],
)
def test_ctrl_c_stops_every_long_call(call):
    script = f"import fastqueens as fq, numpy; print(); {call}"
    assert "KeyboardInterrupt" in interrupted([sys.executable, "-uc", script])[0]


def test_other_threads_run_during_a_count():
    heard = threading.Event()

    def stop_once_heard(_):
        if heard.is_set():
            raise InterruptedError

    threading.Timer(0.2, heard.set).start()
    with pytest.raises(InterruptedError):
        fq.count(24, progress=stop_once_heard)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_process_pool_works_after_a_count(method):
    assert fq.count(14) == 365596 and fq.estimate(21, seconds=0.1).samples > 0
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(fq.count, [8, 14]).get(PATIENCE) == [92, 365596]
        assert pool.apply_async(fq.solve, [8]).get(PATIENCE) == fq.solve(8)
        fq.count(8, checkpoint="q/", shard=(1, 2))
        with pytest.raises(fq.UnfinishedError):
            pool.apply_async(fq.merge, [Path("q").resolve()]).get(PATIENCE)


def test_the_wheel_has_the_command():
    def run(*arguments):
        done = subprocess.run([QUEENS, *arguments], capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr

    assert run("12") == (0, "14200\n")
    assert run("--version")[1].startswith(f"queens {fq.__version__}")
    code, said = run("lsit", "8")
    assert code == 2 and "did you mean `queens list`" in said
    said, code = interrupted([QUEENS, "24", "--checkpoint", "q/", "--progress", "json"])
    assert code == 130 and "interrupted;" in said and "Traceback" not in said


def test_the_example_notebook_draws_a_board():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    # The kernel's ports are on the loopback address.
    nbclient.NotebookClient(notebook, timeout=PATIENCE).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any(data.get("text/plain") == "14772512" for data in shown)
    assert any(data.get("image/svg+xml", "").count("translate") == 8 for data in shown)
    assert any("queen on the square" in data.get("image/svg+xml", "") for data in shown)


def test_the_examples_in_the_docs_print_what_is_shown():
    page = (ROOT / "docs/python.md").read_text().replace("```", "")
    test = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    for results in (doctest.DocTestRunner().run(test), doctest.testmod(fq)):
        assert results.attempted > 0 and results.failed == 0


def python(script, **variables):
    environment = {**os.environ, "RAYON_NUM_THREADS": "", "OMP_NUM_THREADS": "", **variables}
    command = [sys.executable, "-c", f"import fastqueens as fq\n{script}"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=PATIENCE, check=False
    )
    return done.returncode, done.stdout + done.stderr


def test_an_interrupted_iterator_never_passes_for_a_finished_one():
    script = """import fastqueens as fq
rest = fq.solutions(32)
try:
    print()
    for _ in rest: pass
except KeyboardInterrupt:
    print(bool(fq.check(next(rest))))"""
    said, _ = interrupted([sys.executable, "-uc", script])
    assert said == "True\n" or "RuntimeError: this iterator was interrupted" in said


def test_a_count_in_a_daemon_thread_lets_python_exit_cleanly():
    script = """import threading, time
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.3)
keeps_the_shutdown_going = Slow()
begun = threading.Event()
options = {"progress": lambda _: begun.set()}
threading.Thread(target=fq.count, args=[26], kwargs=options, daemon=True).start()
begun.wait()"""
    assert python(script) == (0, "")


def test_a_bar_with_nowhere_to_draw_is_left_out():
    assert python("import sys; sys.stderr = None; print(fq.count(8, progress=True))") == (0, "92\n")


def test_the_variables_that_cap_threads_are_heeded_in_order():
    script = "print(fq.estimate(8).threads)"
    assert python(script, OMP_NUM_THREADS="3,1") == (0, "3\n")
    assert python(script, OMP_NUM_THREADS="3", RAYON_NUM_THREADS="5") == (0, "5\n")


def test_shards_in_threads_each_record_their_own_cpu_time():
    before = time.process_time()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: fq.count(18, checkpoint="q/", shard=(i, 4)), range(1, 5)))
    assert 0 < fq.status("q").cpu_seconds <= time.process_time() - before


def test_only_the_array_needs_numpy():
    script = "import sys; sys.modules['numpy'] = None; import fastqueens as fq"
    script += "; print(fq.count(8), fq.count_by_square(4)[0], len(fq.sample(8, 2))); fq.solutions_array(8)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stdout == "92 [0, 1, 1, 0] 2\n" and "pip install numpy" in done.stderr
