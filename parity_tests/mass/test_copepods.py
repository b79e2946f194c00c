"""The published discriminant analysis of the real copepod survey."""

import numpy as np
import pandas as pd

from rparity.mass import lda

PUBLISHED = [
    ("5.584891", "-3.2561071"),
    ("2.175027", "-47.5902974"),
    ("51.623539", "-171.8487385"),
    ("-114.653752", "-26.1499884"),
    ("-33.623515", "7.3459676"),
    ("-11.262712", "-2.6483692"),
    ("-4.474415", "8.5272036"),
    ("-15.922788", "-3.0803143"),
    ("-1.141550", "4.6115308"),
    ("-204.711462", "0.0916365"),
    ("-78.211709", "-58.5536704"),
    ("6.934872", "26.8959069"),
]


def test_the_published_coefficients_to_every_digit_and_sign(survey):
    fit = lda(survey.selected, grouping=survey.group)

    assert [(f"{one:.6f}", f"{two:.7f}") for one, two in fit.scaling.to_numpy()] == PUBLISHED
    assert (100 * fit.svd**2 / sum(fit.svd**2)).round(2).tolist() == [69.97, 30.03]
    table = pd.crosstab(np.asarray(survey.group), fit.predict().class_.to_numpy())
    assert table.to_numpy().tolist() == np.diag([10, 15, 9]).tolist()
