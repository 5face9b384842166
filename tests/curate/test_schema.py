import jsonschema
import pytest
import yaml

from exhibit.curate.keys import FAMILIES, keys_of, summary
from exhibit.curate.reference import models_in
from exhibit.curate.schema import schema
from exhibit.show.loading import make_show
from exhibit.show.model import Show

VALIDATOR = jsonschema.Draft7Validator(schema())
OPERATORS = [(family.key, each) for family in FAMILIES.values() for each in family.operators]


def show_with(key, value):
    if key == "steps":
        return show_with("method", {"view": {key: value}})
    if key == "align":
        return {"series": {"a": {"images": "p", key: value}}}
    return {"series": {"a": "p"}, "works": {"w": {key: value}}}


def test_it_is_a_schema():
    VALIDATOR.check_schema(VALIDATOR.schema)


def test_every_key_is_described():
    models = [*models_in(Show), *(each for _, each in OPERATORS)]
    bare = [(m.__name__, key.name) for m in models for key in keys_of(m) if not key.description]
    assert not bare, "give each a description in its Field"
    assert all(summary(each) for _, each in OPERATORS)


def test_every_operator_is_offered_and_knows_its_options():
    for key, operator in OPERATORS:
        assert VALIDATOR.is_valid(show_with(key, operator.keyword))
        assert not VALIDATOR.is_valid(show_with(key, {operator.keyword: {"nonsense": 1}}))


@pytest.mark.parametrize(
    "text",
    [
        "series: {a: [p, {sample: skies}]}",
        "series: {a: {images: 1967, aspect: 0.8, step: 2s, align: {face: eyes}}}",
        "series: {a: {images: p, overrides: {a: leave_out, b: {points: [[1, 2], [3, 4]]}}}}",
        "series: {a: {camera: 0, trigger: auto, keep: forever, master: 900x900}}",
        "series: {a: {camera: {device: 1, crop: [0, 0, 1, 1]}, trigger: {every: 10min}}}",
        "series: {a: p}\nworks: {w: , v: a, u: {by: {clusters: 6}, finish: {grain: 0.1}}}",
        "series: {a: p}\nworks: {w: {where: {year: {from: 1, to: 2}, x: [a], not: {last: 3}}}}",
        "series: {a: p}\nworks: {w: {method: {median: darkest}, layout: {row: {labels: no}}}}",
        "series: {a: p}\nworks: {w: {by: {field: {name: x, bins: [1, 2], names: [a, b]}}}}",
        "series: {a: p}\ntitle: {en: A, fr: B}\nplaylist: a\nprint: A2",
        "series: {a: p}\ndisplay: {hours: [10:00-18:00, {from: 9, to: 5pm, days: Mon-Fri}]}",
    ],
)
def test_it_takes_what_the_loader_takes(text):
    make_show(yaml.load(text, yaml.BaseLoader) if "w: ," not in text else yaml.safe_load(text))
    VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    [
        "title: A",
        "series: {a: {imgaes: p}}",
        "series: {a: {images: p, align: fase}}",
        "series: {a: {images: p, align: {face: {warp: nose}}}}",
        "series: {a: p}\nworks: {w: {by: {clusters: {count: 0}}}}",
        "series: {a: p}\nworks: {w: {finish: [levles]}}",
    ],
)
def test_it_marks_mistakes(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
