"""Skies over the sea: a wash of light, two decks of fractal cloud, and their reflection."""

from typing import NamedTuple

import cv2
import numpy as np

from exhibit.sources.samples.paint import (
    NOISE_SIZE,
    blend,
    colours,
    fractal,
    noise,
    ramp,
    smoothstep,
    spline,
    to_pixels,
)

COUNT = 120
WIDTH, HEIGHT = 720, 480
SUN_RADIUS = 7  # pixels


class Light(NamedTuple):
    sky: str  # from the zenith down to the horizon
    lit_cloud: str  # likewise
    shaded_cloud: str
    sea: str
    glow: str
    sun_height: float  # as a share of the sky; below zero the sun has set
    clearness: float  # noise level, in standard deviations, at which cloud begins


# fmt: off
LIGHTS = {
    "dawn": Light("7f9cc4 b3b4d2 ecc2c0 ffdfb4", "f6d5d6 ffe6c4", "9c98b8 d0a5ac", "46657f",
                  "ffe9c0", 0.05, 0.6),
    "noon": Light("1c58b0 3a7fcc 74ade0 cbe2ef", "ffffff f4f6f6", "9fb2d0 b4c9df", "06466e",
                  "505048", 1.3, 0.5),
    "overcast": Light("8c939b a7adb1 c6c9c8 e2e1d8", "b9bdc1 d8d8d3", "5f6670 a0a6aa", "2c3a3d",
                      "34322c", 0.7, -0.8),
    "sunset": Light("4a2a52 a83c48 ee6a2c ffb845", "ee6a48 ffb04c", "43233f 9c3630", "24101f",
                    "ffc860", 0.09, 0.4),
    "dusk": Light("141c52 323784 77559a e98c78", "66549a dc7f86", "1e2050 533a6c", "0c1233",
                  "a05030", -0.08, 0.7),
    "night": Light("03060f 07112a 0f2244 27456a", "34466a 3c5578", "080d1b 162640", "02050b",
                   "8898b0", 0.62, 0.7),
}
# fmt: on


def draw(index: int, rng: np.random.Generator) -> tuple[np.ndarray, dict[str, str]]:
    name = list(LIGHTS)[index % len(LIGHTS)]
    light = LIGHTS[name]
    horizon = round(HEIGHT * rng.normal(0.66, 0.014))
    sun = WIDTH * rng.normal(0.5, 0.14), horizon * (1 - light.sun_height * rng.uniform(0.6, 1.3))
    sky = _sky(light, horizon, sun, rng, stars=name == "night")
    sea = _sea(light, sky, sun[0], rng)
    if rng.random() < 0.3:
        _headland(sky, colours(light.sea)[0], rng)
    picture = np.concatenate([sky, sea], axis=1)
    picture *= (rng.normal(1, 0.04) + rng.normal(0, 0.015, (3, 1, 1))).astype(np.float32)
    return to_pixels(picture), {"light": name}


def _sky(
    light: Light, rows: int, sun: tuple[float, float], rng: np.random.Generator, *, stars: bool
) -> np.ndarray:
    down = np.linspace(0, 1, rows, dtype=np.float32)[:, None]
    sky = ramp(spline(colours(light.sky)), down ** rng.uniform(0.9, 1.6)).repeat(WIDTH, axis=2)
    dx, dy = np.arange(WIDTH, dtype=np.float32) - sun[0], down * rows - sun[1]
    distance = np.sqrt(dx * dx + dy * dy)
    if stars:
        sky[:, rng.integers(rows, size=300), rng.integers(WIDTH, size=300)] += (
            0.6 * rng.random(300) ** 4
        )
    if light.clearness > 0:
        sky[:, distance < SUN_RADIUS] += 0.3
    # A flat deck of cloud seen in perspective, curved so that it ends short of infinity.
    depth = 1 / (1.22 - down)
    for grain, opacity in ((rng.uniform(0.06, 0.14), 0.45), (rng.uniform(0.2, 0.42), 0.96)):
        x, y = dx * depth * grain, depth * rng.uniform(190, 270) + dx * rng.normal(0, 0.04)
        x, y = x + rng.uniform(0, NOISE_SIZE), y + rng.uniform(0, NOISE_SIZE)
        density = _sample(1.75, x, y) - (light.clearness + rng.normal(0, 0.4))
        soft = cv2.blur(density, (5, 5))
        above = cv2.copyMakeBorder(soft, 7, 0, 0, 0, cv2.BORDER_REFLECT)[:rows]
        shade = smoothstep(-0.7, 1.5, 0.5 * density + (above - soft) * (light.sun_height - 0.4))
        cloud = ramp(colours(light.lit_cloud), down).repeat(WIDTH, axis=2)
        blend(cloud, ramp(colours(light.shaded_cloud), down), shade * opacity)
        haze = opacity * smoothstep(1.04, 0.75, down)
        blend(sky, cloud, smoothstep(-0.15, 1.5 - opacity, density) * haze)
    halo = 0.5 * np.exp(distance / -28) + 0.4 * np.exp(-np.sqrt(dx * dx / 6 + dy * dy) / 70)
    for plane, glow in zip(sky, colours(light.glow)[0], strict=True):
        plane += (1.05 - plane) * halo * glow
    return sky


def _sea(light: Light, sky: np.ndarray, sun_x: float, rng: np.random.Generator) -> np.ndarray:
    rows = HEIGHT - sky.shape[1]
    down = np.linspace(0, 1, rows, dtype=np.float32)[:, None]
    dx = np.arange(WIDTH, dtype=np.float32) - sun_x
    depth = 1 / (down + 0.3)
    waves = _sample(0.9, dx * depth * 0.15, depth * 190 + 0 * dx + rng.uniform(0, NOISE_SIZE))
    waves *= rng.uniform(0.6, 1.3) * (0.5 + down)
    sea = np.array([cv2.resize(cv2.blur(p[::-4], (31, 9)), (WIDTH, rows)) for p in sky])
    blend(sea, colours(light.sea)[0], (0.56 + 0.24 * down - 0.07 * waves).clip(0, 1))
    path = np.exp(-((dx / (16 + 60 * down)) ** 2)) * (0.1 + 0.5 * smoothstep(0, 2, waves))
    return sea + colours(light.glow)[0][:, None, None] * path


def _headland(sky: np.ndarray, colour: np.ndarray, rng: np.random.Generator) -> None:
    rows = 40
    shore = np.linspace(1, -rng.uniform(0.5, 3), WIDTH)[:: rng.choice([-1, 1])].clip(0)
    ridge = np.sqrt(shore) * (18 + 4 * noise(rng, (1, WIDTH), 1.75))
    blend(sky[:, -rows:], colour, 0.7 * (ridge - np.arange(rows)[::-1, None]).clip(0, 1))


def _sample(smoothness: float, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    # OpenCV wraps one pixel at a time, so leave it only the seam.
    x, y = (axis - np.floor(axis / NOISE_SIZE) * NOISE_SIZE for axis in (x, y))
    return cv2.remap(fractal(smoothness), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
