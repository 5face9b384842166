import cv2
import numpy as np
import pytest

from exhibit.combine.group import Group
from exhibit.combine.methods.palimpsest import Palimpsest
from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer
from exhibit.core.geometry import Region
from tests.combine.layered import folder_of, picture, scenes
from tests.support import DATA, needs_data

HEADING, MARGIN, TEXT = np.s_[13:17, 62:98], np.s_[:, :10], np.s_[30:180, 24:136]


def page(seed):
    """Lines of random letters under a heading that every page shares."""
    random, sheet = np.random.default_rng(seed), np.full((200, 160), 255, np.uint8)
    sheet[12:18, 60:100] = 0
    for baseline in range(40, 185, 12):
        words = "".join(random.choice(list("abcdeghilmnoprstu  "), 30))
        line = np.full((16, 120), 255, np.uint8)
        cv2.putText(line, words, (0, 11), cv2.FONT_HERSHEY_SIMPLEX, 0.4, 0, 1, cv2.LINE_AA)
        sheet[baseline - 11 : baseline + 5, 20:140] &= line
    return sheet


def summed(pages):
    totals = Totals()
    for each in pages:
        totals.add(terms_of(Layer(each), ["value"]))
    return totals


def layered(pages, singles=0, **options):
    group = Group(summed(pages), None, [summed([each])["value"] for each in pages[:singles]])
    return Palimpsest(**options).pictures(group)[""].draw(Region.whole(group.size)).colour


def inked(pages, ink, paper):
    share = np.array(pages)[..., None] / 255
    return list(np.rint(np.array(ink) * (1 - share) + np.array(paper) * share).astype(np.uint8))


@pytest.fixture(scope="module")
def book():
    return [page(seed) for seed in range(1000)]


@pytest.mark.parametrize("count", [3, 10, 1000])
def test_deep_ink_and_mid_tones_on_clean_paper(book, count):
    found = layered(book[:count], singles=4)
    assert found[HEADING].max() < 0.1 and found[MARGIN].min() > 0.99
    assert ((found[TEXT] > 0.2) & (found[TEXT] < 0.8)).mean() > 0.25
    assert 0.35 < found[TEXT].mean() < 0.75


def test_a_mark_on_one_page_stays_and_on_more_is_darker(book):
    pages = [each.copy() for each in book[:40]]
    for column, count in [(30, 1), (60, 4), (90, 16)]:
        for each in pages[-count:]:
            each[190:196, column : column + 6] = 0
    once, some, many = layered(pages, singles=4)[193, [33, 63, 93], 0]
    assert 0.95 > once > some + 0.1 > many + 0.2


def test_single_pages_surface_in_the_mass(book):
    def likeness(**options):
        found = layered(book[:200], singles=1, **options)[..., 0]
        mean = np.mean(book[:200], axis=0)
        return np.corrcoef(found[TEXT].ravel(), (book[0] - mean)[TEXT].ravel())[0, 1]

    assert likeness() > 0.25 > 0.05 > likeness(traces=0)


def test_light_ink_on_dark_is_the_negative(book):
    negative = layered([255 - each for each in book[:12]], singles=4)
    assert np.abs(1 - negative - layered(book[:12], singles=4)).max() < 0.01


def test_colours_are_kept_or_chosen(book):
    pages = inked(book[:12], (20, 40, 170), (240, 225, 190))
    kept = layered(pages, singles=4) * 255
    assert np.abs(kept[MARGIN] - (240, 225, 190)).max() < 2
    red, _, blue = kept[HEADING].mean(axis=(0, 1))
    assert blue > red + 100
    chosen = layered(pages, ink="#800000", paper="#ffffff") * 255
    assert chosen[MARGIN].min() > 253 and np.abs(chosen[HEADING] - (128, 0, 0)).max() < 12


def test_depth_darkens(book):
    pale, usual, dark = (layered(book[:12], depth=depth)[TEXT].mean() for depth in (0.5, 1, 2))
    assert pale > usual + 0.05 > dark + 0.1


def test_blank_pages_stay_blank():
    pages = np.random.default_rng(0).integers(228, 232, (10, 60, 40), np.uint8)
    assert layered(list(pages), singles=4).min() > 0.8


def test_photographs_become_a_grey_drawing(tmp_path):
    towers = scenes(30, (96, 128)) // 2 + 100
    towers[:, 30:100, 40:56] //= 3
    found = picture(folder_of(towers, tmp_path), "palimpsest")
    assert np.ptp(found, axis=2).max() < 0.05
    assert found[40:90, 43:53].mean() < 0.3 and found[:, :20].mean() > 0.5


@needs_data
def test_a_real_book_has_one_tone_at_any_size():
    images = DATA / "book-goethe" / "*[05].tif"
    small, large = (
        picture(images, "palimpsest", (side, side), align="page") for side in (500, 1700)
    )
    assert abs(small.mean() - large.mean()) < 0.03
    assert np.percentile(large, 1) < 0.12 and np.percentile(large, 70) > 0.98
