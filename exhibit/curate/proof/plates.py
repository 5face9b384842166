"""Each picture as the page shows it, with its blur map, print size and wall label."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import yaml

from exhibit.combine.methods.variance import Variance
from exhibit.core.names import natural
from exhibit.core.units import fitted
from exhibit.curate.proof.cards import Card, group_of, patch_address
from exhibit.curate.trial import sharp_size
from exhibit.output import provenance
from exhibit.show.model import Show
from exhibit.studio.darkroom import Composite

_ALONE, _FEW, _MANY = 1400, 800, 360  # the longer side of a work's pictures
_A_FEW = 24
_MAPPED = 1000  # members are plenty to show where a group differs
_BLUR = Variance(view="map")
_CREDITS = (
    *("credit", "credit_line", "credits", "artist", "author", "creator", "photographer"),
    *("collection", "copyright", "rights", "licence", "license"),
)


@dataclass(frozen=True)
class Plate:
    composite: Composite
    picture: str
    size: tuple[int, int]
    blur: str | None
    sharp: str | None
    """The largest good print."""
    title: str
    lines: list[str]
    """The rest of its caption."""
    medium: str


def plate(
    show: Show, composite: Composite, among: int, cards: Mapping[tuple[str, str], Card]
) -> Plate:
    """`among` is how many pictures its work has. Cards are by series and member."""
    side = min(_ALONE if among == 1 else _FEW if among <= _A_FEW else _MANY, max(composite.size))
    picture = patch_address(composite.picture.whole(side), show.display.background)
    named = ", ".join(filter(None, (composite.work, composite.group, composite.label)))
    title, *lines = composite.caption.strip().splitlines() or [named]
    size = fitted(composite.picture.aspect, (side, side))
    blur, medium = _blur_map(composite, cards), _medium(show, composite)
    return Plate(composite, picture, size, blur, sharp_size(composite), title, lines, medium)


def _blur_map(composite: Composite, cards: Mapping[tuple[str, str], Card]) -> str | None:
    """None for visitors, who have no cards, and for panels from several series."""
    keys = {(series, each.key) for series, group in composite.origins for each in group.members}
    if len(keys) < 2 or len({series for series, _ in keys}) > 1:
        return None
    held = (cards[key] for key in sorted(keys)[:_MAPPED] if key in cards)
    group = group_of(held, ("value", "square"))
    return patch_address(_BLUR.pictures(group)[""].whole(max(group.size))) if group else None


def _medium(show: Show, composite: Composite) -> str:
    series = [show.series[name] for name in show.series_of(composite.work)]
    nouns = {"face": "portrait", "pair": "double portrait", "page": "page"}
    kinds = {
        "visitor" if each.has_visitors else nouns.get(each.align.keyword, "image")
        for each in series
    }
    noun = (kinds.pop() if len(kinds) == 1 else "image") + "s" * (composite.count != 1)
    methods = (show.works[part].method.keyword for part in show.parts_of(composite.work))
    count = f"{composite.count:,}"
    amount = "" if count in composite.caption.split() else f" of {count} {noun}"
    return f"Digital composite ({', '.join(dict.fromkeys(methods))}){amount}"


def recipe(show: Show, composite: Composite) -> str:
    """The work and its series as they were written, less the overrides."""
    whole = yaml.safe_load(provenance.recipe(show, composite, show.print))
    for series in whole["series"].values():
        for key in [key for key in series if isinstance(series, dict)]:
            if key.lower() == "overrides":
                del series[key]
    kept = {key: whole[key] for key in ("series", "works")}
    return yaml.dump(kept, Dumper=_AsWritten, sort_keys=False, allow_unicode=True, width=200)


class _AsWritten(yaml.SafeDumper):
    """A show's values are all text, so `6` and `yes` need no quotes to stay so."""

    yaml_implicit_resolvers = {}


_AsWritten.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, '"' if "\n" in text else None
    ),
)


def credits(cards: Sequence[Card]) -> dict[str, list[tuple[str, int]]]:
    """For each column that gives credit, its values with how many images each has."""
    used = [card.fields for card in cards if card.member]
    counts = {name: Counter(row[name].text for row in used if name in row) for name in _CREDITS}
    return {
        name.replace("_", " "): sorted(found.items(), key=lambda entry: natural(entry[0]))
        for name, found in counts.items()
        if found
    }
