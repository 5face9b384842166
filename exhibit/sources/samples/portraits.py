"""Studio portraits of invented sitters, in the manner of four eras of photography."""

from typing import NamedTuple

import cv2
import numpy as np

from exhibit.sources.samples.clothes import paint_clothes, paint_glasses
from exhibit.sources.samples.easel import Easel, bump
from exhibit.sources.samples.face import Face, paint_face, paint_neck
from exhibit.sources.samples.hair import CUTS, paint_back_hair, paint_hair
from exhibit.sources.samples.paint import colours, noise, ramp, smoothstep, to_pixels

COUNT = 96
WIDTH, HEIGHT = 480, 600
MAX_TILT = 5.0  # degrees
BLEED = 32  # pixels painted beyond each edge, to fill the corners of a tilted picture

SKINS = colours("eccbb4 e4b898 d6a27e c08a62 a5714d 85573b 66422e")
DARK_HAIR = colours("1d1816 271d18 36261c 493020")
LIGHT_HAIR = colours("5c3e28 74442a 96744c bfa070 8c8680")
IRISES = colours("3d2414 54341a 6d4c22 59683f 58798f")
LUMA = np.array([0.3, 0.59, 0.11])


class Era(NamedTuple):
    backdrop: str  # its edge, then its centre
    cloths: str
    cuts: str
    jackets: float  # share of short-haired sitters
    smile: float
    saturation: float
    print_tones: str  # what black, middle grey and white become


# fmt: off
ERAS = {
    "1950s": Era("202020 8c8c8c", "202024 303036 48484c 18181a",
                 "quiff set short set cropped quiff", 1.0, 0.35, 0.0, "0a0a0b 999691 fffdf6"),
    "1970s": Era("38280f b8a060", "5a301c a0742c 404c2c 7e3020 34241c 2c3c50",
                 "long halo shag long shag halo waves", 0.7, 0.5, 0.8, "261818 a28566 fff4d8"),
    "1990s": Era("101c48 5484c0", "1a1c2c 6c1a34 14484a 3c2460 16161a",
                 "waves short curls bob cropped waves", 0.6, 0.65, 1.0, "080814 88848a fffaf8"),
    "2010s": Era("b4bcbe f4f3ee", "34465e 7c8c94 b8665a 2a2c30 5c7c6c d0c8b8",
                 "long cropped quiff curls long short bob", 0.3, 0.75, 1.0, "101012 8a8886 ffffff"),
}
# fmt: on


def draw(index: int, rng: np.random.Generator) -> tuple[np.ndarray, dict[str, str]]:
    sitter, number = divmod(index, len(ERAS))
    name, era = list(ERAS.items())[number]
    cuts = era.cuts.split()
    cut = CUTS[cuts[sitter % len(cuts)]].varied(rng)
    short_haired = cut.end_y < 60
    # Steps of the golden ratio give every era the whole range of skin tones.
    face = _face(sitter * 0.618 % 1, era, rng, made_up=not short_haired)
    easel = _studio(era, rng)
    paint_back_hair(easel, face, cut)
    paint_neck(easel, face)
    jacket = short_haired and rng.random() < era.jackets
    paint_clothes(easel, face, rng.choice(colours(era.cloths)), rng, jacket=jacket)
    paint_face(easel, face, rng)
    if rng.random() < 0.14:
        paint_glasses(easel, face, rng)
    paint_hair(easel, face, cut, rng)
    return _printed(_posed(easel, rng), era, face), {
        "era": name,
        "year": str(int(name[:4]) + sitter % 10),
    }


def _face(depth_of_tone: float, era: Era, rng: np.random.Generator, *, made_up: bool) -> Face:
    fair = rng.random() > 0.3 + depth_of_tone
    smile = min(max(rng.normal(era.smile, 0.25), 0.05), 1)
    cheek = rng.uniform(65, 71) + (0 if made_up else 2)
    return Face(
        skin=ramp(SKINS, depth_of_tone) * rng.normal(1, 0.012, 3).astype(np.float32),
        iris=rng.choice(IRISES[2:] if fair else IRISES[:3]),
        hair=rng.choice(LIGHT_HAIR if fair else DARK_HAIR),
        cheek=cheek,
        jaw=cheek - rng.uniform(11, 17) - 2 * made_up,
        nose=rng.uniform(15.5, 20) + smile,
        mouth=rng.uniform(23, 26) + 5 * smile,
        chin_y=rng.uniform(109, 119) - 3 * made_up,
        nose_y=rng.uniform(42, 48),
        lip=rng.uniform(8, 12.5),
        eye=rng.uniform(4.4, 5.8),
        brow=rng.uniform(4.5, 7) - 1.5 * made_up,
        smile=smile,
        rouge=rng.random() * made_up,
    )


def _studio(era: Era, rng: np.random.Generator) -> Easel:
    """An easel that holds a mottled backdrop with a pool of light behind the sitter."""
    height, width = HEIGHT + 2 * BLEED, WIDTH + 2 * BLEED
    origin = width * rng.uniform(0.45, 0.55), height * rng.uniform(0.38, 0.44)
    y, x = np.ogrid[:height:4, :width:4]
    pool = bump(x - origin[0], y - origin[1], 0, 40, 270, 330) * rng.uniform(0.8, 1.05)
    backdrop = ramp(colours(era.backdrop), pool + 0.07 * noise(rng, pool.shape, 1.4))
    picture = np.array([cv2.resize(plane, (width, height)) for plane in backdrop])
    return Easel(picture, origin, scale=rng.uniform(1.08, 1.34), light=rng.uniform(-1.3, -0.3))


def _posed(easel: Easel, rng: np.random.Generator) -> np.ndarray:
    """Crop the painting, tilting and turning the head and leaning the shoulders."""
    # The warp is smooth, so it is worked out at the centres of 8-pixel cells.
    rows, columns = np.ogrid[3.5:HEIGHT:8, 3.5:WIDTH:8]
    x = (columns + BLEED - easel.origin[0]) / easel.scale
    y = (rows + BLEED - easel.origin[1]) / easel.scale
    body = smoothstep(85, 230, y)
    tilt = np.radians(rng.uniform(-MAX_TILT, MAX_TILT)) * (1 - body)
    turn = rng.normal(0, 1.8) * bump(x, y, 0, 30, 55, 90)
    lean, slump, slope = rng.uniform(-1, 1, 3) * (22, 12, 0.05)
    x, y = x + tilt * (y - 100) + turn + lean * body, y - tilt * x + (slump + slope * x) * body
    source = (np.dstack([x, y]) * easel.scale + easel.origin).astype(np.float32)
    source = cv2.resize(source, (WIDTH, HEIGHT))
    painting = to_pixels(easel.picture)
    return cv2.remap(painting, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _printed(pixels: np.ndarray, era: Era, face: Face) -> np.ndarray:
    """Print in the era's tones, exposing for the sitter's skin as a photographer would."""
    gamma = 0.76 + 0.4 * face.skin @ LUMA
    pixels = cv2.transform(pixels, era.saturation * np.eye(3) + (1 - era.saturation) * LUMA)
    tones = ramp(colours(era.print_tones), np.linspace(0, 1, 256) ** gamma)
    return cv2.LUT(pixels, to_pixels(tones[:, None]))
