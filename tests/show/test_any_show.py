"""Whatever a show file holds, it loads, or each mistake is told with a line of that file."""

import json
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Literal, get_args, get_origin

import pytest

from exhibit.core.errors import Mistake
from exhibit.core.options import Options
from exhibit.curate.keys import FAMILIES, keys_of, unwrapped
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show

REAL = [
    file.read_text(encoding="utf-8")
    for file in (
        *sorted((Path(__file__).parents[2] / "shows").rglob("*.yaml")),
        *sorted(Path(str(files("exhibit.live"))).glob("*.yaml")),
    )
]
SIGNS = [
    *":-#{}[],\"'\t\n *&!|>?%@`\\~\0\r\x85\xa0\u2028\ufeff\u201c\u201d",
    *("", "  ", ": ", "- ", "---\n", "...\n", "&a ", "*a", "<<: ", "!!binary ", "%YAML 9\n"),
    *('"\\ud800"', '"\\U00110000"', "%TAG ! %ff\n", "!%ff ", "null", "{a: b}", "[[]]"),
]
WORDS = [
    *("a", "p", "year", "file", "yes", "no", "auto", "forever", "black", "#fff", "", " ", "é²"),
    *("0", "1", "2", "5", "90", "-1", "0.5", "1e999", "1e308", "nan", "9" * 30, "9" * 5000, "²"),
    *("3s", "1h", "4:5", "64x48", "10x10cm", "A4", "5cm", "50%", "1950s", "1940-1959", "today"),
    *("0000-00-00", "9999-12-31", "Tue-Sun 10:00-18:00", "25:00", "{count}", "{a}_{b}", "{"),
    *("p/*.png", "p/0.png#2", "~nobody", "C:\\x", "x" * 300, "a\nb", "\U0001f600"),
]


def mutated(random):
    """A real show, with a few words, signs or lines changed."""
    text = random.choice(REAL)
    for _ in range(random.randint(1, 3)):
        by_line = random.random() < 0.3
        pieces = text.splitlines(keepends=True) if by_line else re.findall(r"\w+|\W", text)
        others = [*pieces, ""] if by_line else random.choice([SIGNS, WORDS, pieces])
        at = random.randrange(len(pieces))
        pieces[at : at + random.randint(0, 1)] = [random.choice(others)]
        text = "".join(pieces)
    return text.encode()


def generated(random):
    """One key of a sound show, set to a value that is shaped roughly as the model asks."""
    show = {"series": {"a": {"images": "p"}}, "works": {"a": {}}}
    within, model = show, Show
    if section := random.choice(["series", "series", "works", "works", "works", None]):
        within, model = show[section]["a"], get_args(Show.model_fields[section].annotation)[1]
    for key in random.sample(list(keys_of(model)), random.randint(1, 2)):
        within[key.name] = value_for(key.annotation, random)
    return json.dumps(show, indent=1, ensure_ascii=False).encode()


def value_for(annotation, random):
    kind, _ = unwrapped(annotation)
    origin, parts = get_origin(kind), [each for each in get_args(kind) if each is not ...]
    word = random.choice(WORDS)
    if random.random() < 0.08:
        return random.choice([word, None, [], {}, [word], {word: word}, [[word]], {word: [{}]}])
    if origin is Literal:
        return str(random.choice(parts))
    if origin is dict:
        return {word: value_for(parts[1], random)}
    if origin in (tuple, list):
        count = len(parts) if len(parts) > 1 else random.randint(1, 3)
        return [value_for(parts[0], random) for _ in range(count)]
    if parts:
        return value_for(random.choice(parts), random)
    if kind in FAMILIES:
        operator = random.choice(list(FAMILIES[kind].operators))
        return {operator.keyword: value_for(operator, random)}
    if isinstance(kind, type) and issubclass(kind, Options):
        keys = [key for key in keys_of(kind) if key.field.is_required() or random.random() < 0.25]
        options = {key.name: value_for(key.annotation, random) for key in keys}
        if kind.__name__ == "Where":  # whose other keys are fields
            span = {"from": word, "to": random.choice(WORDS)}
            options[random.choice(["year", "date", "hour", "file"])] = random.choice([word, span])
        return options
    plausible = {bool: ["yes", "no"], int: ["1", "2", "5"], float: ["0", "0.5", "1", "2"]}
    return random.choice(plausible[kind]) if kind in plausible and random.random() < 0.7 else word


def babble(random):
    if random.random() < 0.1:
        return random.randbytes(random.randrange(20))
    keys = ["series: ", "images: ", "works:\n ", "display:\n "]
    return "".join(random.choices([*SIGNS, *WORDS[:20], *keys], k=random.randrange(12))).encode()


@pytest.mark.parametrize(
    ("written", "count", "least_loaded"),
    [(mutated, 200, 20), (generated, 400, 40), (babble, 300, 0)],
)
def test_it_loads_or_is_located(tmp_path, written, count, least_loaded):
    file, outcomes = tmp_path / "show.yaml", Counter()
    (tmp_path / "p").mkdir()
    for seed in range(count):
        file.write_bytes(content := written(Random(seed)))
        lines = len(content.decode(errors="replace").splitlines()) + 1
        try:
            show = load_show(file)
            outcomes["loaded"] += 1
            assert all(entry.work in show.works for entry in show.playlist), content
            check_sources(show)
        except Mistake as mistake:
            outcomes["refused"] += 1
            for told in str(mistake).splitlines():
                place = re.match(rf"{re.escape(str(file))}:(\d+): \S", told)
                assert place and 1 <= int(place[1]) <= lines, (told, content)
    assert outcomes["loaded"] >= least_loaded and outcomes["refused"] >= count / 4
