"""Pages are set here in OpenCV's own lettering, so where every line lies is known."""

import json
import pickle

import cv2
import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.page import Page
from exhibit.core.draw import draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region, corners, moved, resized, rotation, shift
from exhibit.core.pixels import Loaded, as_rgb, size_of
from tests.support import DATA, aligned, needs_data, opened, plain_mean

WIDTH, HEIGHT = 640, 900
LEFT, TOP, MEASURE, PITCH, LINES = 110, 130, 420, 28, 23
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
WORDS = ["the", "old", "book", "lies", "on", "a", "table", "and", "all", "its", "leaves", "turn"]


def text(seed=0, lines=range(LINES), left=LEFT, top=TOP):
    """Justified paragraphs, with line n on the baseline `top + n * PITCH`."""
    random = np.random.default_rng(seed)
    page = np.full((HEIGHT, WIDTH), 255, np.uint8)
    for line in lines:
        strip = np.full((2 * PITCH, 2000), 255, np.uint8)
        cv2.putText(strip, " ".join(random.choice(WORDS, 9)), (4, 40), 0, 1.1, 0, 2, cv2.LINE_AA)
        inked = np.flatnonzero(strip.min(axis=0) < 128)
        strip = strip[:, inked[0] : inked[-1] + 1]
        strip = cv2.resize(strip, (MEASURE, PITCH), interpolation=cv2.INTER_AREA)
        strip[:, 180 if line % 5 == 3 else MEASURE :] = 255
        y = round(top + line * PITCH) - 20
        page[y : y + PITCH, left : left + MEASURE] &= strip
    return page


def score(middles, seed=0):
    random = np.random.default_rng(seed)
    page = np.full((HEIGHT, WIDTH), 255, np.uint8)
    for y in middles:
        page[y - 12 : y + 13 : 6, 60:580] = 0
        cv2.ellipse(page, (72, int(y)), (5, 15), 0, 0, 360, 0, 4)
        for x in range(110, 550, 24):
            head = x + int(random.integers(8)), int(y + 3 * random.integers(-4, 5))
            cv2.circle(page, head, 3, 0, -1)
            cv2.line(page, (head[0] + 3, head[1]), (head[0] + 3, head[1] - 18), 0)
    return page


def raw(page):
    """On cream paper that darkens toward a gutter, with a scanner's black border."""
    light = np.linspace(0.7, 1, WIDTH)[:, None] * [235, 220, 185] / 255
    scan = (as_rgb(page) * light).astype(np.uint8)
    scan[:, :35] = scan[-45:] = 15
    return scan


def plate():
    tones = cv2.resize(np.random.default_rng(0).uniform(30, 220, (16, 12)), (420, 600))
    page = np.full((HEIGHT, WIDTH), 255, np.uint8)
    page[150:750, 110:530] = tones
    return page


def turned(pixels, degrees, fill=255, enlarge=True):
    size = np.array(size_of(pixels))
    frame = np.ptp(moved(rotation(degrees), corners(size)), axis=0).round() if enlarge else size
    matrix = shift(*(frame - 1) / 2) @ rotation(degrees) @ shift(*(1 - size) / 2)
    return cv2.warpAffine(pixels, matrix[:2], frame.astype(int), borderValue=(fill,) * 3), matrix


def photographed(page, quad):
    table = cv2.resize(np.random.default_rng(1).uniform(40, 110, (9, 7, 3)), (900, 1200))
    matrix = cv2.getPerspectiveTransform(np.float32(corners((WIDTH, HEIGHT))), np.float32(quad))
    sheet = (as_rgb(page) * 0.85).astype(np.uint8)
    return cv2.warpPerspective(
        sheet, matrix, (900, 1200), table.astype(np.uint8), borderMode=cv2.BORDER_TRANSPARENT
    )


def stacked(pages, **options):
    return aligned(Page(**options), [Loaded(page) for page in pages])


def alone(page, **options):
    """The placement, and the clockwise angle that its matrix undoes."""
    reference, (placement,) = stacked([page], **options)
    (a, _), (b, _) = placement.matrix[:2, :2]
    return placement, -np.degrees(np.arctan2(b, a * reference.aspect))


def drawn(page, **options):
    reference, placements = stacked([page], **options)
    return draw(Loaded(page), placements[0], Region.whole((round(400 * reference.aspect), 400)))


BLOCK = np.array([[LEFT, TOP], [LEFT + MEASURE, TOP + (LINES - 1) * PITCH]])
BOOK = [text(seed) for seed in range(3)]
QUADS = [
    [[210, 160], [760, 240], [820, 1080], [90, 980]],
    [[150, 170], [760, 172], [764, 1030], [146, 1028]],
]


@pytest.mark.parametrize("degrees", [-14.6, -3.3, 0.25, 8.1])
@pytest.mark.parametrize(("fill", "enlarge"), [(255, True), (0, True), (30, False)])
@pytest.mark.parametrize("page", [BOOK[0], raw(BOOK[1]), score(range(100, 830, 80))])
def test_a_known_turn_is_found_and_never_taken_for_perspective(page, degrees, fill, enlarge):
    placement, angle = alone(turned(page, degrees, fill, enlarge)[0])
    assert angle == pytest.approx(degrees, abs=0.1)
    assert placement.fields["skew"] == pytest.approx(angle, abs=0.001)
    assert placement.matrix[2] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("degrees", [92, -87, 178])
@pytest.mark.parametrize("page", [BOOK[0], score(range(100, 830, 80))])
def test_a_page_is_set_upright(page, degrees):
    assert alone(turned(page, degrees)[0])[1] == pytest.approx(degrees, abs=0.1)


def test_turning_can_be_forbidden():
    assert alone(turned(BOOK[0], 180)[0], turn=False)[0].fields["turned"] == 0


def test_a_whole_book_that_seems_upside_down_is_taken_to_be_in_another_script():
    _, placements = stacked([turned(page, 180)[0] for page in BOOK])
    assert [placement.fields["turned"] for placement in placements] == [0, 0, 0]


def test_left_and_right_pages_and_other_resolutions_coincide():
    larger = cv2.resize(text(4), None, fx=2, fy=2)
    askew, turn = turned(text(5), 9)
    pages = [BOOK[0], text(6, left=60, top=150), text(7, left=170, top=95), larger, askew]
    moves = [np.eye(3), shift(-50, 20), shift(60, -35), resized(2), turn]
    _, placements = stacked(pages)
    blocks = [moved(p.matrix @ move, BLOCK) for p, move in zip(placements, moves, strict=True)]
    assert np.ptp(blocks, axis=0).max() < 0.004
    assert [placement.fields["side"] for placement in placements[1:3]] == ["right", "left"]


@pytest.mark.parametrize("lines", [range(6), range(9, LINES), [8]], ids=str)
@pytest.mark.parametrize("factor", [1, 2])
def test_short_pages_keep_their_scale_and_place(lines, factor):
    short = cv2.resize(text(9, lines), None, fx=factor, fy=factor)
    _, (full, *_, placement) = stacked([*BOOK, short])
    block = moved(placement.matrix @ resized(factor), BLOCK)
    assert block == pytest.approx(moved(full.matrix, BLOCK), abs=0.008)


def test_lines_after_a_gap_slide_onto_the_common_ones():
    spaced = text(8, [*range(9), *np.arange(9.4, 22)])
    _, (full, *_, placement) = stacked([*BOOK, spaced])
    assert placement.carry(np.array([[320, TOP + 15.4 * PITCH - 5]])) == pytest.approx(
        full.carry(np.array([[320, TOP + 15 * PITCH - 5]])), abs=0.002
    )
    assert stacked([*BOOK, spaced], slide=False)[1][-1].bend is None


def test_staves_at_different_heights_stack_line_on_line():
    heights = np.arange(100, 830, 80) + np.random.default_rng(0).integers(-7, 8, (4, 10))
    pages = [score(middles, seed) for seed, middles in enumerate(heights)]
    reference, placements = stacked(pages)
    assert {(p.fields["kind"], p.fields["lines"]) for p in placements} == {("score", 10)}
    for line in (-12, 0, 12):
        landed = [
            placement.carry(np.column_stack([np.full(10, 300), middles + line]))
            for placement, middles in zip(placements, heights, strict=True)
        ]
        assert np.ptp(landed, axis=0).max() * reference.height < 1


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        (text(lines=[]), "blank"),
        (raw(text(lines=[])), "blank"),
        (plate(), "plate"),
        (turned(plate(), 4, enlarge=False)[0], "plate"),
    ],
)
def test_blank_pages_and_plates_are_used_but_left_alone(page, kind):
    _, (full, *_, placement) = stacked([*BOOK, page])
    assert (placement.fields["kind"], placement.fields["skew"]) == (kind, 0)
    assert placement.bend is None
    assert moved(placement.matrix, BLOCK) == pytest.approx(moved(full.matrix, BLOCK), abs=0.05)


def test_evening_spares_the_tones_of_a_plate():
    layer = drawn((plate() * 0.9).astype(np.uint8))
    assert layer.pixels[130:270, 90:190].mean() == pytest.approx(125, abs=12)


def test_paper_is_evened_or_kept_and_the_border_stays_out():
    scan = raw(BOOK[0])
    even, kept = (drawn(scan, paper=paper, margin=0.2) for paper in ("even", "keep"))
    margins = even.weight > 0
    margins[70:330, np.ptp(even.pixels[100:300, :, 1], axis=0) > 60] = False
    assert margins.mean() > 0.1
    assert even.pixels[margins].min() > 240
    assert 120 < kept.pixels[margins].min() < kept.pixels[margins].max() < 236


def test_clean_white_pages_are_not_evened_and_cover_any_margin():
    assert alone(BOOK[0])[0].paper is None
    layer = drawn(BOOK[0], margin=0.3)
    assert layer.weight is None
    inked = np.flatnonzero(layer.pixels.min(axis=1) < 200)
    assert inked[[0, -1]] / 400 == pytest.approx([0.3, 0.7], abs=0.01)


def test_light_ink_on_dark_paper_aligns_and_keeps_its_colour():
    blue = np.array([20, 50, 120])
    blueprint = (blue + (255 - as_rgb(turned(BOOK[0], 3)[0])) / 255 * (255 - blue)).astype(np.uint8)
    assert alone(blueprint)[1] == pytest.approx(3, abs=0.1)
    assert np.median(drawn(blueprint).pixels, axis=(0, 1)) == pytest.approx(blue, abs=2)


@pytest.mark.parametrize("degrees", [0, 2.5, 90])
def test_a_spread_is_split_on_request_and_a_single_page_is_not(degrees):
    spread = np.hstack([text(1, left=140), text(2, left=80)])
    spread[:, WIDTH - 3 : WIDTH + 3] = 90
    spread, turn = turned(spread, degrees)
    page = Page(split=True)
    found = [*page.locate(Loaded(spread), Hints()), *page.locate(Loaded(BOOK[0]), Hints())]
    reference = page.reference(found, None)
    left, right, single = (page.place(leaf, reference) for leaf in found)
    for half, side, offset in [(left, "left", 30), (right, "right", WIDTH - 30)]:
        assert half.fields["side"] == side
        assert half.fields["skew"] == pytest.approx(degrees % 90, abs=0.1)
        block = moved(half.matrix @ turn @ shift(offset, 0), BLOCK)
        assert block == pytest.approx(moved(single.matrix, BLOCK), abs=0.005)
    assert moved(np.linalg.inv(turn), left.outline)[:, 0].max() < WIDTH + 3
    assert len(Page().locate(Loaded(spread), Hints())) == 1


def test_a_wide_page_with_no_fold_stays_whole():
    assert len(Page(split=True).locate(Loaded(BOOK[0][:500]), Hints())) == 1


@pytest.mark.parametrize("quad", [*QUADS, np.roll(QUADS[0], 2, axis=0)])
def test_a_photographed_sheet_fills_the_canvas(quad):
    placement, _ = alone(photographed(BOOK[0], quad))
    assert moved(placement.matrix, quad) == pytest.approx(UNIT_SQUARE, abs=0.01)


def test_the_table_does_not_show_past_a_curled_edge():
    curled = cv2.ellipse(BOOK[0].copy(), (WIDTH, 450), (9, 300), 0, 0, 360, 0, -1)
    pixels = drawn(photographed(curled, QUADS[0])).pixels
    assert pixels[:, -20:].min() > 245 and pixels[:20].min() > 245
    assert pixels[100:300].min() < 128


def test_a_photographed_sheet_joins_scans_by_its_print():
    _, (scan, *_, photo) = stacked([*BOOK, photographed(text(5), QUADS[1])])
    onto = cv2.getPerspectiveTransform(np.float32(corners((WIDTH, HEIGHT))), np.float32(QUADS[1]))
    assert moved(photo.matrix @ onto, BLOCK) == pytest.approx(moved(scan.matrix, BLOCK), abs=0.01)


def test_corners_given_by_hand_are_obeyed():
    page, quad = Page(), np.array([[40, 60], [600, 30], [620, 860], [20, 800.0]])
    (leaf,) = page.locate(Loaded(BOOK[0]), Hints(corners=quad))
    placement = page.place(leaf, page.reference([leaf], None))
    assert moved(placement.matrix, quad) == pytest.approx(UNIT_SQUARE, abs=0.002)
    with pytest.raises(Unusable, match="clockwise"):
        page.locate(Loaded(BOOK[0]), Hints(corners=quad[[0, 2, 1, 3]]))


@pytest.mark.parametrize("aspect", [0.4, 2])
def test_a_given_aspect_adds_paper_and_distorts_nothing(aspect):
    reference, (placement,) = aligned(Page(), [Loaded(BOOK[0])], aspect)
    across, down = np.linalg.norm(placement.matrix[:2, :2], axis=1)
    assert (reference.aspect, across * aspect) == pytest.approx((aspect, down))
    assert (np.abs(moved(placement.matrix, BLOCK) - 0.5) < 0.45).all()


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (700, 3, 3), (20, 20, 3), (90, 60)])
@pytest.mark.parametrize("split", [False, True])
def test_any_image_can_be_placed(shape, split):
    noise = np.random.default_rng(0).integers(0, 65536, shape, np.uint16)
    for pixels in (noise, np.zeros(shape, np.uint8), np.full(shape, 255, np.uint8)):
        reference, (placement,) = stacked([pixels], split=split)
        assert reference.height >= 1
        assert np.isfinite(np.linalg.inv(placement.matrix)).all()


def test_the_reference_repeats():
    assert pickle.dumps(stacked(BOOK)[0]) == pickle.dumps(stacked(BOOK)[0])


@needs_data
def test_real_photographs_meet_their_marked_corners():
    marks = sorted((DATA / "page-photos").glob("*.corners.json"))
    assert marks
    for path in marks:
        given = json.loads(path.read_text())
        source = opened(path.with_name(given["image"]))
        _, (placement,) = aligned(Page(), [source])
        found = moved(np.linalg.inv(placement.matrix), UNIT_SQUARE)
        assert np.linalg.norm(found - given["corners"], axis=1).max() < 0.015 * np.hypot(
            *source.size
        )


@needs_data
def test_raw_scans_stack_in_clean_margins():
    sources = [opened(path) for path in sorted((DATA / "book-colour-arsace").glob("*.jpeg"))[:6]]
    reference, placements = aligned(Page(), sources)
    assert [placement.fields["side"] for placement in placements] == ["left", "right"] * 3
    mean = plain_mean(sources, placements, (round(600 * reference.aspect), 600)).mean(axis=2)
    assert np.percentile(mean[20:-20, np.r_[5:25, -25:-5]], 1) > 240
    for third in np.split(mean[60:540, 100:-100].mean(axis=1), 3):
        assert np.ptp(third) > 40
