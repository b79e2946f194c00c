"""Diagnosis of differences in model formulas: term names and the reference level."""

import dataclasses
import itertools
import re

import numpy as np

from rparity._core.data.arrays import Array
from rparity.harness.comparison import Axis, Cells, Explanation, Tolerance

_INTERCEPT = "(Intercept)"
_CODED = re.compile(r"(?:C\(([^,]+?)(?:,.*)?\)|(.+?))\[(?:T\.)?(.*)\]")
_QUOTED = re.compile(r"""Q\(["'](.*?)["']\)""")
_AS_FACTOR = re.compile(r"^(?:as\.)?factor\(([^()]*)\)")
_PYTHON_SIGNS = re.compile(r"^(Intercept|const)$|\[.*\]|\*\*|np\.|Q\(")
_MAX_COEFFICIENTS = 500


def _to_r_name(name: str) -> str:
    """Convert a patsy or formulaic column name to R's spelling, up to order and whitespace."""
    if name in ("Intercept", "const"):
        return _INTERCEPT
    parts = []
    for part in re.split(r":(?![^\[]*\])", _QUOTED.sub(r"\1", name)):
        if coded := _CODED.fullmatch(part):
            level = {"True": "TRUE", "False": "FALSE"}.get(coded[3], coded[3])
            part = (coded[1] or coded[2]) + re.sub(r"^(-?\d+)\.0$", r"\1", level)
        parts.append(part.replace("np.", "").replace("**", "^"))
    return ":".join(parts)


def _make_term_key(r_name: str) -> tuple[str, ...]:
    parts = re.sub("[ `]", "", r_name).split(":")
    return tuple(sorted(_AS_FACTOR.sub(r"\1", part) for part in parts))


def translate_formula_names(actual: Cells, expected: Cells) -> tuple[Cells, Explanation] | None:
    """Rename patsy or formulaic term labels in `actual` to R's; return None if there are none."""
    names: dict[str, str] = {}
    axes = []
    for python_value, r_value in zip(actual.axes, expected.axes, strict=True):
        if not (python_value.labels and r_value.labels) or set(python_value.labels) == set(
            r_value.labels
        ):
            axes.append(python_value)
            continue
        by_key = {_make_term_key(label): label for label in r_value.labels}
        for label in python_value.labels:
            if label not in by_key.values() and _PYTHON_SIGNS.search(label):
                names[label] = by_key.get(_make_term_key(_to_r_name(label)), _to_r_name(label))
        axes.append(Axis([names.get(label, label) for label in python_value.labels]))
    if not names:
        return None
    first = next(iter(names))
    return dataclasses.replace(actual, axes=tuple(axes)), Explanation(
        "formula-names",
        f"Python names the terms as patsy and formulaic do: '{first}' is R's '{names[first]}'.",
        f"Pair the names with the rule rename({names!r}).",
    )


def explain_other_reference_level(
    actual: Cells, expected: Cells, close: Tolerance
) -> Explanation | None:
    """Test whether Python's coefficients are R's under another reference level of a factor."""
    if actual.values.shape != expected.values.shape or actual.values.ndim != 1:
        return None
    if not 2 <= len(expected.values) <= _MAX_COEFFICIENTS:
        return None
    python_labels, r_labels = actual.axes[0].labels, expected.axes[0].labels
    if python_labels and r_labels and set(python_labels) != set(r_labels):
        python_value = dict(zip(python_labels, actual.values.tolist(), strict=True))
        levels = _find_named_levels(
            python_value, dict(zip(r_labels, expected.values.tolist(), strict=True)), close
        )
    elif python_labels is None or r_labels is None:
        index = _find_unnamed_level(actual.values, expected.values, close)
        levels = (
            [] if index is None else [f"'{r_labels[index]}'" if r_labels else f"number {index}"]
        )
    else:
        return None
    if not levels:
        return None
    return Explanation(
        "reference-level",
        "The fits are the same, but with another reference level: Python measures from the level "
        f"of R's coefficient {' and '.join(levels)}.",
        "Give both sides the same first level: `pd.Categorical(x, categories=[...])` in Python, "
        "or `relevel(x, ref = ...)` in R. R sorts levels by locale (a A b B), Python does not.",
    )


def _find_named_levels(
    ours: dict[str, float], r_value: dict[str, float], close: Tolerance
) -> list[str]:
    only_in_python, only_in_r = ours.keys() - r_value, sorted(r_value.keys() - ours)
    if _INTERCEPT not in r_value or len(only_in_python) != len(only_in_r):
        return []
    recoded = dict(r_value)
    for base in only_in_r:
        r_base_level = max(
            sorted(only_in_python), key=lambda name: len(_get_common_prefix(name, base))
        )
        if base == _INTERCEPT or not (prefix := _get_common_prefix(r_base_level, base)):
            return []
        shift = recoded.pop(base)
        recoded[_INTERCEPT] += shift
        # The factor name is unknown, so treat each name with the same first character as `stem` as
        # a possible level, and apply `shift` if the result is closer to `ours[name]`.
        for name in recoded.keys() & ours.keys() & r_value.keys() - {_INTERCEPT}:
            if name[:1] == prefix[0]:
                candidates = recoded[name], recoded[name] - shift
                recoded[name] = min(candidates, key=lambda value: abs(value - ours[name]))
        recoded[r_base_level] = -shift
    if recoded.keys() != ours.keys():
        return []
    agrees = close.accepts(np.array([ours[n] for n in recoded]), np.array([*recoded.values()]))
    return [f"'{name}'" for name in only_in_r] if agrees.all() else []


def _get_common_prefix(first: str, second: str) -> str:
    shared = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return "".join(character for character, _ in shared)


def _find_unnamed_level(actual: Array, expected: Array, close: Tolerance) -> int | None:
    """Return the index in `expected` of the level that is the reference in `actual`, or None.

    Both arrays must have the intercept at index 0.
    """
    mismatch_indices = np.flatnonzero(~close.accepts(actual, expected))
    if (
        len(mismatch_indices) < 2
        or mismatch_indices[0] != 0
        or np.all(expected == np.rint(expected))
    ):
        return None
    levels = mismatch_indices[1:]
    base = levels[np.argmin(np.abs(expected[0] + expected[levels] - actual[0]))]
    recoded = np.where(levels == base, 0, expected[levels]) - expected[base]
    predicted = np.append(expected[0] + expected[base], np.sort(recoded))
    required_tolerance = Tolerance(max(close.digits or 0, 8 / len(mismatch_indices)))
    is_confirmed = required_tolerance.accepts(
        np.append(actual[0], np.sort(actual[levels])), predicted
    ).all()
    return int(base) if is_confirmed else None
