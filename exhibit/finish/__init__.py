"""Finishes, which tone a picture after it is combined; layouts, which join pictures; lettering."""

from exhibit.core.options import Family
from exhibit.finish.finish import Finish

FINISHES = Family[Finish](
    __name__, "levels", "equalize", "texture", "sharpen", "tone", "mono", "grain"
)
