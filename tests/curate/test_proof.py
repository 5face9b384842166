import base64
import csv
import io
import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from exhibit import load_show, render
from exhibit.core.errors import Mistake
from exhibit.curate.proof import proof
from exhibit.curate.proof.resemblance import near_pairs, outlying, strangeness
from tests.curate.desk import CHROMIUM_FLAGS, cloud, clouds, drawn, show_file, snapshot, write_table
from tests.studio.visitors.kiosk import Kiosk, written

HOSTILE = ["</script><script>document.title='run'</script>", "{0.__class__}", "../../x", "=SUM(1)"]
HOSTILE_FILES = [
    "<img src=x onerror=alert(1)>.png",
    "{0.__class__}.png",
    "=SUM(1).png",
    'a": b.png',
]
SHOW = """\
title: "<script>alert(1)</script> {{ 7 * 7 }}"
works:
  "../<b>rooms": {series: rooms, by: room, caption: "{group}"}
  sitters: {series: sitters}
series:
  rooms:
    images: rooms
    metadata: rooms/t.csv
    overrides: {"3": {turn: 180}}
  sitters:
    images: sitters
    align: face
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proof")
    rooms = clouds(folder / "rooms", 20)
    for seed, name in enumerate(HOSTILE_FILES, 20):
        cloud(seed).save(rooms / name)
    cloud(5).resize((96, 80)).save(rooms / "copy.jpg", quality=90)
    Image.new("RGB", (48, 40), "red").save(rooms / "red.png")
    (rooms / "broken.png").write_text("not a picture")
    names = [*(f"{n}.png" for n in range(20)), "broken.png"]
    rows = [
        {"file": name, "room": HOSTILE[n % 4], "credit": "<i>Lent</i>"}
        for n, name in enumerate(names)
    ]
    write_table(rooms / "t.csv", rows)
    drawn("portraits", folder / "sitters", range(2))
    cloud(1, (200, 100)).save(folder / "sitters" / "faceless.png")
    proof(show_file(folder, SHOW), folder / "out")
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(params=[1400, 360])
def page(browser, folder, tmp_path, request):
    """The page by itself, as a colleague would get it. It may ask for nothing and raise nothing."""
    file = shutil.copy(folder / "out" / "index.html", tmp_path)
    page, troubles = browser.new_page(viewport={"width": request.param, "height": 800}), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
    page.on("request", lambda asked: troubles.append(asked.url))
    page.goto(url := (tmp_path / file).as_uri())
    yield page
    page.close()
    assert troubles == [url]


def sheets_in(file):
    return json.loads(re.search(r'id="sheets">(.*?)</script>', file.read_text())[1])


def test_it_fits_and_names_stay_text(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.title() == "<script>alert(1)</script> {{ 7 * 7 }}: proof"
    assert set(HOSTILE) < set(page.locator("#pictures .title").all_inner_texts())
    assert set(HOSTILE_FILES) < set(page.locator(".sheet .card label").all_inner_texts())
    assert "Credit: <i>Lent</i>" in page.inner_text(".credits")
    room = page.locator(".field figure", has_text="document.title").inner_text()
    assert "5 in use" in room
    assert "17% set aside (1)" in room
    assert "no face was found" in page.inner_text(".sheet[data-sheet='1'] .aside")


def test_ticks_and_clicks_give_overrides_that_work(page, folder):
    page.get_by_label(f"Leave out {HOSTILE_FILES[3]}").first.check()
    page.locator(".aside .card", has_text="faceless").locator(".frame").click()
    image = page.locator(".stage img")
    box = image.bounding_box()
    for across in (0.3, 0.6):
        image.click(position={"x": across * box["width"], "y": box["height"] / 2})
    page.click("#picker .close")
    page.click("#open-overrides")
    rooms, sitters = (each.input_value() for each in page.locator("textarea").all())

    pasted = SHOW.replace('    overrides: {"3": {turn: 180}}\n', rooms) + sitters
    show = load_show(show_file(folder, pasted, "pasted.yaml"))
    assert show.series["rooms"].overrides["3.png"].turn == 180
    points = show.series["sitters"].overrides["faceless.png"].points
    np.testing.assert_allclose(points, [[59.5, 49.5], [119.5, 49.5]], atol=1)
    aside = render(show, folder / "stills", size="40x40").set_aside
    assert {row.source for row in aside} == {"rooms/broken.png", f"rooms/{HOSTILE_FILES[3]}"}


def test_ten_thousand_members_put_few_cards_on_the_page(browser, folder, tmp_path):
    file = folder / "out" / "index.html"
    sheets = sheets_in(file)
    card = sheets[0]["cards"][0]
    sheets[0]["cards"] = [card | {"name": f"n{number}.png"} for number in range(10_000)]
    head, _, rest = file.read_text().partition('id="sheets">')
    grown = f'{head}id="sheets">{json.dumps(sheets)}{rest[rest.index("</script>") :]}'
    (tmp_path / "grown.html").write_text(grown)
    page = browser.new_page()
    page.goto((tmp_path / "grown.html").as_uri())
    assert page.locator(".card").count() < 100
    page.locator("[type=search]").first.fill("n9999")
    assert page.locator(".sheet[data-sheet='0'] .card").all_inner_texts() == ["n9999.png"]


def test_the_audit_finds_the_outlier_and_the_near_duplicate(folder):
    sheet = sheets_in(folder / "out" / "index.html")[0]
    names = [card["name"] for card in sheet["cards"]]
    assert (names[0], sheet["outliers"][0]) == ("red.png", 0)
    assert [{names[each] for each in pair} for pair in sheet["twins"]] == [{"5.png", "copy.jpg"}]


def test_the_table_holds_no_formula_and_no_name_makes_a_file(folder):
    assert {file.name for file in (folder / "out").iterdir()} == {"index.html", "members.csv"}
    with (folder / "out" / "members.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert len(rows) == 30
    assert {"'=SUM(1)", "'=SUM(1).png"} < {cell for row in rows for cell in row.values()}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_a_proof_among_the_images_neither_joins_them_nor_overwrites(tmp_path):
    file = show_file(clouds(tmp_path, 3), "series: {a: .}")
    assert [len(proof(file, tmp_path).inputs) for _ in range(2)] == [3, 3]
    (tmp_path / "index.html").write_text("<!doctype html>my own site")
    before = snapshot(tmp_path)
    with pytest.raises(Mistake, match="will not be written over"):
        proof(file, tmp_path)
    assert snapshot(tmp_path) == before


def test_a_show_with_no_picture_still_says_why(tmp_path):
    (tmp_path / "a.png").write_text("not a picture")
    assert not proof(show_file(tmp_path, "series: {a: .}"), tmp_path).pictures
    assert "not an image in a known format" in (tmp_path / "index.html").read_text()


def test_it_holds_only_the_average_of_visitors(tmp_path):
    file = show_file(tmp_path, json.dumps(written()))
    kiosk = Kiosk(tmp_path / "show.data")
    for number in range(5):  # one white visitor among black ones
        kiosk.join(number, frame=np.full((40, 32, 3), 255 * (number == 4), np.uint8))
    proof(file, tmp_path)
    page = (tmp_path / "index.html").read_text()
    (picture,) = re.findall(r"data:image/jpeg;base64,([^\"]+)", page)
    mean = np.mean(Image.open(io.BytesIO(base64.b64decode(picture))))
    assert mean == pytest.approx(255 / 5, abs=2)
    assert not any(ticket.code in page for ticket in kiosk.tickets.values())
    assert len((tmp_path / "members.csv").read_text().splitlines()) == 1


def test_a_file_that_waits_for_approval_is_not_shown(tmp_path):
    file = show_file(tmp_path, "series: {a: {images: p, approve: yes}}")
    for first in (0, 2):
        clouds(tmp_path / "p", 2, first)
        proof(file, tmp_path)
    held = [card for card in sheets_in(tmp_path / "index.html")[0]["cards"] if "reason" in card]
    assert [set(card) for card in held] == [{"name", "file", "reason"}] * 2


def test_resemblance_across_blocks_and_among_equals():
    rows = np.random.default_rng(0).normal(size=(1200, 30))
    rows[1100] = rows[3] + 0.01
    rows[7] *= 5
    assert near_pairs(rows) == [(3, 1100)]
    assert strangeness(rows).argmax() == 7
    assert not outlying(strangeness(np.ones((5, 3)))).any()
