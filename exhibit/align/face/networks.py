"""Runs the face networks of MediaPipe's wheel. No other module knows of MediaPipe.

Only its compiled core is loaded: the Python package around it takes a second to import, mostly
for plotting, and its ready-made graphs hide the scores and choose their own crops.
"""

import atexit
import importlib.machinery
import importlib.util
import sys
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from exhibit.core import system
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

    def __call__(self, square: Array) -> list[float]:
        """Every output, end to end, for an 8-bit RGB square. Any thread may call."""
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
        self._core = core = _core()
        self._clock = 0
        self._packets: dict[str, Any] = {}
        # On Windows, MediaPipe itself cannot open a path that is not ASCII.
        model = (_package() / "modules" / network.file).read_bytes()
        with system.c_stderr_muted():
            self._graph = core.calculator_graph.CalculatorGraph(graph_config=_config(network))
            self._graph.observe_output_stream("floats", self._packets.__setitem__)
            self._graph.start_run({"blob": core._packet_creator.create_string(model)})
            self._graph.wait_until_idle()

    def run(self, square: Array) -> list[float]:
        core = self._core
        packet = core._packet_creator._create_image_frame_from_pixel_data(
            core.image_frame.ImageFormat.SRGB, np.ascontiguousarray(square), True
        )
        self._clock += 1
        self._graph.add_packet_to_input_stream("image", packet, self._clock)
        self._graph.wait_until_idle()
        return core._packet_getter.get_float_list(self._packets.pop("floats"))


def _config(network: Network) -> str:
    """The outputs leave as one stream, since each stream takes the interpreter lock anew."""

    def for_each_output(text: str) -> str:
        return " ".join(text.format(n=n, next=n + 1) for n in range(network.outputs))

    tensors = for_each_output('output_stream: "tensor{n}"')
    ranges = for_each_output("ranges {{ begin: {n} end: {next} }}")
    readers = for_each_output("""node {{ calculator: "TensorsToFloatsCalculator"
        input_stream: "TENSORS:tensor{n}" output_stream: "FLOATS:floats{n}" }}""")
    floats = for_each_output('input_stream: "floats{n}"')
    return f"""
        input_stream: "image"
        executor {{ type: "ApplicationThreadExecutor" }}
        node {{ calculator: "TensorConverterCalculator"
            input_stream: "IMAGE:image" output_stream: "TENSORS:input"
            options {{ [mediapipe.TensorConverterCalculatorOptions.ext] {{
                output_tensor_float_range {{ min: {network.black} max: 1 }} }} }} }}
        node {{ calculator: "TfLiteModelCalculator"
            input_side_packet: "MODEL_BLOB:blob" output_side_packet: "MODEL:model" }}
        node {{ calculator: "TfLiteCustomOpResolverCalculator"
            output_side_packet: "OP_RESOLVER:operations" }}
        node {{ calculator: "InferenceCalculator"
            input_side_packet: "MODEL:model" input_side_packet: "OP_RESOLVER:operations"
            input_stream: "TENSORS:input" output_stream: "TENSORS:output"
            options {{ [mediapipe.InferenceCalculatorOptions.ext] {{
                delegate {{ xnnpack {{ num_threads: 1 }} }} }} }} }}
        node {{ calculator: "SplitTensorVectorCalculator" input_stream: "output" {tensors}
            options {{ [mediapipe.SplitVectorCalculatorOptions.ext] {{ {ranges} }} }} }}
        {readers}
        node {{ calculator: "ConcatenateFloatVectorCalculator" {floats}
            output_stream: "floats" }}"""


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
