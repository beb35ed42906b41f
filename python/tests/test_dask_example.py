"""The part of the Dask example that needs no cluster. scripts/test-dask runs the rest."""

import platform
import runpy
from pathlib import Path

import pytest


def test_a_worker_with_another_python_is_named_before_it_gets_any_code():
    example = runpy.run_path(Path(__file__).parents[2] / "examples/dask/count.py")
    with pytest.raises(SystemExit, match="old runs Python 3.9.1"):
        example["refuse_other_pythons"]({"same": platform.python_version(), "old": "3.9.1.final.0"})
