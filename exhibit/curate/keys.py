"""The keys of a show file, read from its model, for the schema and the reference."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin

from pydantic.fields import FieldInfo

from exhibit.align import ALIGNERS, Aligner
from exhibit.combine.explorer.steps import STEPS, Step
from exhibit.combine.groupings import GROUPINGS, Grouping
from exhibit.combine.methods import METHODS, Method
from exhibit.core.options import Operator, Options
from exhibit.finish import FINISHES, Finish
from exhibit.finish.layouts import LAYOUTS, Layout


@dataclass(frozen=True)
class Chapter:
    """A family of operators, as the reference presents it."""

    title: str
    key: str
    operators: Iterable[type[Operator]]


FAMILIES: dict[type, Chapter] = {
    Aligner: Chapter("Aligners", "align", ALIGNERS),
    Grouping: Chapter("Groupings", "by", GROUPINGS),
    Method: Chapter("Methods", "method", METHODS),
    Finish: Chapter("Finishes", "finish", FINISHES),
    Layout: Chapter("Layouts", "layout", LAYOUTS),
    Step: Chapter("Steps", "steps", STEPS),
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
    for name, field in model.model_fields.items():
        if (model.__name__, name) not in _GATHERED:
            yield Key(field.alias or name, field, field.description or "")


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
