"""The keys of a show file, read from its model, for the schema and the reference."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, get_args, get_origin

import yaml
from pydantic.fields import FieldInfo

from exhibit.align import ALIGNERS, Aligner
from exhibit.combine.explorer.steps import STEPS, Step
from exhibit.combine.groupings import GROUPINGS, Grouping
from exhibit.combine.methods import METHODS, Method
from exhibit.core.options import Operator, Options
from exhibit.finish import FINISHES, Finish
from exhibit.finish.layouts import LAYOUTS, Layout


@dataclass(frozen=True)
class Family:
    title: str
    key: str
    operators: Iterable[type[Operator]]


FAMILIES: dict[type, Family] = {
    Aligner: Family("Aligners", "align", ALIGNERS),
    Grouping: Family("Groupings", "by", GROUPINGS),
    Method: Family("Methods", "method", METHODS),
    Finish: Family("Finishes", "finish", FINISHES),
    Layout: Family("Layouts", "layout", LAYOUTS),
    Step: Family("Steps", "steps", STEPS),
}

_GATHERED = {("Where", "conditions")}  # written as keys of their own


@dataclass(frozen=True)
class Key:
    name: str
    field: FieldInfo
    description: str

    @property
    def annotation(self) -> Any:
        """With its bounds and readers."""
        kind, marks = self.field.annotation, self.field.metadata
        return Annotated[kind, *marks] if marks else kind


def keys_of(model: type[Options]) -> Iterator[Key]:
    model.model_rebuild()  # resolves a model that names itself
    described = _descriptions().get(model.__name__, {})
    for name, field in model.model_fields.items():
        if (model.__name__, name) not in _GATHERED:
            written = field.alias or name
            yield Key(written, field, field.description or described.get(written, ""))


def summary(model: type[Options]) -> str:
    """Its own docstring, with each paragraph on one line."""
    paragraphs = inspect.cleandoc(model.__doc__ or "").split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def unwrapped(annotation: Any) -> tuple[Any, list[Any]]:
    """The bare type, and what it is annotated with."""
    if get_origin(annotation) is not Annotated:
        return annotation, []
    kind, *marks = get_args(annotation)
    return kind, [each for mark in marks for each in getattr(mark, "metadata", [mark])]


@cache
def _descriptions() -> dict[str, dict[str, str]]:
    return yaml.safe_load(files("exhibit.curate").joinpath("keys.yaml").read_text(encoding="utf-8"))
