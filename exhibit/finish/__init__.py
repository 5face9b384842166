"""Finishes, which tone a picture after it is combined, and lettering."""

from exhibit.finish.equalize import Equalize
from exhibit.finish.finish import Finish
from exhibit.finish.levels import Levels

FINISHES: list[type[Finish]] = [Levels, Equalize]
