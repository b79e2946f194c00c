"""R's statistics in pure Python with R's numbers, labels and random draws."""

lazy from rparity._core.data.collation import set_collation
lazy from rparity._core.data.dist import Dist
lazy from rparity._core.random.generator import RRandom, set_seed, shared_stream

__all__ = ["Dist", "RRandom", "set_collation", "set_seed", "shared_stream"]
__version__ = "0.1.0"
