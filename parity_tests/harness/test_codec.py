"""The codec is lossless, and a corrupt recording raises RecordingError."""

import contextlib
import copy
import json
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import Dist
from rparity._core.r_values import serialize, unserialize
from rparity._core.r_values._model import NA_REAL
from rparity.errors import RecordingError
from rparity.harness import (
    Answer,
    RecordingFile,
    Reference,
    Request,
    RValue,
    compare,
    to_r,
)
from rparity.harness.recordings import _recording_file
from rparity.harness.recordings._codec import decode, encode, format_json

doubles = st.lists(st.floats(allow_nan=False) | st.sampled_from([np.nan, NA_REAL]), max_size=40)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
vectors = st.one_of(
    doubles.map(lambda cells: RValue("double", np.array(cells, float))),
    st.lists(st.integers(-(2**31), 2**31 - 1)).map(lambda n: RValue("integer", np.int32(n))),
    st.lists(st.none() | texts).map(lambda cells: RValue("character", cells)),
    st.lists(st.none() | st.booleans(), min_size=1).map(to_r),
)
values = st.recursive(vectors, lambda inner: st.dictionaries(texts, inner, max_size=3).map(to_r))

REQUEST = Request(code="x", inputs={"x": 1.0}, seed=1)
RICH = to_r(
    {
        "table": pd.DataFrame({"x": [1.5, np.nan], "g": pd.Categorical(["a", None])}, ["p", "q"]),
        "matrix": to_r(np.eye(2)).add_attrs({"dimnames": to_r([["a", "b"], ["c", "d"]])}),
        "dist": Dist.from_condensed([1.0, 2.0, 3.0], ["a", "b", "c"], "euclidean"),
        "when": pd.to_datetime(["2020-01-01"]).to_numpy(),
        "flags": [True, None],
    }
)


@given(values)
def test_both_encodings_keep_every_bit(value):
    assert serialize(decode(json.loads(format_json(encode(value))))) == serialize(value)
    assert serialize(unserialize(serialize(value))) == serialize(value)


def test_one_changed_cell_changes_one_line():
    cells = np.random.default_rng(1).normal(size=200)
    before = format_json(encode(to_r(cells))).splitlines()
    cells[77] = 0.5
    after = format_json(encode(to_r(cells))).splitlines()
    assert sum(a != b for a, b in zip(before, after, strict=True)) == 1


@pytest.fixture
def path(tmp_path):
    file = RecordingFile(tmp_path / "a.json", "mend")
    answer = Answer(value=RICH, warnings=("w",), floor={"": 3}, sizes={"rows": [2]}, read={"f": ""})
    file.put("a", REQUEST, answer)
    file.save()
    return file.path


def replay_file(path):
    file = RecordingFile(path, "mend")
    for name in file.names:
        file.describe_staleness(name, REQUEST)
        expected = Reference(file.read_answer(name))
        compare(expected.value, expected), compare(RICH, expected), repr(expected)


def iterate_slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from iterate_slots(node[key])


def test_fuzzed_recordings_are_read_or_refused(path):
    original, dice = json.loads(path.read_text()), random.Random(1)
    junk = [None, True, -1, 0, 7, 10**400, 1.5, "", "list", "opaque", "factor", [], [[]], {}]
    refused = 0
    for _ in range(600):
        document = copy.deepcopy(original)
        indices = list(iterate_slots(document))
        (node, key), (other, other_key) = dice.sample(indices, 2)
        match dice.randrange(3):
            case 0:
                del node[key]
            case 1:
                node[key] = dice.choice(junk)
            case 2:
                node[key] = copy.deepcopy(other[other_key])
        # Format 1 has no checksum, so its corrupted data reaches the decoder.
        with contextlib.suppress(LookupError, TypeError, AttributeError):
            document["recordings"]["a"].pop("checksum")
            document["format"] = 1
        path.write_text(json.dumps(document))
        try:
            replay_file(path)
        except RecordingError:
            refused += 1
    assert 200 < refused < 600


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:200], "corrupt.*mend"),
        (lambda text: "<<<<<<< HEAD\n" + text, "corrupt"),
        (lambda text: "", "corrupt"),
        (lambda text: "[" * 100_000, "corrupt"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "Upgrade rparity"),
    ],
)
def test_a_damaged_file_names_the_next_step(path, damage, said):
    path.write_text(damage(path.read_text()))
    with pytest.raises(RecordingError, match=said):
        replay_file(path)


def test_limits_on_depth_and_size(path, monkeypatch):
    node = {"type": "null"}
    for _ in range(101):
        node = {"type": "list", "values": [node]}
    decode(node["values"][0])
    with pytest.raises(ValueError, match="100 deep"):
        decode(node)
    file = RecordingFile(path, "mend")
    file.put("b", REQUEST, Answer(value=RICH))
    monkeypatch.setattr(_recording_file, "MAX_BYTES", 100)
    for too_large in (file.save, lambda: replay_file(path)):
        with pytest.raises(RecordingError, match="a recording may take"):
            too_large()


def test_an_interrupted_save_leaves_the_old_file_whole(path, monkeypatch):
    def raise_interrupt(_):
        raise KeyboardInterrupt

    before, file = path.read_bytes(), RecordingFile(path, "mend")
    file.put("a", REQUEST, Answer(value=to_r(2.0)))
    monkeypatch.setattr("os.fsync", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        file.save()
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
