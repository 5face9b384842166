import cv2
import numpy as np
import pytest
from scipy import ndimage

from exhibit.core.draw import Layer
from exhibit.core.picture import Plate
from exhibit.finish.equalize import Equalize
from exhibit.finish.grain import Grain
from exhibit.finish.levels import Levels
from exhibit.finish.mono import Mono
from exhibit.finish.sharpen import Sharpen
from exhibit.finish.texture import Texture
from exhibit.finish.tone import Tone
from exhibit.measure.detail import detail

SKIN = np.array([0.8, 0.62, 0.52], np.float32)


def ramp(low=0.0, high=1.0, width=768):
    return np.tile(np.linspace(low, high, width, dtype=np.float32), (24, 1))


def through(finish, colour, *means):
    return finish.apply([Plate(colour)], means)[0].whole(max(colour.shape)).colour


def test_levels_is_the_straight_stretch():
    np.testing.assert_allclose(through(Levels(clip=0), ramp(0.3, 0.6))[..., 1], ramp(), atol=0.004)


def test_levels_keeps_hue_and_saturation():
    colour = ramp(0.4, 0.9)[..., None] * SKIN
    toned = through(Levels(), colour)[:, 20:-20]
    assert toned.max() > 0.95
    np.testing.assert_allclose(
        toned / toned[..., :1], np.broadcast_to(SKIN / SKIN[0], toned.shape), atol=1e-3
    )


def test_levels_by_channel_removes_a_cast():
    toned = through(Levels(channels="rgb"), ramp(0.4, 0.9)[..., None] * SKIN)
    assert np.ptp(toned, axis=2).max() < 1e-4


@pytest.mark.parametrize("finish", [Levels(), Equalize(), Tone(contrast=2)])
def test_pictures_given_together_share_one_scale(finish):
    plates = [Plate(ramp(0.2, 0.5)), Plate(ramp(0.5, 0.8))]
    dark, light = (each.whole(768).colour for each in finish.apply(plates))
    assert dark.max() == pytest.approx(light.min(), abs=1e-3)
    assert dark.max() == pytest.approx(0.5, abs=0.03)


def test_equalize_maps_each_tone_to_its_rank():
    tones = np.sort(np.random.default_rng(0).normal(0.45, 0.05, 768)).astype(np.float32)
    toned = through(Equalize(), np.tile(tones, (24, 1)))[0, :, 0]
    np.testing.assert_allclose(toned, np.linspace(0, 1, 768), atol=0.02)


@pytest.mark.parametrize("finish", [Levels(clip=0), Equalize(), Equalize(scope="local")])
def test_a_faint_ramp_is_spread_without_bands(finish):
    """It spans ten 8-bit levels, so any rounding on the way would leave steps."""
    toned = through(finish, ramp(0.48, 0.52))[12, :, 0]
    assert np.ptp(toned) > 0.7
    assert np.abs(np.diff(toned)).max() < 2 / 255
    assert len(np.unique(toned)) > 750


def test_equalize_never_bleaches_the_brightest_colour():
    colour = ramp(0.4, 0.9)[..., None] * SKIN
    red, _, blue = through(Equalize(), colour)[0, -1]
    assert red > 0.95 and blue / red == pytest.approx(SKIN[2] / SKIN[0], abs=0.05)
    np.testing.assert_allclose(through(Equalize(strength=0), colour), colour, atol=1e-3)


def averaged(members):
    maps = [detail(Layer(member)).pixels / 65535 for member in members]
    mean = np.mean(members, axis=0).astype(np.float32) / 255
    return mean, {"detail": np.mean(maps, axis=0).astype(np.float32)}


def roughness(grey):
    return (grey - ndimage.gaussian_filter(grey, 2)).std()


def test_texture_restores_roughness_only_where_the_members_have_it():
    members = np.full((36, 256, 512), 128.0)
    members[..., :256] += np.random.default_rng(0).normal(0, 8, (36, 256, 256))
    members = members.round().astype(np.uint8)
    mean, means = averaged(members)
    textured = through(Texture(), mean, means)[..., 0]
    typical = roughness(members[0, :, :230] / 255)
    assert roughness(mean[:, :230]) < 0.2 * typical
    assert 0.6 * typical < roughness(textured[:, :230]) < 1.2 * typical
    np.testing.assert_allclose(textured[:, 300:], mean[:, 300:], atol=1e-4)


def test_texture_draws_no_halo_round_an_outline_that_wanders():
    edges = np.random.default_rng(0).normal(256, 5, 40)
    members = [np.tile(np.where(np.arange(512) < edge, 60, 200), (256, 1)) for edge in edges]
    mean, means = averaged(np.array(members, np.uint8))
    textured = through(Texture(), mean, means) * 255
    assert 58 < textured.min() < textured.max() < 202


def test_texture_does_not_hatch_where_outlines_cross():
    members = np.full((200, 128, 512), 60, np.uint8)
    for member, ends in zip(
        members, np.random.default_rng(0).integers(0, 512, (200, 5, 2)), strict=True
    ):
        for top, bottom in ends.tolist():
            cv2.line(member, (top, -40), (bottom, 170), 200, 30, cv2.LINE_AA)
    mean, means = averaged(members)
    assert roughness(through(Texture(), mean, means)[..., 0]) < 1.15 * roughness(mean)


def test_texture_leaves_a_single_image_alone():
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(128, 40, (256, 512)), 1)
    mean, means = averaged(noise[None].astype(np.uint8))
    np.testing.assert_allclose(through(Texture(), mean, means)[..., 0], mean, atol=0.5 / 255)


def test_sharpen_is_an_unsharp_mask():
    grey = 0.5 + 0.01 * np.sin(ramp(0, 150))
    expected = 2 * grey - ndimage.gaussian_filter(grey, 0.005 * 768, mode="mirror")
    sharpened = through(Sharpen(amount=1, radius=0.005), grey)[..., 0]
    np.testing.assert_allclose(sharpened, expected, atol=2e-4)


def test_tone():
    colour = ramp(0.2, 0.9)[..., None] * SKIN
    np.testing.assert_allclose(through(Tone(contrast=1), colour), colour, atol=1e-3)
    assert np.ptp(through(Tone(saturation=0), colour), axis=2).max() < 1e-4
    steep = through(Tone(contrast=2), ramp())[0, :, 0]
    assert (steep[394] - steep[374]) * 767 / 20 == pytest.approx(2, abs=0.01)
    brighter = through(Tone(contrast=1, exposure=1), ramp())[0, :, 0]
    assert (brighter[40] / (40 / 767)) ** 2.2 == pytest.approx(2, abs=0.1)
    red, green, blue = through(Tone(warmth=0.5), ramp())[0, 384]
    assert red > green > blue


def test_a_duotone_runs_from_the_ink_to_the_paper():
    toned = through(Mono(dark="navy", light="#ffcc00"), ramp())[0]
    np.testing.assert_allclose(toned, np.linspace((0, 0, 128 / 255), (1, 0.8, 0), 768), atol=1e-5)


def test_a_tint_keeps_the_lightness():
    toned = through(Mono(tint="tan"), ramp())
    np.testing.assert_allclose(cv2.cvtColor(toned, cv2.COLOR_RGB2GRAY), ramp(), atol=1e-4)
    assert toned[0, 384, 0] > toned[0, 384, 2] + 0.1


def test_grain_has_the_strength_asked_for():
    grey = np.full((400, 400), 0.5, np.float32)
    first, second = (through(Grain(amount=0.05, size=0.005, seed=seed), grey) for seed in (0, 1))
    assert first.std() == pytest.approx(0.05, rel=0.02)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.03
