"""One seeded mutation of a generated table must differ, and the table itself must agree."""

import datetime
import gzip
import json
import random

import pandas as pd
import pytest

from rparity._core.r_values import serialize
from rparity.errors import InputError
from rparity.harness import RValue, compare, to_r
from rparity.harness.pairs import Options, compare_files

# The trial counts sum to 20,000.
TRIAL_COUNTS = {
    "memory": 10_000,
    "csv": 3_000,
    "tsv": 1_000,
    "json": 2_500,
    "rds": 2_000,
    "rda": 1_000,
    "xlsx": 500,
}
BATCH_SIZE = 500
WORDS = ["alpha", "beta", "two words", "Émile", "a,b", 'say "hi"', "x;y", "02134", "1.10"]
EPOCH = pd.Timestamp("2020-01-01")
MAKERS = {
    "number": lambda rng: rng.gauss() * 10 ** rng.randint(-4, 9) + 0.123,
    "probability": lambda rng: 10 ** -rng.uniform(0.1, 120),
    "count": lambda rng: rng.randrange(10 ** rng.randint(1, 14)),
    "logical": lambda rng: rng.random() < 0.5,
    "text": lambda rng: rng.choice(WORDS),
    "factor": lambda rng: rng.choice(WORDS[:3]),
    "date": lambda rng: (EPOCH + pd.Timedelta(days=rng.randrange(9000))).date(),
    "datetime": lambda rng: EPOCH + pd.Timedelta(seconds=rng.randrange(10**8)),
    "duration": lambda rng: pd.Timedelta(seconds=rng.randrange(1, 10**9)),
}
VALUE_CHANGES = {
    "number": lambda value: value * (1 + 2e-7),
    "probability": lambda value: value * 0.999,
    "count": lambda value: value + 1,
    "logical": lambda value: not value,
    "text": lambda value: value.lstrip("0") if value[0] == "0" else value + "x",
    "factor": lambda value: WORDS[(WORDS.index(value) + 1) % 3],
    "date": lambda value: value + datetime.timedelta(days=1),
    "datetime": lambda value: value + pd.Timedelta(seconds=1),
    "duration": lambda value: value + pd.Timedelta(seconds=1),
}
DTYPES = {
    "count": "Int64",
    "logical": "boolean",
    "factor": pd.CategoricalDtype(WORDS[:3], ordered=True),
}


def make_column(kind, values):
    return pd.Series(values, dtype=DTYPES.get(kind))


def make_table(rng):
    row_count, kinds = rng.randint(3, 9), rng.sample(list(MAKERS), rng.randint(1, 4))
    columns = {kind: [MAKERS[kind](rng) for _ in range(row_count)] for kind in kinds}
    if "text" in columns:
        # With a separator in most of its rows, a single column is ambiguous in a text file.
        columns["text"] = ["alpha", rng.choice(WORDS), *rng.choices(WORDS[:4], k=row_count - 2)]
    for values in columns.values():
        if rng.random() < 0.3:
            values[rng.randrange(1, row_count)] = None
    labels = rng.choice(
        [range(row_count), [f"r{n}" for n in range(row_count)], range(2019, 2019 + row_count)]
    )
    return pd.DataFrame(
        {kind: make_column(kind, values) for kind, values in columns.items()}
    ).set_axis(labels)


def mutate_table(table, rng, is_typed):
    """Return a changed copy, or None if the drawn mutation does not apply to this table."""
    kind = rng.choice(list(table))
    values = [None if pd.isna(value) else value for value in table[kind].tolist()]
    index = rng.choice([index for index, value in enumerate(values) if value is not None])
    has_labels = table.index[0] != 0
    match rng.choice(["value", "missing", "column label", "row label", "order", "type", "row"]):
        case "value":
            values[index] = VALUE_CHANGES[kind](values[index])
        case "missing":
            values[index] = None
        case "column label" if table.shape[1] > 1:
            return table.rename(columns={kind: "other"})
        case "row label" if has_labels:
            return table.set_axis(
                [label + ("x" if isinstance(label, str) else 1) for label in table.index]
            )
        case "order" if kind == "factor" and is_typed:
            return table.assign(factor=table["factor"].cat.reorder_categories(WORDS[2::-1]))
        case "order" if values != values[::-1]:
            values.reverse()
        case "type" if kind in ("date", "datetime", "duration"):
            return table.assign(**{kind: to_r(table[kind]).values})
        case "type" if kind in ("number", "count") and is_typed:
            return table.assign(
                **{kind: [None if value is None else str(value) for value in values]}
            )
        case "row" if not has_labels:
            return table.reindex([*range(index), -1, *range(index, len(table))]).reset_index(
                drop=True
            )
        case _:
            return None
    return table.assign(**{kind: make_column(kind, values).set_axis(table.index)})


def save_table(table, path):
    has_labels = table.index[0] != 0
    match path.suffix:
        case ".csv" | ".tsv":
            table.to_csv(path, sep="," if path.suffix == ".csv" else "\t", index=has_labels)
        case ".xlsx":
            texts = {
                name: table[name].map(str, na_action="ignore")
                for name in table
                if table[name].dtype.kind == "m"
            }
            table.assign(**texts).to_excel(path, index=has_labels)
        case ".json":
            rows = table.rename_axis("_row").reset_index(drop=not has_labels).astype(object)
            path.write_text(
                json.dumps(rows.where(rows.notna(), None).to_dict("records"), default=str)
            )
        case ".rds":
            path.write_bytes(gzip.compress(serialize(to_r(table)), 1))
        case ".rda":
            # A workspace is a pairlist, which is also how a value's attributes are written.
            empty = serialize(RValue("list", []))
            pairlist = serialize(RValue("list", [], {"d": to_r(table)}))[len(empty) :]
            path.write_bytes(b"RDX2\n" + empty[:14] + pairlist)
    return path


def check_in_memory(actual, expected, rng):
    name = rng.choice(list(expected))
    forms = [lambda table: table, lambda table: {"outer": [table, 1.5]}]
    if list(actual) == list(expected) == [name]:
        forms.append(lambda table: table[name])
    form = rng.choice(forms)
    return compare(form(actual), rng.choice([to_r, lambda value: value])(form(expected))).ok


@pytest.mark.parametrize(
    ("file_format", "seed"),
    [(name, seed) for name, count in TRIAL_COUNTS.items() for seed in range(count // BATCH_SIZE)],
)
def test_every_mutation_differs_and_unchanged_values_agree(file_format, seed, tmp_path):
    rng = random.Random(f"{file_format} {seed}")

    def is_agreeing(actual, expected):
        if file_format == "memory":
            return check_in_memory(actual, expected, rng)
        r_file = save_table(expected, tmp_path / f"r.{rng.choice(['rds', file_format])}")
        python_file = save_table(actual, tmp_path / f"python.{file_format}")
        try:
            outcomes, _ = compare_files(r_file, python_file, Options())
        except InputError:
            return False
        return {outcome.status for outcome in outcomes} == {"agrees"}

    for _ in range(BATCH_SIZE):
        table, mutant = make_table(rng), None
        while mutant is None:
            mutant = mutate_table(table, rng, file_format in ("memory", "rds", "rda"))
        assert is_agreeing(table, table), f"false alarm:\n{table}"
        assert not is_agreeing(mutant, table), f"false pass:\n{table}\n{mutant}"
