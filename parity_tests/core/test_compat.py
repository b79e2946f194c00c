"""The private interfaces in `rparity._compat` behave as their callers assume."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from rparity._compat.numpy_internals import view_mt19937_state
from rparity._compat.pandas_internals import get_column_values
from rparity._compat.sklearn_internals import check_sample_weight
from rparity.e1071 import svm

KERNEL_MODULE = """
from typing import NamedTuple
from rparity._core.jit.nonallocating import compile_entry_point, compile_inline
class {name}(NamedTuple):
    value: float
@compile_inline
def double(pair):
    return 2 * pair.value
@compile_entry_point
def run(pair):
    return double(pair)
result = run({name}(2.0))
"""


def test_the_mt19937_view_is_the_state_and_the_position():
    generator = np.random.MT19937(1)
    view = view_mt19937_state(generator)
    generator.random_raw(3)
    state = generator.state["state"]
    assert view.tolist() == [*state["key"], state["pos"]]


def test_column_values_equal_those_of_the_series():
    table = pd.DataFrame({"a": [1.5, 2], "b": pd.Categorical(["x", "y"]), "c": ["u", "v"]})
    for index, name in enumerate(table):
        assert list(get_column_values(table, index)) == table[name].tolist()


def test_sample_weights_are_validated():
    assert check_sample_weight([1, 2], np.zeros((2, 1))).tolist() == [1, 2]
    with pytest.raises(ValueError, match="Negative"):
        check_sample_weight([1, -2], np.zeros((2, 1)))


def test_the_private_solver_selects_the_support_vectors_of_svc():
    x, y = np.array([[0.0], [1], [3], [4]]), list("aabb")
    fit = svm(x, y, kernel="linear", scale=False)
    assert sorted(fit.index) == sorted(SVC(kernel="linear").fit(x, y).support_)


def test_a_cached_kernel_recompiles_after_the_class_of_its_argument_is_renamed(tmp_path):
    for name in ("Before", "Renamed"):
        (tmp_path / "kernels.py").write_text(KERNEL_MODULE.format(name=name))
        command = [sys.executable, "-B", "-c", "import kernels; print(kernels.result)"]
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert process.stdout.strip() == "4.0", process.stderr
