"""What a show file holds."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    PrivateAttr,
    model_validator,
)

from exhibit.combine.groupings import GROUPINGS, Grouping
from exhibit.combine.groupings.field import ByField
from exhibit.combine.methods import METHODS, Method
from exhibit.combine.methods.mean import Mean
from exhibit.combine.where import Where
from exhibit.core.files import as_stored
from exhibit.core.limits import MAX_WORKS
from exhibit.core.options import ONE_OR_MANY, Options, UserPath, one_of
from exhibit.core.text import NO_WORDS, Text
from exhibit.core.units import Colour, QuarterTurn, Seconds
from exhibit.finish import FINISHES, Finish
from exhibit.finish.layouts import LAYOUTS, Layout
from exhibit.finish.lettering import Lettering
from exhibit.show.captions import check_caption
from exhibit.show.document import Node, located
from exhibit.show.hours import Hours
from exhibit.show.printing import Print
from exhibit.show.series import Series
from exhibit.show.wording import Wording, known_line


class Work(Options):
    shorthand = "series"

    series: str | None = Field(
        None,
        description="The series that it is made from. It can be left out if the show has only one.",
    )
    where: Where = Field(
        default_factory=Where,
        description="Selects images by their fields: `{chamber: Senate}`, "
        "`{year: {from: 1940, to: 1959}}`.",
    )
    by: Annotated[Grouping, one_of(GROUPINGS, lambda name: ByField(name=name))] | None = Field(
        None, description="A field's name, or a grouping. Each group gives its own pictures."
    )
    method: Annotated[Method, one_of(METHODS)] = Field(
        default_factory=Mean, description="How a group's images are combined."
    )
    finish: Annotated[tuple[Annotated[Finish, one_of(FINISHES)], ...], ONE_OR_MANY] = Field(
        (), description="What is done to each picture, in order."
    )
    caption: Annotated[Text, AfterValidator(check_caption)] = Field(
        NO_WORDS,
        description="It may hold `{count}`, `{group}`, `{label}`, `{work}`, `{series}` and "
        "`{title}`.",
    )
    layout: Annotated[Layout, one_of(LAYOUTS)] | None = Field(
        None, description="Joins the work's pictures into one."
    )
    panels: Annotated[tuple[str, ...], ONE_OR_MANY] = Field(
        (), description="Other works, side by side, in place of a series."
    )
    print: Print | None = Field(None, description="Overrides the show's `print`.")

    @model_validator(mode="after")
    def _is_consistent(self) -> "Work":
        if self.layout and self.layout.labels:
            check_caption(self.layout.labels)
        if self.is_map and (self.by or self.panels):
            raise ValueError("a `map` makes its own groups, so it takes neither `by` nor `panels`")
        if self.panels:
            misplaced = sorted(self.model_fields_set & {"series", "where", "by", "method"})
            if misplaced := misplaced or [each.keyword for each in self.finish if each.moments]:
                raise ValueError(f"`{misplaced[0]}` belongs to each work that `panels` names")
        return self

    @property
    def is_map(self) -> bool:
        return self.layout is not None and self.layout.keyword == "map"

    @property
    def is_timed(self) -> bool:
        """Whether it selects by date, and so may change as time passes."""
        wheres = (each for each in (self.where, *self.method.sitters()) if isinstance(each, Where))
        return any(where.is_timed for where in wheres)

    @property
    def moments(self) -> set[str]:
        """The sums that it is made from."""
        finishing = (moment for finish in self.finish for moment in finish.moments)
        return {"value", *self.method.moments, *finishing}


class Entry(Options):
    shorthand = "work"

    work: str = Field("", description="The work to show.")
    explore: str | None = Field(
        None, description="In place of a work, a series for visitors to explore by touch."
    )
    hold: Seconds | None = Field(None, description="Overrides the display's.")
    fade: Seconds | None = Field(None, description="Overrides the display's.")

    @model_validator(mode="after")
    def _names_one_thing(self) -> "Entry":
        if bool(self.work) == bool(self.explore):
            raise ValueError("an entry needs either a `work` or a series to `explore`")
        return self

    def timing(self, display: "Display") -> tuple[float, float]:
        """The seconds of each picture's fade, and of its hold."""
        fade = display.fade if self.fade is None else self.fade
        return fade, display.hold if self.hold is None else self.hold


class Display(Options):
    hold: Seconds = Field(12, description="How long each picture stays.")
    fade: Seconds = Field(4, description="How long one picture takes to become the next.")
    background: Colour = Field((0, 0, 0), description='A colour\'s name, or `"#rrggbb"`.')
    screen: int = Field(1, ge=1, description="Which screen, from 1.")
    rotate: QuarterTurn = Field(
        0, description="Degrees clockwise, for a screen that is hung on its side."
    )
    font: UserPath | None = Field(None, description="A TrueType or OpenType file, for captions.")
    hours: Annotated[tuple[Hours, ...], ONE_OR_MANY] = Field(
        (), description="When the show is open, such as `Tue-Sun 10:00-18:00`. By default, always."
    )


class Show(Options):
    title: Text = Field(
        NO_WORDS, description="The show's name, which a caption can hold as `{title}`."
    )
    languages: Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], ONE_OR_MANY] = (
        Field(
            (), description="Codes such as `[en, fr]`. Any text may then be `{en: ..., fr: ...}`."
        )
    )
    wording: dict[Annotated[str, AfterValidator(known_line)], Text] = Field(
        {}, description="Your own words for the lines that a kiosk shows."
    )
    series: dict[str, Series] = Field(
        min_length=1,
        max_length=MAX_WORKS,
        description="By name, each set of images and the way it is aligned.",
    )
    works: dict[str, Work] = Field(
        {},
        max_length=MAX_WORKS,
        description="By name, each recipe over a series. With none, each series plays its mean.",
    )
    playlist: Annotated[tuple[Entry, ...], ONE_OR_MANY] = Field(
        (),
        max_length=MAX_WORKS,
        description="The works to play, in order. By default, all of them.",
    )
    display: Display = Field(default_factory=Display, description="How the wall looks.")
    print: Print = Field(
        default_factory=Print, description="How `render --print` makes each picture."
    )

    _file: Path | None = PrivateAttr(None)
    _document: Node | None = PrivateAttr(None)
    _written: Any = PrivateAttr(None)

    @property
    def written(self) -> Any:
        """The plain values that it was made from."""
        return self._written

    @property
    def file(self) -> Path | None:
        return self._file

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self._file.absolute().parent if self._file else Path.cwd()

    @property
    def cameras(self) -> list[str]:
        """The series that have one."""
        return [name for name, series in self.series.items() if series.camera]

    @property
    def speech(self) -> Wording:
        return Wording(self.languages, self.wording)

    @property
    def lettering(self) -> Lettering:
        return Lettering(
            self.display.background, self.display.font and self.path(self.display.font)
        )

    def parts_of(self, work: str) -> list[str]:
        """The works over a series that a work is made of: its panels, or else itself."""
        return list(dict.fromkeys(self.works[work].panels or [work]))

    def series_of(self, work: str) -> list[str]:
        return list(dict.fromkeys(str(self.works[part].series) for part in self.parts_of(work)))

    def path(self, written: Path) -> Path:
        return as_stored(Path(os.path.normpath(self.folder / os.path.expanduser(written))))

    def located(self, path: tuple[str | int, ...], message: str) -> str:
        return located(self._file, self._document, path, message)
