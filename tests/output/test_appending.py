import pytest

from exhibit import ExhibitError, load_show
from exhibit.output.appending import Inline, append_work

WORK = {"series": "a", "method": {"view": {"steps": [Inline(pin={"at": [0.5, 0.25]})]}}}

SHOWS = [
    "series: {a: in}",
    "# Été\nseries:\n  a: in   # here\n  b: out\n\n# the end\n",
    "series: {a: in}\nworks:\n    one: {series: a}  # mine\n\n# next\ndisplay: {hold: 3s}\n",
    "series: {a: in}\nworks:\n  one:\n    caption: |\n      two\n      lines\ntitle: T\n",
    "series: {a: in}\nWorks: {one: a, view-1: a, }  # flow\nplaylist: [one]\n",
    "series: {a: in}\nworks: {}\n",
    "series: {a: in}\nworks:   # none yet\ntitle: T\n",
    "series: {a: in}\nworks:\n  one: a\n  two:\nplaylist:\n- one\n- work: two\n  hold: 2s\n",
    "series: {a: in}\nworks:\n  one: &same {series: a}\n  two: *same\nplaylist: one\n",
    "\ufeffseries:\r\n  a: in\r\nworks:\r\n  one: a\r\n",
    "---\nseries:\n\xa0\xa0a: in\n...\n",
    '{"series": {"a": "in"}}',
    "series: {a: in}\nplaylist:\n  - a\n  - {explore: a}\n",
    "series: {a: in}\nworks: {one: {by: year}}\nplaylist: [{explore: a}]\n",
]


@pytest.mark.parametrize("text", SHOWS)
def test_a_work_is_added_and_every_character_of_the_show_is_kept(tmp_path, text):
    file = tmp_path / "show.yaml"
    file.write_bytes(text.encode())
    before = load_show(file)
    names = [append_work(file, "view", WORK) for _ in range(2)]
    after, saved = load_show(file), file.read_bytes().decode()
    assert set(after.works) == {*before.works, *names} and len(after.works) == len(before.works) + 2
    assert after.works[names[1]].method.steps[0].at == (0.5, 0.25)
    assert [each.work for each in after.playlist] == [each.work for each in before.playlist] + names
    rest = iter(saved)
    assert all(character in rest for character in text)
    assert saved.count("\r\n") in (0, saved.count("\n"))


def test_a_show_that_cannot_take_it_is_left_alone(tmp_path):
    file, text = tmp_path / "show.yaml", "series: {a: in}\nplaylist:\n  work: a\n"
    file.write_text(text)
    with pytest.raises(ExhibitError, match="without rewriting it"):
        append_work(file, "view", WORK)
    assert file.read_text() == text
