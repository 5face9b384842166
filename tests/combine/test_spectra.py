import numpy as np
import pytest

import exhibit
from exhibit.combine.moments import Totals, terms_of
from exhibit.combine.signatures import SHARES, Contours, levels
from exhibit.combine.spectra import mean_spectra
from exhibit.core.draw import Layer
from exhibit.measure.spectrum import frequencies, whole_power
from tests.scenery import grating, noise, saved, two_kinds


def composites(folder, work, box=(256, 256), **series):
    show = exhibit.make_show({"series": {"s": {"images": folder, **series}}, "works": {"w": work}})
    with exhibit.Studio(show, box) as studio:
        return list(studio.composites())


def test_sums_give_the_mean_power():
    layers, totals = [Layer(noise(slope, slope)) for slope in range(4)], Totals()
    for layer in layers:
        totals.add(terms_of(layer, ["spectrum"]))
    expected = np.mean([*map(whole_power, layers)], axis=0)
    np.testing.assert_allclose(mean_spectra(totals["spectrum"], None)[0, 0], expected, 1e-3, 1e-12)


def test_contours_hold_their_shares_of_the_energy():
    spread = 20
    spectrum = np.exp(-(frequencies(256)[0] ** 2) / (2 * spread**2))
    assert levels(spectrum) == pytest.approx(1 - np.array(SHARES), abs=0.005)
    ray = Contours(spectrum, reach=64).whole(512).colour[256, 256:].max(axis=1)
    for share in SHARES:
        radius = round(4 * spread * np.sqrt(-2 * np.log(1 - share)))
        assert abs(ray[radius - 10 : radius + 11].argmax() - 10) <= 2


def test_a_grating_glows_where_it_should(tmp_path):
    (picture,) = composites(saved(tmp_path, [grating(40, 16)]), {"method": "spectrum"})
    light = picture.draw().colour.sum(axis=2)[:, 128:]
    assert np.unravel_index(light.argmax(), light.shape) == pytest.approx((143.5, 39.5), abs=1)


def test_the_first_component_sets_level_against_upright(tmp_path):
    first, second = composites(two_kinds(tmp_path), {"method": {"spectrum": {"components": 2}}})
    colour = first.draw().colour
    warmth = colour[..., 0] - colour[..., 2]
    assert (first.label, second.label) == ("1", "2")
    assert warmth[128, 150] * warmth[150, 128] < -0.01


def test_one_image_has_no_components(tmp_path):
    (blank,) = composites(saved(tmp_path, [noise()]), {"method": {"spectrum": {"components": 3}}})
    assert not blank.draw().colour.any()


def test_scene_fields_select_and_group(tmp_path):
    folder = saved(tmp_path, [noise(1, 0), noise(1, 1), noise(2.2), noise(3)])
    groups = {each.group: each.count for each in composites(folder, {"by": "slope"})}
    assert groups == {"fine": 2, "usual": 1, "broad": 1}
    assert composites(folder, {"where": {"slope": {"from": 2}}})[0].count == 2


@pytest.mark.parametrize("by", [{"clusters": {"count": 2}}, {"tour": {"steps": 2, "window": 5}}])
def test_gist_is_a_likeness(tmp_path, by):
    by = {name: options | {"likeness": "gist"} for name, options in by.items()}
    groups = [each.origins[0][1].members for each in composites(two_kinds(tmp_path), {"by": by})]
    folders = sorted({member.fields["folder"].text for member in group} for group in groups)
    assert folders in ([{"level"}, {"upright"}], [{"upright"}, {"level"}])
