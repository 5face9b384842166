from collections import Counter

import pytest
from hypothesis import settings

from exhibit.sources.formats import ImageFile

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EXHIBIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        yield


@pytest.fixture
def decoded(monkeypatch):
    """How often this process decodes each file, by name."""
    counts, decode = Counter(), ImageFile._decode

    def counted(image, halvings):
        counts[image.path.name] += 1
        return decode(image, halvings)

    monkeypatch.setattr(ImageFile, "_decode", counted)
    return counts
