import io
import struct

import cv2
import numpy as np
import pillow_heif
import pytest
import pyvips
from PIL import Image, ImageCms

from exhibit.core.pixels import eight_bit
from tests.sources.stills import NOISE, PICTURE, error, loaded, saved


def p3_profile():
    image = pyvips.Image.black(1, 1, bands=3).copy(interpretation="srgb")
    return image.icc_transform("p3", input_profile="srgb").get("icc-profile-data")


def in_p3(pixels):
    """By the published matrix from linear sRGB to linear Display P3."""
    matrix = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
    light = ((pixels / 255 + 0.055) / 1.055) ** 2.4 @ np.transpose(matrix)
    return np.rint((1.055 * light ** (1 / 2.4) - 0.055) * 255).astype(np.uint8)


def linear_grey_profile():
    white = struct.pack(">3i", 63190, 65536, 54061)
    tags = struct.pack(">I4sII4sII", 2, b"wtpt", 156, 20, b"kTRC", 176, 16)
    body = tags + b"XYZ " + bytes(4) + white + b"curv" + struct.pack(">IIHH", 0, 1, 256, 0)
    head = struct.pack(">I4xI12s12x4s28x", 192, 0x2100000, b"mntrGRAYXYZ ", b"acsp") + white
    return head.ljust(128, b"\0") + body


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "avif", "heic"])
def test_an_embedded_profile_is_applied(tmp_path, kind):
    assert error(in_p3(PICTURE), PICTURE) > 5
    assert (
        error(loaded(saved(tmp_path, kind, in_p3(PICTURE), icc_profile=p3_profile())), PICTURE)
        < 2.5
    )


def test_the_profile_of_a_jp2_is_applied(tmp_path):
    file, profile = saved(tmp_path, "jp2", in_p3(PICTURE)), p3_profile()
    data = file.read_bytes()
    header, colour = data.index(b"jp2h") - 4, data.index(b"colr") - 4
    box = struct.pack(">I4s3B", 11 + len(profile), b"colr", 2, 0, 0) + profile
    length = struct.pack(">I", colour - header + len(box))
    file.write_bytes(data[:header] + length + data[header + 4 : colour] + box + data[colour + 15 :])
    assert error(loaded(file), PICTURE) < 1


def test_a_profile_keeps_sixteen_bits(tmp_path):
    image = pyvips.Image.new_from_array(in_p3(PICTURE) * np.uint16(257), interpretation="rgb16")
    image.tiffsave(str(tmp_path / "a.tif"), profile="p3")
    pixels = loaded(tmp_path / "a.tif")
    assert error(pixels, PICTURE) < 1
    assert len(np.unique(pixels)) > 1000


@pytest.mark.parametrize(("kind", "level"), [("jpg", np.uint8(55)), ("png", np.uint16(55 * 257))])
def test_a_grey_profile_is_applied(tmp_path, kind, level):
    file = saved(tmp_path, kind, np.full((8, 8), level), icc_profile=linear_grey_profile())
    assert int(eight_bit(loaded(file))[4, 4]) == pytest.approx(128, abs=1)


def test_a_broken_profile_is_ignored(tmp_path):
    assert error(loaded(saved(tmp_path, "jpg", icc_profile=p3_profile()[:140])), PICTURE) < 2


@pytest.mark.parametrize("kind", ["jpg", "tif"])
@pytest.mark.parametrize("embedded", [True, False])
def test_cmyk_matches_little_cms(tmp_path, kind, embedded):
    inks = pyvips.Image.new_from_array(PICTURE, interpretation="srgb").icc_transform(
        "cmyk", input_profile="srgb"
    )
    profile, image = inks.get("icc-profile-data"), Image.fromarray(inks.numpy(), "CMYK")
    expected = ImageCms.profileToProfile(
        image,
        io.BytesIO(profile),
        ImageCms.createProfile("sRGB"),
        1,
        "RGB",
        flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
    )
    file = saved(tmp_path, kind, image, **({"icc_profile": profile} if embedded else {}))
    assert error(loaded(file), np.asarray(expected)) < 2.5


def test_heic_and_avif_that_name_their_primaries(tmp_path):
    heic = saved(tmp_path, "heic", in_p3(PICTURE), color_primaries=12, transfer_characteristics=13)
    avif = saved(tmp_path, "avif", in_p3(PICTURE))
    avif.write_bytes(avif.read_bytes().replace(b"nclx\0\1", b"nclx\0\x0c"))
    assert error(loaded(heic), PICTURE) < 2.5
    assert error(loaded(avif), PICTURE) < 2.5


@pytest.mark.parametrize(("transfer", "level"), [(16, 0.38), (18, 0.38)])
def test_hdr_grey_card_is_middle_grey(tmp_path, transfer, level):
    """ITU-R BT.2408 puts an 18% card at 38% of either signal, which is 26 of white's 203 cd/m²."""
    card = np.full((64, 64, 3), round(level * 65535), np.uint16)
    pillow_heif.from_bytes("RGB;16", (64, 64), card.tobytes()).save(
        tmp_path / "a.heic", color_primaries=9, transfer_characteristics=transfer
    )
    pixels = loaded(tmp_path / "a.heic")
    assert pixels.dtype == np.uint16
    assert eight_bit(pixels)[9, 9].tolist() == pytest.approx([100] * 3, abs=3)


@pytest.mark.parametrize("gamma", [563 / 256, 1.8, 2.6])
def test_any_curve_and_primaries_match_little_cms(tmp_path, gamma):
    """The first two are converted by tables, and the last by Little CMS itself."""
    profile = bytearray(p3_profile())
    curve = int.from_bytes(profile[profile.index(b"rTRC") + 4 :][:4])
    profile[curve : curve + 14] = b"curv" + struct.pack(">IIH", 0, 1, round(gamma * 256))
    expected = ImageCms.profileToProfile(
        Image.fromarray(NOISE), io.BytesIO(profile), ImageCms.createProfile("sRGB"), 1
    )
    pixels = loaded(saved(tmp_path, "png", NOISE, icc_profile=bytes(profile)))
    assert cv2.absdiff(pixels, np.asarray(expected)).max() <= 1
    assert error(pixels, NOISE) > 5


def test_a_jpegs_profile_in_several_pieces(tmp_path):
    padded = p3_profile() + bytes(150_000)
    file = saved(tmp_path, "jpg", in_p3(PICTURE), icc_profile=padded)
    assert error(loaded(file), PICTURE) < 2.5
