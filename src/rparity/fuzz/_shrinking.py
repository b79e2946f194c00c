"""Shrinking of a failing example to a minimal one with the same failure."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from rparity.fuzz._examples import Example

_MAX_ATTEMPTS = 150


def shrink_example(example: Example, still_fails: Callable[[Example], bool]) -> Example:
    """Shrink greedily: arguments and terms first, then rows and decimals."""
    for candidates in (Example.shrink_calls, _shrink_rows, Example.shrink_calls, _shrink_digits):
        attempts, improved = 0, True
        while improved and attempts < _MAX_ATTEMPTS:
            improved = False
            for candidate in candidates(example):
                attempts += 1
                if improved := still_fails(candidate):
                    example = candidate
                if improved or attempts == _MAX_ATTEMPTS:
                    break
    return example


def _replace_table(example: Example, name: str, table: pd.DataFrame) -> Example:
    return replace(example, tables={**example.tables, name: table.reset_index(drop=True)})


def _shrink_rows(example: Example) -> Iterator[Example]:
    for name, table in example.inputs.items():
        block = len(table) // 2
        while block:
            for start in range(0, len(table), block):
                yield _replace_table(example, name, table.drop(table.index[start : start + block]))
            block //= 2


def _shrink_digits(example: Example) -> Iterator[Example]:
    for name, table in example.inputs.items():
        for label in table.select_dtypes("float").columns:
            if not (rounded := table[label].round(1) + 0.0).equals(table[label]):
                yield _replace_table(example, name, table.assign(**{label: rounded}))
