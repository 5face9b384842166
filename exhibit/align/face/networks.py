"""Runs the face networks of MediaPipe's wheel. No other module knows of MediaPipe.

Only its compiled core is loaded: the Python package around it takes a second to import, mostly
for plotting, and its ready-made graphs hide the scores and choose their own crops.
"""

import atexit
import ctypes
import importlib.machinery
import importlib.util
import os
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from exhibit.core.errors import ExhibitError
from exhibit.core.geometry import Array


@dataclass(frozen=True)
class Network:
    file: str
    side: int
    """Of the square that it looks at, in pixels."""
    black: int
    """The input value of black. White is 1."""
    outputs: int

    def __call__(self, square: Array) -> list[list[float]]:
        """Every output, flat, for an 8-bit RGB square. Any thread may call."""
        idle = _idle[self]
        try:
            graph = idle.pop()
        except IndexError:
            with _starting:
                graph = _Graph(self)
        outputs = graph.run(square)
        idle.append(graph)
        return outputs


NEAR_DETECTOR = Network("face_detection/face_detection_short_range.tflite", 128, -1, 2)
FAR_DETECTOR = Network("face_detection/face_detection_full_range_sparse.tflite", 192, -1, 2)
MESH = Network("face_landmark/face_landmark_with_attention.tflite", 192, 0, 7)

# Graphs are lent, not owned by threads, so there are never more than were once busy together.
_idle: defaultdict[Network, deque["_Graph"]] = defaultdict(deque)
_starting = threading.Lock()
atexit.register(_idle.clear)


class _Graph:
    """One network, ready to run on whichever thread calls it. It has no threads of its own."""

    def __init__(self, network: Network) -> None:
        self._core = _core()
        self._clock = 0
        self._streams = [f"floats{index}" for index in range(network.outputs)]
        self._packets: dict[str, Any] = {}
        with _c_stderr_muted():
            self._graph = self._core.calculator_graph.CalculatorGraph(graph_config=_config(network))
            for stream in self._streams:
                self._graph.observe_output_stream(stream, self._packets.__setitem__)
            self._graph.start_run()
            self._graph.wait_until_idle()

    def run(self, square: Array) -> list[list[float]]:
        core = self._core
        packet = core._packet_creator._create_image_frame_from_pixel_data(
            core.image_frame.ImageFormat.SRGB, np.ascontiguousarray(square), True
        )
        self._clock += 1
        self._graph.add_packet_to_input_stream("image", packet, self._clock)
        self._graph.wait_until_idle()
        return [core._packet_getter.get_float_list(self._packets.pop(s)) for s in self._streams]


def _config(network: Network) -> str:
    model = (_package() / "modules" / network.file).as_posix().replace('"', r"\"")
    outputs = range(network.outputs)
    split_streams = " ".join(f'output_stream: "tensor{index}"' for index in outputs)
    split_ranges = " ".join(f"ranges {{ begin: {index} end: {index + 1} }}" for index in outputs)
    readers = "".join(
        f"""node {{ calculator: "TensorsToFloatsCalculator"
            input_stream: "TENSORS:tensor{index}" output_stream: "FLOATS:floats{index}" }}"""
        for index in outputs
    )
    return f"""
        input_stream: "image"
        executor {{ type: "ApplicationThreadExecutor" }}
        node {{ calculator: "ImageToTensorCalculator"
            input_stream: "IMAGE:image" output_stream: "TENSORS:input"
            options {{ [mediapipe.ImageToTensorCalculatorOptions.ext] {{
                output_tensor_width: {network.side} output_tensor_height: {network.side}
                output_tensor_float_range {{ min: {network.black} max: 1 }} }} }} }}
        node {{ calculator: "TfLiteCustomOpResolverCalculator"
            output_side_packet: "OP_RESOLVER:operations" }}
        node {{ calculator: "InferenceCalculator" input_side_packet: "OP_RESOLVER:operations"
            input_stream: "TENSORS:input" output_stream: "TENSORS:output"
            options {{ [mediapipe.InferenceCalculatorOptions.ext] {{
                model_path: "{model}" delegate {{ xnnpack {{ num_threads: 1 }} }} }} }} }}
        node {{ calculator: "SplitTensorVectorCalculator" input_stream: "output" {split_streams}
            options {{ [mediapipe.SplitVectorCalculatorOptions.ext] {{ {split_ranges} }} }} }}
        {readers}"""


def _package() -> Path:
    spec = importlib.util.find_spec("mediapipe")
    if not spec or not spec.origin:
        raise ExhibitError("finding faces needs MediaPipe: pip install mediapipe==0.10.14")
    return Path(spec.origin).parent


@cache
def _core() -> Any:
    """Loaded under its own name, so that a program may still import MediaPipe, before or after."""
    name = "mediapipe.python._framework_bindings"
    if name not in sys.modules:
        spec = importlib.machinery.PathFinder.find_spec(name, [str(_package() / "python")])
        if not spec or not spec.loader:
            raise ExhibitError("finding faces needs version 0.10.14 of MediaPipe, and no other")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


@contextmanager
def _c_stderr_muted() -> Iterator[None]:
    """Hides the notices that MediaPipe prints as a network loads, which no setting turns off.

    It repoints the C library's `stderr` stream. Python writes to the descriptor, so what other
    threads print meanwhile still appears. Only glibc and macOS let the stream be repointed.
    """
    libc = None if sys.platform == "win32" else ctypes.CDLL(None)
    if libc is None or not (sys.platform == "darwin" or hasattr(libc, "gnu_get_libc_version")):
        yield
        return
    stream = ctypes.c_void_p.in_dll(libc, "__stderrp" if sys.platform == "darwin" else "stderr")
    usual, stream.value = stream.value, _null_stream()
    try:
        yield
    finally:
        stream.value = usual


@cache
def _null_stream() -> int:
    """Never closed, since another thread may be about to write to it."""
    fopen = ctypes.CDLL(None).fopen
    fopen.restype = ctypes.c_void_p
    return int(fopen(os.devnull.encode(), b"w"))
