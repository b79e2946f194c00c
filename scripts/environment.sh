# Sourced by the other scripts: the virtual environment and the reference R.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
reference_r=$root/.r

# use_venv [GROUP]: creates .venv and installs the package again whenever pyproject.toml changes.
use_venv() {
  local group=${1:-} python=${PYTHON:-python3}
  local stamp=$venv/installed-${group:-base}.toml
  if [ ! -x "$venv/bin/python" ]; then
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 15))'; then
      echo "rparity needs Python 3.15 or newer. Set PYTHON to one." >&2
      exit 2
    fi
    "$python" -m venv "$venv"
  fi
  if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing rparity${group:+ and the $group dependencies} into .venv" >&2
    "$venv/bin/python" -m pip install --quiet --editable "$root" \
      ${group:+--group "$root/pyproject.toml:$group"} >&2
    cp "$root/pyproject.toml" "$stamp"
  fi
}

# Installs the pinned R into .r again whenever the pins change.
install_reference_r() {
  local pins=$root/scripts/reference-r.txt installer
  cmp -s "$pins" "$reference_r/installed.txt" && return
  if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Installing the reference R needs micromamba, mamba or conda on PATH." >&2
    echo "Get one from https://mamba.readthedocs.io, or run scripts/test, which needs no R." >&2
    exit 2
  fi
  echo "Installing the reference R into .r" >&2
  rm -rf "$reference_r"
  "$installer" create --yes --quiet --prefix "$reference_r" \
    --override-channels --channel conda-forge --file "$pins" >&2
  cp "$pins" "$reference_r/installed.txt"
}

# Points the harness at the reference R and its rpy2, unless the caller chose another R.
use_reference_r() {
  if [ -z "${RPARITY_RSCRIPT:-}" ] && [ -f "$reference_r/installed.txt" ]; then
    export RPARITY_RSCRIPT=$reference_r/bin/Rscript
    export RPARITY_RPY2_PYTHON=$reference_r/bin/python
  fi
}
