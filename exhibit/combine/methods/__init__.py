"""Methods: each is one way of layering a group into pictures."""

from exhibit.combine.methods.caricature import Caricature
from exhibit.combine.methods.eigen import Eigen
from exhibit.combine.methods.illuminated import Illuminated
from exhibit.combine.methods.mean import Mean
from exhibit.combine.methods.median import Median
from exhibit.combine.methods.method import Method
from exhibit.combine.methods.nmf import Nmf
from exhibit.combine.methods.outliers import Outliers
from exhibit.combine.methods.palimpsest import Palimpsest
from exhibit.combine.methods.reconstruct import Reconstruct
from exhibit.combine.methods.spectrum import Spectrum
from exhibit.combine.methods.transfer import Transfer
from exhibit.combine.methods.unique import Unique
from exhibit.combine.methods.variance import Variance
from exhibit.combine.methods.view import View
from exhibit.combine.methods.walk import Walk

METHODS: list[type[Method]] = [
    Mean,
    Median,
    Palimpsest,
    Illuminated,
    Variance,
    Unique,
    Nmf,
    Eigen,
    Reconstruct,
    Caricature,
    Transfer,
    Walk,
    View,
    Outliers,
    Spectrum,
]
