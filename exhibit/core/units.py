"""Times, sizes, proportions and colours, read from the way people write them."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from exhibit.core.errors import suggestion
from exhibit.core.limits import (
    MAX_ASPECT,
    MAX_CANVAS_PIXELS,
    MAX_CANVAS_SIDE,
    MAX_SCREEN_PIXELS,
    MAX_SIDE,
)

Size = tuple[int, int]
"""Width and height in pixels."""

_NUMBER = r"\d{1,15}(?:\.\d+)?|\.\d+"
_SECONDS = {
    "ms": 0.001,
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86_400),
    **dict.fromkeys(["w", "week", "weeks"], 604_800),
}
_INCHES = {"mm": 1 / 25.4, "cm": 1 / 2.54, "m": 100 / 2.54, "in": 1.0, "ft": 12.0}
_LENGTH = "|".join(_INCHES)
_USUAL_COLOURS = {"black": "000000", "white": "ffffff"}  # which spare the import of Pillow
_A_SIDES = (1189, 841, 594, 420, 297, 210, 148, 105)  # mm, from ISO 216


def _tidy(written: object) -> str:
    """Lower case, no spaces but between digits, and a point for a decimal comma (not `1,000`)."""
    text = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(str(written).lower().split()))
    text = re.sub(r'inch(es)?|["\u201d\u2033]', "in", text).replace("\N{MULTIPLICATION SIGN}", "x")
    return re.sub(r",(?=\d{1,2}(?!\d))", ".", text)


def seconds(written: object) -> float:
    """`90s`, `1.5min` and `1min 30s` are all 90. A Python number is taken as seconds."""
    if isinstance(written, int | float) and written >= 0:
        return float(written)
    text = _tidy(written)
    parts = re.findall(rf"({_NUMBER})([a-z]+)", text)
    whole = parts and "".join(number + unit for number, unit in parts) == text
    if text != "0" and not (whole and all(unit in _SECONDS for _, unit in parts)):
        raise ValueError(f"'{written}' is not a time. Give it a unit, as in 12s, 15min or 2h")
    return sum(float(number) * _SECONDS[unit] for number, unit in parts)


def aspect(written: object) -> float:
    """Width over height, from `4:5`, `4x5`, `4/5` or `0.8`."""
    match = re.fullmatch(rf"({_NUMBER})(?:[:x/]({_NUMBER}))?", _tidy(written))
    width, height = (float(match[1]), float(match[2] or 1)) if match else (0, 0)
    if not width or not height or not 1 / MAX_ASPECT <= width / height <= MAX_ASPECT:
        raise ValueError(
            f"'{written}' is not a shape from 1:{MAX_ASPECT} to {MAX_ASPECT}:1. "
            "Write width:height, as in 4:5"
        )
    return width / height


def inches(written: object) -> float:
    """A length on paper, from `5cm`, `2in` or `0`."""
    text = _tidy(written)
    if match := re.fullmatch(rf"({_NUMBER})({_LENGTH})", text):
        return float(match[1]) * _INCHES[match[2]]
    if text != "0":
        raise ValueError(f"'{written}' is not a length. Give it a unit, as in 5cm, 20mm or 2in")
    return 0.0


def size(written: object, dpi: float = 300) -> Size:
    """Pixels, from `600x750` or, at `dpi`, from `20x25cm`, `A2` or `A2 landscape`."""
    if isinstance(written, tuple | list):
        written = "x".join(map(str, written))
    text = _tidy(written)
    if paper := re.fullmatch(r"a([0-6])(portrait|landscape)?", text):
        long, short = _A_SIDES[int(paper[1]) :][:2]
        text = f"{long}x{short}mm" if paper[2] == "landscape" else f"{short}x{long}mm"
    match = re.fullmatch(rf"({_NUMBER})(px|{_LENGTH})?x({_NUMBER})(px|{_LENGTH})?", text)
    if not match:
        raise ValueError(f"'{written}' is not a size. Write it as in 600x750 or 20x25cm")
    sides = [(match[1], match[2] or match[4]), (match[3], match[4] or match[2])]
    if any("." in number and unit not in _INCHES for number, unit in sides):
        raise ValueError(f"'{written}' needs whole pixels, as in 600x750, or a unit, as in 20x25cm")
    width, height = (
        round(float(number) * (_INCHES[unit] * dpi if unit in _INCHES else 1))
        for number, unit in sides
    )
    if min(width, height) < 1:
        raise ValueError(f"'{written}' is less than one pixel")
    return _within(written, (width, height), MAX_CANVAS_SIDE, MAX_CANVAS_PIXELS)


def screen_size(written: object) -> Size:
    """The size of a window, a camera's frame, or anything else that is held whole in memory."""
    return _within(written, size(written), MAX_SIDE, MAX_SCREEN_PIXELS)


def _within(written: object, size: Size, side: int, pixels: int) -> Size:
    width, height = size
    if max(size) > side or width * height > pixels:
        raise ValueError(
            f"'{written}' is {width}x{height} pixels. The limit is "
            f"{pixels // 10**6:,} megapixels, and {side:,} pixels a side"
        )
    return size


def colour(written: object) -> tuple[float, ...]:
    """sRGB from 0 to 1, from a name such as `ivory` or a code such as `#1a1a1a`."""
    if isinstance(written, tuple):
        return written
    text = str(written).lower().replace(" ", "")
    if code := re.fullmatch("#?([0-9a-f]{6})", _USUAL_COLOURS.get(text, text)):
        return tuple(level / 255 for level in bytes.fromhex(code[1]))
    from PIL import ImageColor

    try:
        return tuple(min(level, 255) / 255 for level in ImageColor.getrgb(text)[:3])
    except (ValueError, OverflowError):
        advice = suggestion(text, ImageColor.colormap)
        raise ValueError(f"'{written}' is not a colour's name or #rrggbb. {advice}") from None


def hex_code(colour: Sequence[float]) -> str:
    return "#" + bytes(round(255 * level) for level in colour).hex()


def fitted(aspect: float, box: Size) -> Size:
    """The largest size of that aspect that fits in the box."""
    width, height = box
    return max(1, min(width, round(height * aspect))), max(1, min(height, round(width / aspect)))


def _quarter_turn(degrees: int) -> int:
    if degrees % 90:
        raise ValueError("expected 90, 180 or 270 degrees, clockwise")
    return degrees % 360


QuarterTurn = Annotated[int, AfterValidator(_quarter_turn)]
PixelSize = Annotated[Size, BeforeValidator(screen_size)]
Seconds = Annotated[float, BeforeValidator(seconds)]
Aspect = Annotated[float, BeforeValidator(aspect)]
Colour = Annotated[tuple[float, float, float], BeforeValidator(colour)]
