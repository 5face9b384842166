import io
import os
import struct
import unicodedata
import zlib
from datetime import datetime

import cv2
import numpy as np
import pillow_heif
import pytest
import pyvips
from PIL import Image, ImageCms, ImageOps

from exhibit.core.errors import Unusable
from exhibit.core.geometry import moved
from exhibit.core.pixels import as_rgb, eight_bit
from exhibit.sources.formats import is_composite, read_headers
from exhibit.sources.formats.reader import XMP_NAMESPACE
from tests.support import opened

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")
pillow_heif.register_heif_opener()

Y, X = np.mgrid[:96, :128]
PICTURE = np.dstack([X * 1.5 + 20, Y * 2 + 30, 220 - X - Y // 2]).astype(np.uint8)
NOISE = np.random.default_rng(0).integers(0, 256, PICTURE.shape, np.uint8)
DEEP = np.random.default_rng(1).integers(0, 65536, PICTURE.shape, np.uint16)
EXACT = ["png", "tif", "bmp", "ppm", "jp2", "j2k"]
KINDS = {
    **{kind: {} for kind in [*EXACT, "jpg", "webp", "gif", "avif", "heic", "pdf"]},
    "progressive.jpg": {"progressive": True},
    "lzw.tif": {"compression": "tiff_lzw"},
    "big.tif": {"big_tiff": True},
}


def saved(folder, kind, pixels=PICTURE, **options):
    file = folder / f"a.{kind}"
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    resolution = {"resolution": 300} if kind == "pdf" else {}
    image.save(file, **resolution | KINDS.get(kind, {}) | options)
    return file


def loaded(file, page=0):
    return opened(file, page).raster().pixels


def error(pixels, expected):
    assert as_rgb(pixels).shape == expected.shape
    return np.abs(as_rgb(eight_bit(pixels)) - expected.astype(float)).mean()


def exif(orientation=1, taken=None):
    tags = Image.Exif()
    tags[0x112] = orientation
    if taken:
        tags.get_ifd(0x8769)[0x9003] = taken
    return tags.tobytes()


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


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_its_picture(tmp_path, kind):
    assert error(loaded(saved(tmp_path, kind)), PICTURE) <= (0 if kind in EXACT else 4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_truncated_file_is_set_aside(tmp_path, capfd, kind, share):
    file = saved(tmp_path, kind, NOISE)
    os.truncate(file, int(file.stat().st_size * share))
    for halvings in (0, 2):
        with pytest.raises(Unusable, match=r"truncated|known format"):
            opened(file).halvings(halvings)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["jpg", "png", "lzw.tif", "pdf"])
def test_a_download_that_stopped_in_a_file_of_full_length_is_set_aside(tmp_path, kind):
    file = saved(tmp_path, kind, NOISE)
    size = file.stat().st_size
    os.truncate(file, size // 2)
    os.truncate(file, size)
    with pytest.raises(Unusable):
        loaded(file)


@pytest.mark.parametrize("private", [{}, {65000: "a scanner's own"}])
def test_a_tiff_is_set_aside_for_lost_pixels_and_not_for_an_odd_tag(tmp_path, private):
    file = saved(tmp_path, "tif", NOISE, compression="tiff_adobe_deflate", tiffinfo=private)
    assert error(loaded(file), NOISE) == 0
    data = file.read_bytes()
    file.write_bytes(data[:9000] + bytes(9000) + data[18_000:])
    with pytest.raises(Unusable):
        loaded(file)


def test_a_heic_of_tiles_is_never_used_in_part(tmp_path):
    file = saved(tmp_path, "heic", np.tile(NOISE, (4, 4, 1)), tile_size=256, quality=90)
    size = file.stat().st_size
    assert b"grid" in file.read_bytes()[:2000]
    assert loaded(file).shape == (384, 512, 3)
    for length in (size // 2, size):
        os.truncate(file, length)
        with pytest.raises(Unusable, match="truncated"):
            loaded(file)


def test_a_jpeg_with_stray_padding_is_whole(tmp_path):
    file = saved(tmp_path, "jpg")
    file.write_bytes(file.read_bytes().replace(b"\xff\xdb", b"\0\0\xff\xdb", 1))
    assert error(loaded(file), PICTURE) < 2
    os.truncate(file, file.stat().st_size - 300)
    with pytest.raises(Unusable):
        loaded(file)


@pytest.mark.parametrize("kind", ["png", "tif", "ppm", "jp2"])
def test_sixteen_bits_are_kept(tmp_path, kind):
    file = tmp_path / f"a.{kind}"
    options = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000] if kind == "jp2" else []
    cv2.imwrite(str(file), DEEP[..., ::-1], options)
    assert np.array_equal(loaded(file), DEEP)


@pytest.mark.parametrize(
    "data",
    [
        b"P5 2 1 4095\n\x0f\xff\x03\x33",
        b"P2 2 1 1000\n1000 200\n",
        b"P2 2 1 15\n15 3\n",
        b"P5\n#c\n2 1 15\n\x0f\3",
    ],
)
def test_a_pgm_is_scaled_to_its_own_white(tmp_path, data):
    (tmp_path / "a.pgm").write_bytes(data)
    assert eight_bit(loaded(tmp_path / "a.pgm")).tolist() == [[255, 51]]


def test_a_twelve_bit_jpeg_2000_is_scaled_to_white(tmp_path):
    # Samples are stored about their middle level, so a middle grey stays one at any depth.
    file = saved(tmp_path, "j2k", np.full((32, 32), 32768, np.uint16))
    data = bytearray(file.read_bytes())
    data[42] = 11
    file.write_bytes(data)
    assert eight_bit(loaded(file))[0, 0] == 128


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "avif", "heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns(tmp_path, kind, orientation):
    stored = Image.fromarray(PICTURE[::2, ::2])
    stored.getexif()[0x112] = orientation
    upright = np.asarray(ImageOps.exif_transpose(stored))
    source = opened(saved(tmp_path, kind, PICTURE[::2, ::2], exif=exif(orientation)))
    assert source.size == upright.shape[1::-1]
    assert error(source.raster().pixels, upright) < 4
    half = source.halvings(1)
    assert moved(half.to_source, [5, 7]) == pytest.approx([10.5, 14.5])
    assert half.pixels[7, 5].tolist() == pytest.approx(
        upright[14:16, 10:12].mean(axis=(0, 1)), abs=8
    )


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "avif", "heic"])
def test_the_moment_of_capture(tmp_path, kind):
    file = saved(tmp_path, kind, exif=exif(taken="2021:03:04 05:06:07"))
    assert read_headers(file)[0].taken == datetime(2021, 3, 4, 5, 6, 7)


@pytest.mark.parametrize("block", [exif(0, "0000:00:00 00:00:00"), b"Exif\0\0rubbish", exif()[:16]])
def test_broken_exif_leaves_the_picture_usable(tmp_path, block):
    file = saved(tmp_path, "jpg", exif=block)
    assert read_headers(file)[0].taken is None
    assert error(loaded(file), PICTURE) < 2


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


@pytest.mark.parametrize("kind", ["png", "tif", "webp", "avif", "heic", "jp2"])
def test_transparency_is_coverage(tmp_path, kind):
    alpha = np.where(X < 64, 255, np.where(Y < 48, 128, 0)).astype(np.uint8)
    raster = opened(saved(tmp_path, kind, np.dstack([PICTURE, alpha]))).raster()
    assert np.abs(raster.alpha - alpha.astype(int)).mean() < 1
    assert error(raster.pixels[:48], PICTURE[:48]) < 4


def test_hidden_colour_does_not_bleed_into_the_edge(tmp_path):
    bands = np.where((X < 63)[..., None], [255, 0, 0, 255], [0, 255, 0, 0]).astype(np.uint8)
    assert (opened(saved(tmp_path, "png", bands)).halvings(2).pixels == [255, 0, 0]).all()


def test_premultiplied_alpha_is_undone(tmp_path):
    bands = np.dstack([PICTURE, np.full_like(X, 128)]).astype(np.uint8)
    pyvips.Image.new_from_array(bands, interpretation="srgb").tiffsave(
        str(tmp_path / "a.tif"), premultiply=True
    )
    dimmed = np.dstack([PICTURE // 2, bands[..., 3]])
    pillow_heif.from_bytes("RGBa", (128, 96), dimmed.tobytes()).save(
        tmp_path / "a.heic", quality=95
    )
    assert error(loaded(tmp_path / "a.tif"), PICTURE) < 2
    assert error(loaded(tmp_path / "a.heic"), PICTURE) < 4


@pytest.mark.parametrize("kind", ["tif", "bmp"])
def test_a_fourth_channel_that_is_not_transparency(tmp_path, kind):
    bands = np.dstack([PICTURE, np.zeros_like(X, np.uint8)]).tobytes()
    image = Image.frombytes("RGBX" if kind == "tif" else "RGBA", (128, 96), bands)
    raster = opened(saved(tmp_path, kind, image)).raster()
    assert raster.alpha is None
    assert error(raster.pixels, PICTURE) == 0


def test_floating_point_pixels(tmp_path):
    assert eight_bit(loaded(saved(tmp_path, "tif", np.full((4, 4), 0.2, np.float32))))[0, 0] == 51
    with pytest.raises(Unusable, match="0 to 1"):
        loaded(saved(tmp_path, "tif", np.full((4, 4), 200, np.float32)))


@pytest.mark.parametrize("kind", ["tif", "big.tif", "pdf"])
def test_pages(tmp_path, kind):
    pages = [PICTURE, PICTURE[::-1, :64], 255 - PICTURE]
    file = saved(tmp_path, kind, save_all=True, append_images=[*map(Image.fromarray, pages[1:])])
    assert len(read_headers(file)) == 3
    assert max(error(loaded(file, page), pages[page]) for page in range(3)) < 2
    os.truncate(file, file.stat().st_size // 2)
    with pytest.raises(Unusable, match="truncated"):
        read_headers(file)


def test_the_previews_in_a_tiff_are_not_pages(tmp_path):
    pyvips.Image.new_from_array(PICTURE).tiffsave(
        str(tmp_path / "a.tif"), pyramid=True, tile=True, tile_width=16, tile_height=16
    )
    assert [header.size for header in read_headers(tmp_path / "a.tif")] == [(128, 96)]


def test_a_locked_pdf(tmp_path):
    file = saved(tmp_path, "pdf")
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >>" % (
        b"o" * 32,
        b"u" * 32,
    )
    file.write_bytes(file.read_bytes().replace(b"trailer\n<<", b"trailer\n<< " + lock))
    with pytest.raises(Unusable, match="password"):
        read_headers(file)


@pytest.mark.parametrize("kind", [*EXACT, "jpg", "webp", "gif", "avif", "pdf"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1)])
def test_one_pixel(tmp_path, kind, shape):
    colour = np.full((*shape, 3), [200, 100, 50], np.uint8)
    source = opened(saved(tmp_path, kind, colour))
    assert error(source.raster().pixels, colour) < 4
    assert source.view(1).pixels.shape == (1, 1, 3)


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "heic", "bmp", "pdf"])
def test_odd_names(tmp_path, kind):
    file = saved(tmp_path, kind)
    for name in [
        os.fsdecode(b"caf\xe9"),
        "a[1]",
        "a.png[page=2]",
        unicodedata.normalize("NFD", "é %d"),
    ]:
        file = file.rename(tmp_path / name)
        assert error(loaded(file), PICTURE) < 4


def oversize(kind, side):
    """A header, with next to nothing behind it."""
    stream = io.BytesIO()
    Image.new("L", (333, 333)).save(stream, kind)
    data = bytearray(stream.getvalue())
    code = {"jpeg": ">H", "png": ">I", "tiff": "<I", "bmp": "<I", "jpeg2000": ">I"}[kind]
    data = data.replace(struct.pack(code, 333), struct.pack(code, side))
    if kind == "png":
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return data


@pytest.mark.parametrize("kind", ["jpeg", "png", "tiff", "bmp", "jpeg2000"])
def test_an_oversize_image_is_refused_by_its_header(tmp_path, kind):
    (tmp_path / "a").write_bytes(oversize(kind, 30_000))
    with pytest.raises(Unusable, match=r"too large: 30000x30000.*400 megapixels"):
        read_headers(tmp_path / "a")
    (tmp_path / "a").write_bytes(oversize(kind, 15_000))
    assert read_headers(tmp_path / "a")[0].size == (15_000, 15_000)


@pytest.mark.parametrize(("data", "reason"), [(b"", "empty"), (b"<html>", "known format")])
def test_what_is_no_image(tmp_path, data, reason):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(Unusable, match=reason):
        read_headers(tmp_path / "a.jpg")
    assert not is_composite(tmp_path / "a.jpg")


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "pdf"])
def test_our_own_pictures_are_known(tmp_path, kind):
    file = saved(tmp_path, kind)
    assert not is_composite(file)
    if kind == "pdf":
        saved(tmp_path, kind, keywords=XMP_NAMESPACE)
    else:
        image = pyvips.Image.new_from_array(PICTURE).copy()
        image.set_type(pyvips.GValue.blob_type, "xmp-data", f"<x a='{XMP_NAMESPACE}'/>".encode())
        image.write_to_file(str(file))
    assert is_composite(file)
