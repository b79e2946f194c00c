"""A self-contained HTML page of an example's tables and figures."""

import base64
import io
import os
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib import pyplot

_TEMPLATE = Path(__file__).with_name("_page.html")
_PIXELS_PER_INCH = 150


class Page:
    """An ordered list of sections. `write` saves it in the directory `$PAGES` (default `pages`)."""

    def __init__(self, name: str, title: str, source: str) -> None:
        self._path = Path(os.environ.get("PAGES", "pages"), f"{name}.html")
        self._title, self._source = title, source
        self._sections: list[tuple[str, list[dict[str, object]]]] = []

    def add_section(self, heading: str) -> None:
        self._sections.append((heading, []))

    def add_text(self, text: str) -> None:
        self._add_block(text=text)

    def add_printed(self, caption: str, result: object) -> None:
        """Add a result in R's print layout."""
        self._add_block(caption=caption, printed=repr(result).strip("\n"))

    def add_table(self, caption: str, table: pd.DataFrame | pd.Series, digits: int = 4) -> None:
        """Add `table`, with `digits` significant digits. A Series is shown as one row."""
        frame = table.to_frame().T if table.ndim == 1 else table
        markup = frame.rename(index=_format_label, columns=_format_label).to_html(
            index=table.ndim == 2 and not isinstance(frame.index, pd.RangeIndex),
            float_format=f"{{:.{digits}g}}".format,
            na_rep="NA",
            border=0,
        )
        self._add_block(caption=caption, table=markup)

    def add_figure(self, caption: str, drawn: pyplot.Axes | pyplot.Figure) -> None:
        picture = io.BytesIO()
        drawn.figure.savefig(picture, format="png", dpi=_PIXELS_PER_INCH, bbox_inches="tight")
        pyplot.close(drawn.figure)
        self._add_block(caption=caption, png=base64.b64encode(picture.getvalue()).decode())

    def write(self) -> None:
        template = jinja2.Template(_TEMPLATE.read_text("utf-8"), autoescape=True)
        page = template.render(title=self._title, source=self._source, sections=self._sections)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text(page, "utf-8")
        print(f"Wrote {self._path}")

    def _add_block(self, **block: object) -> None:
        self._sections[-1][1].append(block)


def _format_label(name: object) -> object:
    return "NA" if pd.isna(name) else name
