import re
from pathlib import Path

import pytest

import exhibit
from exhibit.show.loading import check_sources

SHOWS = Path(__file__).parents[2] / "shows"


@pytest.mark.parametrize("name", ["salavon", "khan", "galton", "campbell", "year"])
def test_a_show_takes_another_folder_by_one_line(name, show_file, images):
    text = (SHOWS / f"{name}.yaml").read_text()
    own = re.sub(r"images: \{sample: \w+\}", "images: images", text, count=1)
    show = exhibit.load_show(show_file(own))
    check_sources(show)
    assert show.path(next(iter(show.series.values())).images[0]) == images
