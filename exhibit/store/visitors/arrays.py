"""Named arrays as the bytes of an `.npz` file, and large sums in as few bytes as they need."""

import io
import zipfile
from collections.abc import Container, Mapping

import numpy as np
from numpy.typing import ArrayLike

from exhibit.core.geometry import Array


def packed(arrays: Mapping[str, ArrayLike], deflated: Container[str] = ()) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compresslevel=1) as archive:
        for name, array in arrays.items():
            archive.compression = zipfile.ZIP_DEFLATED if name in deflated else zipfile.ZIP_STORED
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpacked(content: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def byte_planes(name: str, total: Array) -> dict[str, Array]:
    """`NAME0`, `NAME1`...: each byte of unsigned integers, from the lowest to the last in use."""
    used = max(1, (int(total.max()).bit_length() + 7) // 8)
    little = np.ascontiguousarray(total, total.dtype.newbyteorder("<"))
    digits = little[..., None].view(np.uint8)
    return {f"{name}{place}": np.ascontiguousarray(digits[..., place]) for place in range(used)}


def from_byte_planes(name: str, arrays: Mapping[str, Array]) -> Array | None:
    planes = [arrays[key] for place in range(8) if (key := f"{name}{place}") in arrays]
    if not planes:
        return None
    total = np.zeros(planes[0].shape, np.min_scalar_type(256 ** len(planes) - 1).newbyteorder("<"))
    for place, plane in enumerate(planes):
        total[..., None].view(np.uint8)[..., place] = plane
    return total
