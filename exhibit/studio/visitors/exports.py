"""What may leave the wall: whole batches, and never two versions of the same batch.

A batch that was exported can still change, when one of its visitors is forgotten or an earlier one
is approved. The two versions would differ by a face or two, so exports stand a batch back until the
next one is whole.
"""

from collections.abc import Iterable, Iterator

from exhibit.core.errors import Vanished
from exhibit.store.visitors.register import Register
from exhibit.store.visitors.vault import Vault
from exhibit.studio.visitors.batches import Batches, Part
from exhibit.studio.visitors.folding import stored_ledger
from exhibit.studio.visitors.ledger import Ledger
from exhibit.studio.visitors.recipe import recipe

Exported = dict[str, dict[str, dict[str, int]]]
"""By recipe, label and the `end` of the last batch exported: its `trail`."""


def exportable(
    exported: Exported, text: str, label: str, group: Batches, stored: Ledger
) -> Iterator[tuple[Part, ...]]:
    """The versions of a group that may be exported, the latest first."""
    runs = [group.closed]
    folded = stored[text].groups.get(label) if text in stored else None
    if folded and group.closed and not recipe(text).slides and not recipe(text).today:
        runs.append(tuple(part for part in folded.closed if part.end < group.closed[0].end))
    for closed in runs:
        for length in range(len(closed), 0, -1):
            if not _clashes(exported, text, label, closed[length - 1]):
                yield closed[:length]


def _clashes(exported: Exported, text: str, label: str, last: Part) -> bool:
    return exported.get(text, {}).get(label, {}).get(str(last.end), last.trail) != last.trail


def note_export(vault: Vault, groups: Iterable[tuple[str, str, tuple[Part, ...]]]) -> None:
    """Raises `Vanished` if another version has gone out meanwhile. Folded batches never change."""
    unsettled = [group for group in groups if any(part.kept for part in group[2])]
    if not unsettled:
        return
    with vault.writing() as register:
        exported = _still_of_use(register)
        for text, label, closed in unsettled:
            if _clashes(exported, text, label, closed[-1]):
                raise Vanished("a visitor was forgotten during the export")
            trails = exported.setdefault(text, {}).setdefault(label, {})
            trails[str(closed[-1].end)] = closed[-1].trail
        register.set_note("exported", exported)


def _still_of_use(register: Register) -> Exported:
    exported: Exported = register.note("exported", {})
    for text, division in stored_ledger(register).items():
        for label, trails in exported.get(text, {}).items():
            if (group := division.groups.get(label)) and group.closed:
                oldest = group.closed[0].end
                exported[text][label] = {end: t for end, t in trails.items() if int(end) >= oldest}
    return exported
