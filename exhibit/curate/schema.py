"""A JSON Schema of the show file as it is written, which gives completion in editors.

Pydantic's own would describe the values after they are read, when `15min` has become 900.
"""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator

from exhibit.combine.groupings import Grouping
from exhibit.combine.where import Span, Where
from exhibit.core.options import ONE_OR_MANY, Options
from exhibit.core.text import Words
from exhibit.curate.keys import FAMILIES, Chapter, keys_of, summary, unwrapped
from exhibit.show.hours import Hours
from exhibit.show.model import Show
from exhibit.show.series import Override, Step

SCHEMA_FILE = "exhibit.schema.json"
SCHEMA_TITLE = "An exhibit show file"

Schema = dict[str, Any]

_SCALAR: Schema = {"type": ["string", "number", "boolean"]}  # as an editor may type any text
_SCALARS: Schema = {"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]}
_NOTHING: Schema = {"type": "null"}
_NUMERAL: Schema = {"type": "string", "pattern": r"^\s*[-+]?[\d.][\d._,eE+-]*\s*%?$"}
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def schema_text() -> str:
    return json.dumps(schema(), indent=1) + "\n"


def schema() -> Schema:
    writer = _Writer()
    head = {"title": SCHEMA_TITLE, "$schema": "http://json-schema.org/draft-07/schema#"}
    return head | writer.mapping(Show) | {"definitions": writer.definitions}


class _Writer:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}

    def mapping(self, model: type[Options]) -> Schema:
        keys = list(keys_of(model))
        properties = {
            key.name: {"description": key.description}
            | _any(self.of(key.annotation), *([] if key.field.is_required() else [_NOTHING]))
            for key in keys
        }
        if model is Hours:
            properties["days"] |= _SCALARS
        others = _any(_SCALARS, self.of(Span)) if model is Where else False
        required = [key.name for key in keys if key.field.is_required()]
        mapping = {"type": "object", "properties": properties, "additionalProperties": others}
        return mapping | ({"required": required} if required else {})

    def of(self, annotation: Any) -> Schema:
        kind, marks = unwrapped(annotation)
        typed = self._typed(kind, marks)
        if ONE_OR_MANY in marks:
            return _any(typed, typed["items"])
        has_reader = any(isinstance(mark, BeforeValidator | PlainValidator) for mark in marks)
        # A reader takes units and other words, which only it can judge.
        return _any(typed, _SCALARS) if has_reader and kind not in FAMILIES else typed

    def _typed(self, kind: Any, marks: list[Any]) -> Schema:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType):
            return _any(*(self._part(each, marks) for each in arguments))
        if origin is Literal:
            return {"enum": list(arguments)}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(arguments[1])}
        if origin in (tuple, list):
            return {"type": "array", "items": self.of(arguments[0])}
        if kind in (int, float):
            bounds = {
                word: getattr(mark, name)
                for mark in marks
                for name, word in _BOUNDS.items()
                if hasattr(mark, name)
            }
            return _any({"type": "integer" if kind is int else "number"} | bounds, _NUMERAL)
        if kind in FAMILIES or (isinstance(kind, type) and issubclass(kind, Options)):
            return self._defined(kind)
        simple: dict[Any, Schema] = {
            NoneType: _NOTHING,
            bool: _any({"type": "boolean"}, {"enum": ["yes", "no", "on", "off", "true", "false"]}),
            Words: _any(_SCALAR, {"type": "object", "additionalProperties": _SCALAR}),
            Path: {"type": ["string", "number"]},
        }
        return simple.get(kind, _SCALAR)

    def _part(self, annotation: Any, marks: list[Any]) -> Schema:
        """One side of a union, which shares the bounds of the whole."""
        return self._typed(annotation, marks) if annotation in (int, float) else self.of(annotation)

    def _defined(self, model: type[Options]) -> Schema:
        name = f"{model.__module__.removeprefix('exhibit.')}.{model.__name__}"
        if name not in self.definitions:
            self.definitions[name] = {}  # it may name itself
            family = FAMILIES.get(model)
            self.definitions[name] = self._family(model, family) if family else self._forms(model)
        return {"$ref": f"#/definitions/{name}"}

    def _forms(self, model: type[Options]) -> Schema:
        forms = [self.mapping(model), _NOTHING]
        for key in keys_of(model):
            if key.name == model.shorthand:
                forms.append({"allOf": [self.of(key.annotation)], "not": {"type": "object"}})
        if model is Override:
            forms.append({"enum": ["leave_out", "leave-out", "leave out", "skip", "exclude"]})
        return _any(*forms, *([_SCALAR] if model in (Step, Hours) else []))

    def _family(self, base: type, family: Chapter) -> Schema:
        bare = [{"const": each.keyword, "description": summary(each)} for each in family.operators]
        properties = {
            each.keyword: {"description": summary(each)} | _any(self._defined(each))
            for each in family.operators
        }
        named = {"type": "object", "properties": properties, "additionalProperties": False}
        field = [{"type": "string", "description": "A field's name."}] if base is Grouping else []
        return _any(*bare, named | {"minProperties": 1, "maxProperties": 1}, *field)


def _any(*choices: Schema) -> Schema:
    flat = [
        part for each in choices for part in (each["anyOf"] if [*each] == ["anyOf"] else [each])
    ]
    return {"anyOf": [each for place, each in enumerate(flat) if each not in flat[:place]]}
