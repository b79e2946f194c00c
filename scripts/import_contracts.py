"""An import-linter contract: a module whose name starts with `_` is private to its package."""

from importlinter import Contract, ContractCheck, output


def is_private_import(importer, imported):
    """Return whether `importer` imports a private module of another package.

    Top-level internal packages, such as `rparity._core`, may be imported by any module.
    """
    parts = imported.split(".")
    owners = (parts[:depth] for depth in range(2, len(parts)) if parts[depth].startswith("_"))
    return any(importer.split(".")[: len(owner)] != owner for owner in owners)


class PrivateModules(Contract):
    def check(self, graph, verbose):
        violations = [
            f"{importer} -> {imported}"
            for importer in sorted(graph.modules)
            for imported in sorted(graph.find_modules_directly_imported_by(importer))
            if is_private_import(importer, imported)
        ]
        return ContractCheck(kept=not violations, metadata={"violations": violations})

    def render_broken_contract(self, check):
        for violation in check.metadata["violations"]:
            output.print_error(violation, bold=False)
