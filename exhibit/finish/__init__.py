"""Finishes, which tone a picture after it is combined; layouts, which join pictures; lettering."""

from exhibit.finish.equalize import Equalize
from exhibit.finish.finish import Finish
from exhibit.finish.grain import Grain
from exhibit.finish.levels import Levels
from exhibit.finish.mono import Mono
from exhibit.finish.sharpen import Sharpen
from exhibit.finish.texture import Texture
from exhibit.finish.tone import Tone

FINISHES: list[type[Finish]] = [Levels, Equalize, Texture, Sharpen, Tone, Mono, Grain]
