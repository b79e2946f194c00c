"""Sphinx configuration. The API pages are generated from each package's `__all__`."""

import importlib
import inspect
import re
from pathlib import Path

import rparity
from rparity._registry.discovery import import_port_packages

project = "rparity"
release = rparity.__version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]
exclude_patterns = ["_build", "_templates"]
templates_path = ["_templates"]
default_role = "literal"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
numpydoc_show_class_members = False
myst_heading_anchors = 3
html_theme = "pydata_sphinx_theme"
html_title = "rparity"
html_extra_path = ["_build/extra"]
html_sidebars = {"functions": [], "examples": []}
smartquotes = False
html_show_copyright = False
html_show_sourcelink = False

PACKAGES = [
    "rparity",
    *(package.__name__ for package in import_port_packages()),
    *(
        f"rparity.{name}"
        for name in ("validation", "estimators", "plots", "datasets", "harness", "audit")
    ),
]
# Their members are documented on one page.
MODULES = ["rparity.harness.strategies", "rparity.typing", "rparity.errors"]


def format_heading(title):
    title = title.replace("_", r"\_")
    return f"{title}\n{'=' * len(title)}\n\n"


def format_package_page(name):
    package = importlib.import_module(name)
    page = format_heading(name) + f".. automodule:: {name}\n"
    for title, predicate in (("Functions", inspect.isfunction), ("Classes", inspect.isclass)):
        if members := [key for key in package.__all__ if predicate(getattr(package, key))]:
            page += f"\n{title}\n{'-' * len(title)}\n\n.. autosummary::\n   :toctree: generated\n"
            page += "   :nosignatures:\n\n" + "".join(f"   {member}\n" for member in members)
    return page


def write_api_pages(directory):
    pages = {name: format_package_page(name) for name in PACKAGES}
    pages |= {
        name: format_heading(name) + f".. automodule:: {name}\n   :members:\n" for name in MODULES
    }
    contents = "".join(f"   {name}\n" for name in pages)
    pages["index"] = (
        format_heading("API reference") + f".. toctree::\n   :maxdepth: 1\n\n{contents}"
    )
    directory.mkdir(exist_ok=True)
    for name, text in pages.items():
        (directory / f"{name}.rst").write_text(text, encoding="utf-8")


def link_python_names(app, docname, source):
    """Link the Python column of the index of R names to the API reference."""
    if docname == "functions":
        name = r"\| `(\w+(?:\.\w+)+)` \|"
        source[0] = re.sub(name, r"| {py:obj}`\1 <rparity.\1>` |", source[0])


def skip_foreign_member(app, what, name, member, skip, options):
    """Skip the methods that a class inherits from pandas, scikit-learn or float."""
    definition = member.fget if isinstance(member, property) else member
    is_own = str(getattr(definition, "__module__", "")).startswith("rparity")
    is_field = type(member).__name__ == "_FieldReader"
    return True if what != "module" and (is_field or not is_own) else None


def setup(app):
    app.connect("source-read", link_python_names)
    app.connect("autodoc-skip-member", skip_foreign_member)


write_api_pages(Path(__file__).parent / "api")
