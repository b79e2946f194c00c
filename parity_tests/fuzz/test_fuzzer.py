"""The fuzzer detects and shrinks injected faults, and distinguishes them from known differences."""

import json
import runpy

import pytest
from typer.testing import CliRunner

from rparity.catalogue import check_case
from rparity.cli import app
from rparity.fuzz import DifferentialRunner, Example, Target, find_targets, run_target, write_case
from rparity.fuzz._calls import call, make_code, make_column
from rparity.fuzz._cases import build_namespace, format_python_lines, format_r_lines
from rparity.fuzz._shrinking import shrink_example
from rparity.harness import Request, compare


@pytest.fixture(scope="module")
def runner(oracle):
    return DifferentialRunner(oracle.worker)


def make_faulty_target(r, python, **options):
    """Return a fuzz target from the code templates `r` and `python`; `{}` stands for a column of
    positive weights.
    """

    def make_expression(draw):
        draw.edge_case_rate = 0
        draw.make_table()
        return make_code(r, python, make_column("w"))

    return Target(r_function="stats::sd", make=make_expression, **options)


def test_one_call_reads_in_both_languages():
    test = call(
        "vegan::mrpp", make_column("x"), make_column("g"), weight__type=2, distance='say "no"'
    )
    assert test.to_r() == r'vegan::mrpp(d$x, d$g, weight.type = 2, distance = "say \"no\"")'
    assert test.to_python() == """mrpp(d['x'], d['g'], weight_type=2, distance='say "no"')"""


def test_examples_depend_on_the_seed_and_number_alone():
    (target,) = find_targets(["mass.lda"])
    first, again, other = (format_r_lines(target.make_example(seed, 7)) for seed in (1, 1, 2))
    assert first == again != other


def test_shrinking_returns_a_minimal_failure():
    (target,) = find_targets(["rpart"])
    example = target.make_example(1, 1)
    smallest = shrink_example(example, lambda smaller: len(smaller.inputs["d"]) > 2)
    assert len(smallest.inputs["d"]) == 3
    assert not smallest.expression.uses
    assert not smallest.expression.model.options


def test_an_unknown_pattern_cannot_be_checked():
    result = CliRunner().invoke(app, ["fuzz", "no_such_port"])
    assert result.exit_code == 2
    assert "vegan.mrpp" in result.output


@pytest.mark.live
@pytest.mark.parametrize(
    ("r", "python", "kind"),
    [
        ("sum({})", "{}.sum()", "agree"),
        ("sum({})", "{}.sum() * (1 + 1e-7)", "differ"),
        ("{{ warning('careful'); sum({}) }}", "{}.sum()", "differ"),
        ("{{ runif(1); sum({}) }}", "{}.sum()", "differ"),
        ("stop({})", "{}.sum()", "differ"),
        ("stop({})", "{}[-1]", "differ"),
        ("sin(1e17 * sum({}))", "{}.sum()", "unstable"),
        ("{{ {}; quit() }}", "{}.sum()", "R fails"),
    ],
)
def test_each_kind_of_verdict(runner, r, python, kind):
    target = make_faulty_target(r, python)
    assert runner.get_verdict(target, target.make_example(1, 1)).kind == kind


@pytest.mark.live
def test_refusals_are_counted_by_name(runner):
    def make_expression(draw):
        draw.make_table()
        return call(
            "MASS::lda",
            make_code("cbind(sin(1:20))", "np.sin(range(20))[:, None]"),
            [1, 2] * 10,
            method="mve",
        )

    counts = run_target(Target(r_function="MASS::lda", make=make_expression), runner, 2, 1)
    assert counts.counts == {"refused": 2}
    assert counts.findings[0].verdict.reason.startswith("UnsupportedError")


@pytest.mark.live
def test_a_fault_is_shrunk_and_written_as_a_case_that_fails(runner, tmp_path):
    target = make_faulty_target("sd({})", "float({}.std(ddof=0))")
    (finding,) = run_target(target, runner, 3, 1).findings
    assert finding.numbers == [1, 2, 3]
    assert len(finding.example.inputs["d"]) <= 2
    script, module = write_case(target, finding.example, tmp_path / "case")
    suite = runpy.run_path(str(module))["suite"]
    answer = runner.worker.ask(Request(code=script.read_text(encoding="utf-8")))
    assert check_case(suite, suite.cases[0], answer).status == "differs"


@pytest.mark.live
@pytest.mark.parametrize("number", range(1, 9))
def test_the_written_tables_have_the_same_bits_in_both_languages(runner, number):
    drawn = find_targets(["rpart"])[0].make_example(1, number)
    example = Example(make_code("d[c(f, g, y, k, s, x1)]", "d"), drawn.tables, 1)
    scope = build_namespace(example)
    exec(format_python_lines(example)[0], scope)
    check = Request(
        code=f"{format_r_lines(example)[0]}\nidentical(d, given)", inputs={"given": scope["d"]}
    )
    assert runner.worker.ask(check).value.values[0]
    assert compare(scope["d"], example.inputs["d"], digits=16).ok


@pytest.mark.live
def test_a_seeded_slice_of_every_port_agrees(tmp_path):
    report = tmp_path / "report.json"
    options = ["--examples", "3", "--cases", str(tmp_path), "--json", str(report)]
    result = CliRunner().invoke(app, ["fuzz", *options])
    assert result.exit_code == 0, result.output
    rows = json.loads(report.read_text(encoding="utf-8"))["results"]
    assert [row["name"] for row in rows] == [target.name for target in find_targets()]
