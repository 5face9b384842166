import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, rotate

from exhibit.core.draw import Layer
from exhibit.core.pixels import Loaded
from exhibit.measure.gist import gist
from exhibit.measure.scene import description, scene_of, view_of
from exhibit.measure.spectrum import lightness, local_powers, power, whole_power
from tests.scenery import grating, noise
from tests.support import DATA, needs_data, opened


def fields(image):
    return scene_of(view_of(Loaded(image))).fields


def peak(spectrum):
    y, x = np.subtract(np.unravel_index(spectrum.argmax(), spectrum.shape), len(spectrum) // 2)
    return max((x, y), (-x, -y))


@pytest.mark.parametrize("shape", [(256, 256), (128, 128), (300, 450), (512, 512)])
@pytest.mark.parametrize("slope", [0, 1, 2, 3])
def test_made_up_noise_gives_its_slope_back(slope, shape):
    found = [fields(noise(slope, seed, shape))["slope"] for seed in range(4)]
    assert np.mean(found) == pytest.approx(slope, abs=0.15)


@pytest.mark.parametrize("cycles", [(20, 0), (0, 33), (12, -40)])
def test_a_grating_peaks_at_its_frequency_and_holds_its_variance(cycles):
    image = lightness(grating(*cycles))
    assert peak(power(image)) == cycles
    assert power(image).sum() == pytest.approx(image.var(), rel=0.01)


def test_the_frame_adds_no_cross():
    sky = np.linspace(0, 1, 256, dtype=np.float32)[:, None].repeat(256, axis=1)
    bare = np.abs(np.fft.fft2(sky))[40, 0] ** 2 / sky.size**2
    assert power(sky)[128 + 40, 128] < bare / 10_000


def test_the_border_of_what_is_covered_is_no_edge():
    pixels, weight = np.zeros((2, 256, 256), np.uint8)
    pixels[:150], weight[:150] = 200, 255
    assert whole_power(Layer(pixels, weight)).sum() < whole_power(Layer(pixels)).sum() / 10_000


def test_local_spectra_tell_places_apart_on_a_wide_canvas():
    spectra = local_powers(Layer(np.hstack([grating(16, 0), grating(0, 16)])), 4)
    (across, zero), (nought, down) = peak(spectra[1, 0]), peak(spectra[1, 3])
    assert across == down > 0 == zero == nought


def test_amplitude_follows_contrast_and_orientation():
    level = noise(stretch=4)
    found, turned = fields(level), fields(level.T.copy())
    assert found["horizontal"] > 1.2 > 0.85 > found["vertical"]
    assert turned["vertical"] == pytest.approx(found["horizontal"], rel=0.1)
    assert fields(level // 2)["amplitude"] == pytest.approx(found["amplitude"] / 2, rel=0.02)


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (256, 256, 3)])
def test_a_blank_image_of_any_shape_has_numbers(shape):
    image = np.full(shape, 90, np.uint8)
    assert np.isfinite([*fields(image).values()]).all()
    assert np.isfinite(np.concatenate(description(image))).all()


def test_gist_says_where_each_direction_lies():
    image = np.vstack([grating(40, 0)[:128], grating(0, 40)[128:]])
    cells = gist(lightness(image), 256)
    strongest = [np.unravel_index(cells[row, 1].argmax(), (4, 8)) for row in (0, 3)]
    assert strongest == [(1, 0), (1, 4)]


def test_a_description_repeats_to_the_last_bit():
    held = [(np.empty(4 * n + 1), description(noise())[0].tobytes()) for n in range(8)]
    assert len({each for _, each in held}) == 1


def test_a_mirror_image_is_described_alike():
    image = rotate(noise(stretch=4), 30, reshape=False, mode="mirror")
    image[:, :100] = gaussian_filter(image, 3)[:, :100]
    for one, other in zip(description(image), description(image[:, ::-1].copy()), strict=True):
        assert np.abs(one - other).max() < 0.05 * np.ptp(one)


@needs_data
def test_the_shipped_scales_place_photographs():
    def median(folder, name):
        files = sorted((DATA / folder).iterdir())[:12]
        return np.median([scene_of(view_of(opened(file))).fields[name] for file in files])

    assert median("scenes15-rooms/Office", "naturalness") < 0.4  # no rooms were fitted on
    assert median("scenes15-rooms/Office", "openness") < 0.4
    assert median("scenes8/forest", "naturalness") > 0.6 < median("scenes8/coast", "openness")
