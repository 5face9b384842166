"""Other tools doing exhibit's jobs, each as someone who knows that tool would do them.

A peer is named `module.function`, for a function in a Python or shell file of this folder. It is
given a collection, where to write, and a size. To see what one makes:

    python -m benchmarks.peers methods.median COLLECTION OUTPUT 1280x960
"""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
_FACER = str(HERE.parents[1] / ".tools" / "facer" / "bin" / "python")


@dataclass(frozen=True)
class Tool:
    name: str
    needs: str = sys.executable
    """A program, which `benchmarks/peers/install` provides."""
    python: str = sys.executable

    def is_installed(self) -> bool:
        return bool(shutil.which(self.needs))


_SCRIPTS = Tool("NumPy")  # with OpenCV
_TOOLS = {
    "faces": Tool("MediaPipe"),
    "sklearn": Tool("scikit-learn"),
    "vips": Tool("libvips"),
    "facer": Tool("Facer", _FACER, _FACER),
    "ffmpeg": Tool("FFmpeg", "ffmpeg"),
    "gmic": Tool("G'MIC", "gmic"),
    "hugin": Tool("Hugin", "align_image_stack"),
    "magick": Tool("ImageMagick", "convert"),
}


@dataclass(frozen=True)
class Peer:
    module: str
    function: str

    @property
    def tool(self) -> Tool:
        return _TOOLS.get(self.module, _SCRIPTS)

    @property
    def file(self) -> Path:
        shell = HERE / f"{self.module}.sh"
        return shell if shell.exists() else shell.with_suffix(".py")

    def command(self, folder: Path, output: Path, size: str) -> list[object]:
        if self.file.suffix == ".sh":
            return ["bash", "-e", self.file, self.function, folder / "images", output, size]
        name = f"{self.module}.{self.function}"
        return [self.tool.python, "-m", "benchmarks.peers", name, folder, output, size]
