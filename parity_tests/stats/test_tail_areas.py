import numpy as np
import pytest

from rparity._core.numerics.tail_areas import compute_f_area
from rparity.harness import assert_parity


@pytest.mark.parametrize(("df", "df_residual"), [(1, 5_000), (4, 600), (20, 57_000), (40, 9_000)])
def test_f_tails_keep_their_digits_down_to_the_smallest_doubles(live_r, df, df_residual):
    ratios = np.geomspace(1, 1e5, 2_000)
    expected = live_r(f"pf(f, {df}, {df_residual}, lower.tail = FALSE)", f=ratios).value
    areas = compute_f_area(ratios, df, df_residual)
    assert ((areas > 0) & (areas < 1e-290)).any()
    assert_parity(areas, expected)


def test_an_infinite_ratio_has_no_tail():
    assert compute_f_area(np.inf, 3, 10) == 0
