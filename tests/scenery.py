"""Made-up images whose spectra are known."""

import cv2
import numpy as np


def noise(slope=2, seed=0, shape=(256, 256), stretch=1):
    """Power falls as 1 / f ** slope. With `stretch` above 1, its forms lie level."""
    radius = np.hypot(np.fft.fftfreq(shape[0])[:, None], stretch * np.fft.fftfreq(shape[1]))
    radius[0, 0] = np.inf
    waves = np.fft.fft2(np.random.default_rng(seed).normal(size=shape))
    image = np.fft.ifft2(waves * radius ** (-slope / 2)).real
    return (128 + 30 * image / image.std()).clip(0, 255).round().astype(np.uint8)


def grating(across, down, side=256):
    """With so many cycles along x and along y."""
    y, x = np.mgrid[:side, :side] / side
    return (128 + 100 * np.sin(2 * np.pi * (across * x + down * y))).round().astype(np.uint8)


def saved(folder, images):
    """From a list, or from a dictionary by name."""
    named = images if isinstance(images, dict) else dict(enumerate(images))
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in named.items():
        cv2.imwrite(str(folder / f"{name}.png"), image)
    return folder


def two_kinds(folder, count=5, first=0, names=("level", "upright")):
    for name, stretch in zip(names, (5, 0.2), strict=True):
        saved(folder / name, [noise(2, first + n, (96, 96), stretch) for n in range(count)])
    return folder
