"""pandas's private interfaces."""

from typing import Any

import numpy as np
import pandas as pd


def get_column_values(table: pd.DataFrame, column_index: int) -> Any:
    """Return a column without constructing a Series, which costs more than a small fit."""
    column = table._get_column_array(column_index)  # type: ignore[operator, unused-ignore]
    return (
        column if isinstance(column, np.ndarray | pd.Categorical) else table.iloc[:, column_index]
    )
