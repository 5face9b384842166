"""Methods: each is one way of layering a group into pictures."""

from exhibit.combine.methods.method import Method
from exhibit.core.options import Family

METHODS = Family[Method](
    __name__,
    "mean",
    "median",
    "palimpsest",
    "illuminated",
    "variance",
    "unique",
    "nmf",
    "eigen",
    "reconstruct",
    "caricature",
    "transfer",
    "walk",
    "view",
    "outliers",
    "spectrum",
)
