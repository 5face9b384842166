"""Methods: each is one way of layering a group into pictures."""

from exhibit.combine.methods.illuminated import Illuminated
from exhibit.combine.methods.mean import Mean
from exhibit.combine.methods.median import Median
from exhibit.combine.methods.method import Method
from exhibit.combine.methods.nmf import Nmf
from exhibit.combine.methods.palimpsest import Palimpsest
from exhibit.combine.methods.unique import Unique
from exhibit.combine.methods.variance import Variance

METHODS: list[type[Method]] = [Mean, Median, Palimpsest, Illuminated, Variance, Unique, Nmf]
