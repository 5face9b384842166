from datetime import datetime
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from exhibit.combine.where import Where
from exhibit.core.fields import When, measured, value_of

NOW = datetime(2020, 3, 2, 12)


def member(key, when, smile=None, **cells):
    fields = when.fields() | {name: value_of(name, text) for name, text in cells.items()}
    if smile is not None:
        fields |= measured({"smile": smile}, {"smile": {"neutral": 0, "smiling": 0.5}})
    return SimpleNamespace(key=key, fields=fields, moment=when.moment())


MEMBERS = [
    member("a", When(1950, 12, 25, 23), 0.1, state="NY", seat="7", name="Émile", living="TRUE"),
    member("b", When(1959), 0.8, state="nj", seat="07.0", name="Miller", living="FALSE"),
    member("c", When(2020, 2, 29, 1), state="NO", seat="n/a", name="page_10.jpg"),
    member("d", When(2020, 3, 2, 11, 30), seat="12", name="page_9.jpg"),
    member("e", When()),
]


@pytest.mark.parametrize(
    ("where", "keys"),
    [
        ({}, "abcde"),
        ({"State": "ny"}, "a"),
        ({"state": ["NY", "NJ"], "year": "1959"}, "b"),
        ({"state": "no"}, "c"),
        ({"seat": "7"}, "ab"),
        ({"seat": {"from": "8"}}, "d"),
        ({"living": "yes"}, "a"),
        ({"living": False}, "b"),
        ({"smile": "Smiling"}, "b"),
        ({"smile": {"to": "0,5"}}, "a"),
        ({"year": {"from": 1950, "to": 1958}}, "a"),
        ({"year": {"to": "1950s"}}, "ab"),
        ({"year": "1950s"}, "ab"),
        ({"year": "1951-2020"}, "bcd"),
        ({"decade": "1950"}, "ab"),
        ({"month": ["Dec.", "3"]}, "ad"),
        ({"month": {"from": "November", "to": "feb"}}, "ac"),
        ({"weekday": "saturday"}, "c"),
        ({"hour": {"from": "22", "to": "2"}}, "ac"),
        ({"date": "2020"}, "cd"),
        ({"date": "today"}, "d"),
        ({"date": "25 December 1950"}, "a"),
        ({"date": {"from": "1959", "to": "2020-02"}}, "bc"),
        ({"date": {"from": "1959-01-01", "to": "31/12/1959"}}, "b"),
        ({"date": {"from": "1959-06-01"}}, "cd"),
        ({"date": {"from": "2020-03-02 11:00"}}, "d"),
        ({"name": {"from": "e", "to": "M"}}, "ab"),
        ({"name": {"from": "page_2", "to": "page_10"}}, "cd"),
        ({"within": "1h"}, "d"),
        ({"within": "999999999 weeks"}, "abcd"),
        ({"last": "2"}, "cd"),
        ({"not": {"state": "NY"}}, "bcde"),
        ({"not": {"year": "2020"}, "last": "1"}, "b"),
    ],
)
def test_selection(where, keys):
    assert "".join(each.key for each in Where.model_validate(where).select(MEMBERS, NOW)) == keys


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"year": {"from": "1960", "to": "1940"}}, "backwards"),
        ({"date": {"from": "2020-03", "to": "2020-02"}}, "backwards"),
        ({"date": "01/02/2020"}, "day first"),
        ({"hour": {"from": "10:00"}}, "no hour"),
        ({"month": {"to": "Marsh"}}, "no month"),
        ({"price": {"to": "1,500"}}, "two numbers"),
        ({"state": None}, "expected a value"),
        ({"state": "NY", "State": "NJ"}, "twice"),
        ({"not": None}, "nothing after it"),
    ],
)
def test_what_could_only_mislead_is_refused(where, cause):
    with pytest.raises(ValidationError, match=cause):
        Where.model_validate(where)
