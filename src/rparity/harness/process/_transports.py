"""The driver transports: Rscript, or R embedded by rpy2 in a separate Python process."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from rparity.errors import RUnavailableError

__tracebackhide__ = True

TRANSPORTS = ("rpy2", "rscript")
_PACKAGE_DIRECTORY = Path(__file__).parent
# The user's .Renviron is read. Their .Rprofile is not, since it may change what R computes.
_OPTIONS = ("--no-save", "--no-restore", "--no-init-file")

# The driver path and the temporary directory are passed as command-line arguments, so that they are
# never parsed as R code.
_RSCRIPT_LOOP = (
    "local({ a <- commandArgs(TRUE); answer <- source(a[1])$value(a[1], a[2]);"
    " asked <- function() { on.exit(close(input)); length(readLines(input <- file('stdin'), 1)) };"
    " while (asked()) answer() })"
)
_LIBRARY_MARK = "rparity-library:"


def find_rscript() -> Path:
    """Return the path of Rscript, searching RPARITY_RSCRIPT, then PATH, then R_HOME."""
    configured_path = os.environ.get("RPARITY_RSCRIPT")
    result = shutil.which(configured_path or "Rscript")
    if not result and not configured_path and "R_HOME" in os.environ:
        result = shutil.which("Rscript", path=Path(os.environ["R_HOME"], "bin"))
    if result:
        return Path(result).absolute()
    detail = (
        f" (RPARITY_RSCRIPT is {configured_path}, which is no program)" if configured_path else ""
    )
    raise RUnavailableError(
        f"R was not found{detail}. Install R and put Rscript on PATH, or set RPARITY_RSCRIPT to "
        "its path."
    )


def get_default_transport() -> str:
    """Return RPARITY_TRANSPORT if set, else "rpy2" if it is installed, else "rscript"."""
    installed = importlib.util.find_spec("rpy2") is not None
    return os.environ.get("RPARITY_TRANSPORT", "").lower() or ("rpy2" if installed else "rscript")


def build_command(transport: str, folder: Path, project: Path) -> tuple[list[str], dict[str, str]]:
    """Return the command line and the environment variables of the worker process."""
    if transport not in TRANSPORTS:
        raise RUnavailableError(f"the transport must be rpy2 or rscript, not {transport!r}")
    rscript = find_rscript()
    environment = {**os.environ, "LANGUAGE": "en", "TMPDIR": str(folder), "PYTHONUTF8": "1"}
    profiles = [project / ".Rprofile", Path.home() / ".Rprofile"]
    if "R_PROFILE_USER" in os.environ or any(profile.exists() for profile in profiles):
        environment["RPARITY_LIBRARIES"] = _query_profile_libraries(rscript, project)
    arguments = [str(_PACKAGE_DIRECTORY / "driver" / "driver.R"), str(folder)]
    if transport == "rscript":
        return [str(rscript), *_OPTIONS, "-e", _RSCRIPT_LOOP, *arguments], environment
    # rpy2 embeds the R that it finds first on PATH, unless R_HOME names another.
    environment["PATH"] = os.pathsep.join([str(rscript.parent), os.environ.get("PATH", "")])
    environment.pop("R_HOME", None)
    python = os.environ.get("RPARITY_RPY2_PYTHON", sys.executable)
    return [
        python,
        "-P",
        str(_PACKAGE_DIRECTORY / "_rpy2_worker.py"),
        *arguments,
        *_OPTIONS,
    ], environment


@functools.cache
def _query_profile_libraries(rscript: Path, project: Path) -> str:
    """Return R's `.libPaths()` after it runs the user's .Rprofile, which may activate renv."""
    code = f"cat(paste0('\\n{_LIBRARY_MARK}', .libPaths(), '\\n'), sep = '')"
    try:
        completed_process = subprocess.run(
            [rscript, "-e", code],
            cwd=project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )
    except (OSError, subprocess.TimeoutExpired) as cause:
        raise RUnavailableError(f"R did not start with your .Rprofile: {cause}") from None
    if completed_process.returncode:
        raise RUnavailableError(
            f"R stopped in your .Rprofile. Mend it:\n{completed_process.stderr[-1000:]}"
        )
    lines = [
        line for line in completed_process.stdout.splitlines() if line.startswith(_LIBRARY_MARK)
    ]
    return "\n".join(line.removeprefix(_LIBRARY_MARK) for line in lines)
