"""The rows that a model used, and R's `na.exclude` padding of per-row results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._formula import ModelFrame


@dataclass(frozen=True, eq=False)
class RowMask:
    """The rows that a model used: `kept` holds their indices in the row labels `all_rows`.

    If `pads` is true, a per-row result has a missing value for each dropped row.
    """

    all_rows: pd.Index
    kept: Array
    pads: bool

    @classmethod
    def from_frame(cls, frame: ModelFrame) -> RowMask:
        return cls(frame.all_rows, frame.kept, frame.pads)

    @property
    def dropped_count(self) -> int:
        return len(self.all_rows) - len(self.kept)

    @property
    def kept_labels(self) -> pd.Index:
        return self.all_rows[self.kept] if self.dropped_count else self.all_rows

    @property
    def result_labels(self) -> pd.Index:
        """The row labels of the result of `pad`."""
        return self.all_rows if self.pads else self.kept_labels

    def pad(self, values: Array, fill: float = np.nan) -> Array:
        """Insert `fill` for the dropped rows along the first axis, if `pads` is true."""
        if not (self.pads and self.dropped_count):
            return values
        padded = np.full((len(self.all_rows), *values.shape[1:]), fill)
        padded[self.kept] = values
        return padded

    def pad_labelled[T: (pd.Series, pd.DataFrame)](self, values: T) -> T:
        """Apply `pad` to a Series or DataFrame of any dtype."""
        if not (self.pads and self.dropped_count):
            return values
        return values.set_axis(self.kept).reindex(range(len(self.all_rows))).set_axis(self.all_rows)

    def get_na_action(self) -> pd.Series | None:
        """Return R's `na.action`: the positions of the dropped rows, indexed by their labels."""
        if not self.dropped_count:
            return None
        dropped = np.delete(np.arange(len(self.all_rows)), self.kept)
        return pd.Series(dropped, index=self.all_rows[dropped])
