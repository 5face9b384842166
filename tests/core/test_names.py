import pytest

from exhibit import Mistake, make_show
from exhibit.core.names import safe_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../a b/c", "a-b-c"),
        ("हिन्दी", "हिन्दी"),
        ("AUX", "AUX_"),
        ("nul.1", "nul_.1"),
        ("con-1", "con-1"),
    ],
)
def test_a_safe_name_keeps_what_it_can(text, name):
    assert safe_name(text) == name


@pytest.mark.parametrize(
    ("names", "words"), [(["Room a", "room-a"], "share a folder"), (["?"], "needs a letter")]
)
def test_each_camera_has_a_folder_of_its_own(names, words):
    with pytest.raises(Mistake, match=words):
        make_show({"series": {name: {"camera": n} for n, name in enumerate(names)}})
