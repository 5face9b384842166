"""Finds the file that crashes or hangs a child process, so that the show goes on without it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Handling:
    file: str
    modified: int | None
    """None when the work on it is over."""


@dataclass
class Suspects:
    """Kept by the parent, which outlives the child. A file is blamed on its second crash."""

    in_hand: dict[str, int] = field(default_factory=dict)
    suspected: dict[str, int] = field(default_factory=dict)
    blamed: dict[str, int] = field(default_factory=dict)

    def note(self, news: Handling) -> None:
        if news.modified is None:
            self.in_hand.pop(news.file, None)
        else:
            self.in_hand[news.file] = news.modified

    def note_crash(self) -> None:
        again = dict(self.in_hand.items() & self.suspected.items())
        self.blamed |= again
        self.suspected, self.in_hand = {} if again else self.in_hand, {}
