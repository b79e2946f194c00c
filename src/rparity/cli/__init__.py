"""The `rparity` command. Exit status: 0 agrees, 1 differs, 2 could not check."""

import io
import signal
import sys
import traceback

import typer

from rparity.cli._audit import audit
from rparity.cli._check import check
from rparity.cli._compare import compare
from rparity.cli._doctor import doctor
from rparity.cli._fuzz import fuzz
from rparity.errors import RParityError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(check)
app.command()(compare)
app.command()(fuzz)
app.command()(audit)
app.command()(doctor)


@app.callback()
def _describe_program() -> None:
    """Check Python against R. Exit status: 0 agrees, 1 differs, 2 could not check."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the encoding may not support all characters
            stream.reconfigure(errors="backslashreplace")
    # Convert SIGTERM to SystemExit, so that stack unwinding terminates the script subprocesses and
    # removes their temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="rparity")
    except (RParityError, OSError) as error:
        print(f"rparity: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        # Python's exit status for a crash is 1, which here would mean "differs".
        traceback.print_exc()
        sys.exit(2)
