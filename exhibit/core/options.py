"""Typed options, as they are written in a show file and on the command line."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic_core import InitErrorDetails

from exhibit.core.errors import suggestion
from exhibit.core.names import folded


def plain(word: object) -> str:
    """The spelling under which keys and keywords are compared: `Min-Count` is `min_count`."""
    spelling = folded(str(word)).replace("-", "_").replace(" ", "_")
    return spelling.replace("color", "colour").replace("equalise", "equalize")


def refusal(path: tuple[str | int, ...], message: str) -> ValidationError:
    """An error about something within the value being read, so that its own line is named."""
    error = InitErrorDetails(
        type="value_error", loc=path, input=None, ctx={"error": ValueError(message)}
    )
    return ValidationError.from_exception_data("Options", [error])


@dataclass(frozen=True)
class BadKey:
    """Stands in for the value of a refused key, so that the error can carry the advice."""

    advice: str


class Options(BaseModel):
    """A frozen set of options that forgives letter case and refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    shorthand: ClassVar[str | None] = None
    """The option that a bare value sets: `{clusters: 6}` is `{clusters: {count: 6}}`."""

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if given is None:
            return {}
        if not isinstance(given, dict):
            if not cls.shorthand:
                return given
            given = {cls.shorthand: given}
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        options: dict[str, Any] = {}
        seen = set()
        for written, value in given.items():
            key = plain(written)
            if key not in fields:
                joined = key.partition(":")[0] in fields
                advice = "Put a space after the colon." if joined else suggestion(key, fields)
                options[str(written)] = BadKey(f"unknown key '{written}'. {advice}")
            elif key in seen:
                raise refusal((str(written),), f"'{key}' is given twice")
            elif value is not None:
                options[key] = _respelt_choice(value, fields[key].annotation)
            seen.add(key)
        return options


def _respelt_choice(value: Any, annotation: Any) -> Any:
    kinds = [annotation, *get_args(annotation)]  # it may be one side of a union
    literals = (kind for kind in kinds if get_origin(kind) is Literal)
    choices = {plain(choice): choice for kind in literals for choice in get_args(kind)}
    return choices.get(plain(value), value) if choices else value


class Operator(Options):
    """An aligner, grouping, method or finish. Its docstring and options are its reference."""

    keyword: ClassVar[str]


Member = TypeVar("Member", bound=Operator)


class Family(Generic[Member]):
    """The operators of one kind, each in the module of `package` that is named for its keyword.

    Only those that a show names are imported, which keeps start-up short. Iterating gives them all.
    """

    def __init__(self, package: str, *keywords: str) -> None:
        self._package, self.keywords = package, keywords

    def __getitem__(self, keyword: str) -> type[Member]:
        module = import_module(f"{self._package}.{keyword}")
        classes = (each for each in vars(module).values() if isinstance(each, type))
        return next(each for each in classes if vars(each).get("keyword") == keyword)

    def __iter__(self) -> Iterator[type[Member]]:
        return (self[keyword] for keyword in self.keywords)


def one_of(
    operators: Family[Any] | Sequence[type[Operator]],
    otherwise: Callable[[str], Operator] | None = None,
) -> PlainValidator:
    """Reads the notation that all operators share: a bare name, or `{name: {option: value}}`."""
    is_lazy = isinstance(operators, Family)
    by_keyword: Any = operators if is_lazy else {each.keyword: each for each in operators}
    keywords = by_keyword.keywords if is_lazy else tuple(by_keyword)

    def read(given: Any) -> Any:
        if isinstance(given, Operator) and given.keyword in keywords:
            return given
        if isinstance(given, str):
            if otherwise and plain(given) not in keywords:
                return otherwise(given)
            given = {given: None}
        if not isinstance(given, dict) or len(given) != 1:
            raise ValueError(
                f"expected one name, or {{name: {{option: value}}}}. {suggestion('', keywords)}"
            )
        ((keyword, options),) = given.items()
        if plain(keyword) not in keywords:
            raise ValueError(f"unknown name '{keyword}'. {suggestion(str(keyword), keywords)}")
        return by_keyword[plain(keyword)].model_validate(options)

    return PlainValidator(read)


ONE_OR_MANY = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
"""Lets a list of one be written without brackets."""


def user_path(given: Any) -> Path:
    """Either slash divides it, so that a show written on Windows plays anywhere."""
    if isinstance(given, Path):
        return given
    if not isinstance(given, str) or not given.strip() or "\0" in given:
        raise ValueError("expected the path of a file or folder")
    return Path(given.strip().replace("\\", "/"))


UserPath = Annotated[Path, PlainValidator(user_path)]
