"""The audit of a script: run it, replay its calls and build the report."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rparity._core.printing.progress import track_progress
from rparity.audit._replay import Replayer
from rparity.audit._rows import Row, build_notes, list_unported
from rparity.audit._spool import Spool, run_instrumented
from rparity.audit._test_generation import Emitter
from rparity.errors import InputError
from rparity.harness import RWorker
from rparity.harness.process import create_temporary_directory
from rparity.harness.protocol import hash_file
from rparity.harness.reports import Outcome, Report

PER_LINE = 5


def audit(
    script: str | os.PathLike[str],
    *,
    per_line: int | None = PER_LINE,
    everyday: bool = False,
    emit: str | os.PathLike[str] | None = None,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    timeout: float = 3600,
    allow_unchecked: bool = False,
) -> Report:
    """Run an R script in the working directory, and replay its calls through the ports.

    Parameters
    ----------
    script : str or os.PathLike[str]
        The R script.
    per_line : int, default PER_LINE
        The number of calls to replay from each call site, or None for all.
    everyday : bool, default False
        Whether to include base functions such as `sample`, `table` and `read.csv`.
    emit : str or os.PathLike[str], optional
        A directory in which to write the calls as a pytest file.
    args : Sequence[str], default ()
        The script's `commandArgs()`.
    env : Mapping[str, str], optional
        Environment variables for the script.
    timeout : float, default 3600
        The time limit in seconds.
    allow_unchecked : bool, default False
        Whether unsupported calls and unported functions are allowed. Otherwise they make the exit
        status 2.

    Returns
    -------
    Report
        One outcome per call site.

    Examples
    --------
    >>> result = audit("analysis.R")  # doctest: +SKIP
    """
    path = Path(script)
    if not path.is_file():
        raise InputError(f"{path} does not exist or is not a file")
    if per_line is not None and per_line < 1:
        raise InputError(f"per_line must be 1 or more, not {per_line}")
    emitter = None if emit is None else Emitter(Path(emit), path)
    hashes = {path.name: hash_file(path)}
    with create_temporary_directory("rparity-audit-") as directory, RWorker() as worker:
        spool = run_instrumented(
            path,
            directory,
            per_line=per_line or math.inf,
            everyday=everyday,
            args=args,
            env=env,
            timeout=timeout,
        )
        replayer = Replayer(spool, worker)
        rows = _replay_all(spool, replayer)
        outcomes = [row.build_outcome(path, spool, hashes) for row in rows]
        message = build_notes(spool, outcomes, path, per_line)
        if emitter is not None:
            message.append(emitter.write(rows, replayer))
    if spool.stopped:
        stop = Outcome(
            name=f"{path.name} stopped",
            status="error",
            line=spool.stopped_line,
            details=(spool.stopped,),
        )
        outcomes.append(stop)
    return Report(
        f"rparity audit {path}",
        outcomes,
        notes=message,
        unchecked=[*list_unported(spool, path), *spool.rested],
        allow_unchecked=allow_unchecked,
    )


def _replay_all(spool: Spool, replayer: Replayer) -> list[Row]:
    totals = {site.id: site for site in spool.sites}
    rows: dict[int, Row] = {}
    for number in track_progress(range(1, len(spool) + 1), "Replaying"):
        captured = spool.read(number)
        if not captured.get_flag("due"):
            continue
        site = captured.site
        # One "differs" outcome fixes the row's status, so later calls skip the measurement of R's
        # precision limit, which costs 13 more R calls.
        settled = site.id in rows and rows[site.id].worst.status == "differs"
        replayed = replayer.replay(captured, may_measure=not settled)
        python = replayed.translation.code if replayed.translation else None
        result = replayed.outcome, number, python
        rows.setdefault(site.id, Row(totals.get(site.id, site), *result)).add(*result)
    return list(rows.values())
