"""Mutation testing: injects one fault at a time, and lists those that the tests do not detect.

The faults are made in memory as a module is imported, so no file changes. Needs `fork`.
"""

import argparse
import ast
import copy
import importlib
import os
import random
import signal
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def list_cases(*suites):
    return [f"test_catalogue.py::test_every_case_agrees_with_r[{suite}]" for suite in suites]


# Maps each target to its modules and tests. Kernels are excluded, because numba's cache would hide
# their mutations.
TARGETS = {
    "comparison": (
        [
            f"harness/comparison/_{name}"
            for name in (
                "digits",
                "rounding_noise",
                "elementwise",
                "traversal",
                "alignment",
                "invariances",
            )
        ],
        [
            f"harness/test_{name}.py"
            for name in ("comparison", "rules", "edges", "case_checking", "diagnosis")
        ],
    ),
    "mrpp": (
        ["vegan/_mrpp", "vegan/_arguments"],
        [
            *list_cases("vegan.mrpp", "vegan.adonis2", "vegan.betadisper"),
            "vegan/test_bad_input.py",
            "vegan/test_properties.py",
        ],
    ),
    "lda": (
        ["mass/_lda", "mass/_posterior", "mass/_sphering"],
        [*list_cases("mass.lda", "mass.qda"), "mass/test_discriminants.py"],
    ),
    "glm": (
        ["stats/_glm/glm", "stats/_glm/irls"],
        [*list_cases("stats.glm", "mass.glm_nb"), "stats/test_glm.py"],
    ),
}
SWAPS = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult},
    **{ast.And: ast.Or, ast.Or: ast.And, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd},
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt},
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is},
    **{ast.In: ast.NotIn, ast.NotIn: ast.In},
}
TIMEOUT_SECONDS = 90


def mutate_expression(node):
    """Return a copy of `node` with its operator swapped or dropped, or its number changed."""
    new = copy.copy(node)
    if isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in SWAPS:
        new.op = SWAPS[type(node.op)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        new.ops = [SWAPS[type(node.ops[0])](), *node.ops[1:]]
    elif isinstance(node, ast.UnaryOp):
        new = node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool | int | float):
        new.value = not node.value if isinstance(node.value, bool) else node.value + 1
    else:
        return None
    return new


def list_mutants(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    types = {
        part
        for node in ast.walk(tree)
        for field in ("annotation", "returns")
        if getattr(node, field, None)
        for part in ast.walk(getattr(node, field))
    }
    return [
        (path, tree, node)
        for node in ast.walk(tree)
        if node not in types and mutate_expression(node)
    ]


def run_tests(tests, path=None, tree=None, node=None):
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0

    class MutationTransformer(ast.NodeTransformer):
        def visit(self, met):
            return mutate_expression(met) if met is node else self.generic_visit(met)

    def get_code(loader, name, usual=SourceFileLoader.get_code):
        if Path(loader.path) != path:
            return usual(loader, name)
        return compile(MutationTransformer().visit(tree), loader.path, "exec")

    SourceFileLoader.get_code = get_code
    signal.alarm(TIMEOUT_SECONDS)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os.chdir(ROOT / "parity_tests")
    # `--assert=plain` stops pytest's assertion rewriter from loading the unmutated package.
    os._exit(pytest.main(["-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *tests]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", help="numbers of faults in the sample")
    options = parser.parse_args()
    for library in ("pandas", "scipy.linalg", "scipy.stats", "numba", "hypothesis.strategies"):
        importlib.import_module(library)

    modules, tests = TARGETS[options.target]
    if not run_tests(tests):
        sys.exit("the tests fail without a fault")
    every = [
        result for module in modules for result in list_mutants(ROOT / f"src/rparity/{module}.py")
    ]
    sample = random.Random(options.seed).sample(every, min(options.sample, len(every)))
    survivors = 0
    for number, (path, tree, node) in enumerate(sample, 1):
        if number in (options.only or [number]) and run_tests(tests, path, tree, node):
            survivors += 1
            change = f"{ast.unparse(node)}  ->  {ast.unparse(mutate_expression(node))}"
            print(f"{number}. {path.name}:{node.lineno}:{node.col_offset}: {change}", flush=True)
    print(f"{survivors} of {len(options.only or sample)} survive; {len(every)} are possible")


if __name__ == "__main__":
    main()
