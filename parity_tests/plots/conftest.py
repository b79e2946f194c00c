"""Headless figures, and functions that read their content."""

import itertools

import numpy as np
import pytest
from matplotlib import pyplot

from rparity import datasets, vegan


@pytest.fixture(autouse=True)
def closed_figures():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def birds():
    return datasets.penguins().dropna()


@pytest.fixture(scope="session")
def jaccard():
    return vegan.vegdist(datasets.synthetic_copepods(), "jaccard")


@pytest.fixture(scope="session")
def season():
    return datasets.synthetic_stations()["season"]


class PlotInspector:
    @staticmethod
    def ticks(axis):
        return [label.get_text() for label in axis.get_ticklabels()]

    @staticmethod
    def legend(ax):
        return [text.get_text() for text in ax.get_legend().get_texts()]

    @staticmethod
    def points(ax):
        """Return the point coordinates of each scatter plot in `ax`."""
        scatters = [each for each in ax.collections if type(each).__name__ == "PathCollection"]
        return [np.asarray(each.get_offsets()) for each in scatters]

    @staticmethod
    def assert_readable(figure, texts):
        """Assert that `texts` do not overlap and are inside `figure`."""
        figure.draw_without_rendering()
        boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in texts]
        assert boxes
        for text, box in boxes:
            assert figure.bbox.count_contains(box.corners()) == 4, text
        for (text, box), (other, other_box) in itertools.combinations(boxes, 2):
            assert not box.overlaps(other_box), (text, other)


@pytest.fixture
def plot_inspector():
    return PlotInspector
