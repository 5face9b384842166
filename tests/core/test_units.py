from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit.core import units

READ = {
    units.seconds: {
        "90s": 90,
        "1,5 Min": 90,
        "1min 30s": 90,
        "250ms": 0.25,
        "2 days": 172_800,
        "0": 0,
    },
    units.aspect: {
        "4:5": 0.8,
        "4 x 5": 0.8,
        "4/5": 0.8,
        "0,8": 0.8,
        "16\N{MULTIPLICATION SIGN}10": 1.6,
    },
    units.inches: {"2,54 cm": 1, '2"': 2, "3 inches": 3, "0": 0},
    units.size: {
        "600 X 750": (600, 750),
        "2x3in": (600, 900),
        "25,4x50.8 cm": (3000, 6000),
        "A4": (2480, 3508),
        "a4 landscape": (3508, 2480),
        "3x5m": (35433, 59055),
    },
    units.colour: {"White": (1, 1, 1), "#F00": (1, 0, 0), "003300": (0, 0.2, 0)},
}
REFUSED = {
    units.seconds: ["12", "1:30", "-1s", "1,000s", "1 5s", "3 moons"],
    units.aspect: ["0:5", "4:0", "100:1", "1 1", "wide"],
    units.inches: ["5", "5px"],
    units.size: ["600", "0x5", "1.920x1.080", "1,920x1,080", "70000x10", "60000x60000"],
    units.screen_size: ["20000x20000"],
    units.colour: ["blak", "#12345"],
}


@pytest.mark.parametrize(
    ("read", "text", "value"), [(read, *case) for read in READ for case in READ[read].items()]
)
def test_as_people_write_them(read, text, value):
    assert read(text) == pytest.approx(value)


@pytest.mark.parametrize(("read", "text"), [(read, t) for read in REFUSED for t in REFUSED[read]])
def test_a_refusal_quotes_what_was_written(read, text):
    with pytest.raises(ValueError, match=f"'{text}'"):
        read(text)


@given(st.text("0123456789.,:x/ smincA#", max_size=12))
def test_any_text_is_read_or_refused(text):
    for read in (units.seconds, units.aspect, units.inches):
        with suppress(ValueError):
            assert 0 <= read(text) < float("inf")
    with suppress(ValueError):
        assert min(units.size(text)) >= 1


def test_a_colour_is_written_as_it_was_read():
    assert units.hex_code(units.colour("Ivory")) == "#fffff0"
