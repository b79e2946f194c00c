"""Tests of catalogue case checking, with faults injected into the port."""

import dataclasses
import warnings
from types import SimpleNamespace

import numpy as np
import pytest

from rparity import RRandom, shared_stream
from rparity._core.random.generator import compute_stream_fingerprint
from rparity._core.results import Result
from rparity.catalogue import KnownDifference, Suite, check_case, check_suite
from rparity.errors import AdvisoryWarning, InputError, RCodeError
from rparity.harness import Answer, Oracle, to_r

UNDRAWN = compute_stream_fingerprint(RRandom(1).to_random_seed())
ANSWER = Answer(value=to_r([1.5, 2.5]), stream=UNDRAWN)


class Fit(Result):
    rank: int


def run_check(python, answer=ANSWER, right=None, **options):
    suite = Suite("base::f")
    suite.add_case("case", "f(x)", python, inputs={"x": np.array([1.5, 2.5])}, **options)
    return check_case(suite, suite.cases[0], answer, right)


def make_raising_port(error):
    def raise_error(x):
        raise error

    return raise_error


def make_warning_port(text, category=UserWarning):
    return lambda x: warnings.warn(text, category, stacklevel=1) or x


def make_answer(**parts):
    return dataclasses.replace(ANSWER, **parts)


@pytest.mark.parametrize(
    ("python", "answer", "said"),
    [
        (lambda x: x * (1 + 1e-7), ANSWER, "7.0 digits"),
        (lambda x: x + 0 * shared_stream().uniform(1), ANSWER, "random stream"),
        (lambda x: [x.copy(), x.fill(0)][0], ANSWER, "changed its input"),
        (make_warning_port("ours"), ANSWER, "only Python warns"),
        (lambda x: x, make_answer(warnings=("theirs",)), "only R warns"),
        (make_raising_port(InputError("no")), ANSWER, "Python raised InputError"),
        (
            lambda x: Fit(rank=1),
            make_answer(value=to_r({"rank": 1, "df": 2})),
            "neither has nor omits",
        ),
        (lambda x: None, ANSWER, "missing in Python"),
    ],
)
def test_an_injected_fault_differs(python, answer, said):
    outcome = run_check(python, answer)
    assert outcome.status == "differs"
    assert said in " ".join(outcome.lines())


def test_a_correct_port_matches_r():
    assert run_check(lambda x: x).status == "agrees"
    assert (
        run_check(make_warning_port("ties in 'x'"), make_answer(warnings=("ties",))).status
        == "agrees"
    )
    assert run_check(make_warning_port("advice", AdvisoryWarning)).status == "agrees"


def test_an_r_error_matches_only_rparity_errors():
    stopped = make_answer(error="bad x")
    assert (
        run_check(make_raising_port(InputError("x")), stopped, expected_error="bad").status
        == "agrees"
    )
    assert (
        run_check(make_raising_port(IndexError()), stopped, expected_error="bad").status
        == "differs"
    )
    assert run_check(lambda x: x, stopped, expected_error="bad").status == "differs"
    for answer, expected_error in ((stopped, ""), (stopped, "other"), (ANSWER, "bad")):
        with pytest.raises(RCodeError):
            run_check(make_raising_port(InputError("x")), answer, expected_error=expected_error)


def test_a_known_difference_must_differ_in_the_declared_way():
    fixed = {
        "known_difference": KnownDifference(reason="r", instead="-x"),
        "right": make_answer(value=to_r([-1.5, -2.5])),
    }
    assert run_check(lambda x: -x, **fixed).status == "known-difference"
    assert run_check(lambda x: x, **fixed).status == "differs"
    assert run_check(lambda x: 2 * x, **fixed).status == "differs"
    refusing = KnownDifference(reason="r", refuses="short")
    assert (
        run_check(make_raising_port(InputError("short")), known_difference=refusing).status
        == "known-difference"
    )
    assert (
        run_check(make_raising_port(InputError("other")), known_difference=refusing).status
        == "differs"
    )


@pytest.mark.parametrize(("port", "blames_r"), [(lambda: 1, True), (lambda: 3, False)])
def test_live_mode_distinguishes_drift_from_a_difference(port, blames_r, monkeypatch, tmp_path):
    def make_fake_oracle(value):
        answer = make_answer(value=to_r(value), made_with={"R": "4.2.2"})
        return SimpleNamespace(ask=lambda request: answer)

    monkeypatch.setattr(Suite, "recording_path", tmp_path / "f.json")
    suite = Suite("base::f", name="base.f")
    suite.add_case("case", "f()", port)
    list(check_suite(suite, Oracle("record", make_fake_oracle(1))))
    (outcome,) = check_suite(suite, Oracle("live", make_fake_oracle(2)))
    assert outcome.status == "differs"
    assert any("has drifted" in line for line in outcome.lines()) == blames_r
