"""Words that may be given in several languages."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import PlainValidator


class Words(str):
    """As a string, every version, one below the other."""

    versions: dict[str, str]
    """By language. Words given in no particular language are under the empty string."""

    @classmethod
    def of(cls, given: Any) -> "Words":
        if isinstance(given, cls):
            return given
        versions = given if isinstance(given, Mapping) else {"": given}
        if not all(isinstance(version, str) for version in versions.values()):
            raise ValueError(
                'expected text, or {en: ..., fr: ...}. Put "quotes" around text that holds braces'
            )
        words = cls("\n".join(dict.fromkeys(versions.values())))
        words.versions = {language.lower(): text for language, text in versions.items()}
        return words

    def __repr__(self) -> str:
        return f"Words({self.versions!r})"

    def within(self, languages: Sequence[str]) -> "Words":
        """Only these languages, in this order, if it has any of them."""
        chosen = {each: self.versions[each] for each in languages if each in self.versions}
        return Words.of(chosen) if chosen else self

    def spoken(self, language: str) -> str:
        return self.versions.get(language, next(iter(self.versions.values()), ""))


Text = Annotated[Words, PlainValidator(Words.of)]
NO_WORDS = Words.of("")
