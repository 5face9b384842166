"""Methods: each is one way of layering a group into pictures."""

from exhibit.combine.methods.mean import Mean
from exhibit.combine.methods.method import Method
from exhibit.combine.methods.palimpsest import Palimpsest

METHODS: list[type[Method]] = [Mean, Palimpsest]
