"""A job for every operator and output. Options are the defaults, unless a line gives them."""

from benchmarks.speed.operators.collections import (
    COUPLES,
    PAGES,
    PHOTOGRAPHS,
    PORTRAITS,
    SCENES,
    SITTERS,
    SNAPSHOTS,
    THINGS,
    VIEWS,
)
from benchmarks.speed.operators.job import Job

FACES, ONE, DECADES = {"align": "face"}, "0000.jpg", {"by": "decade"}
TRANSFER = {"transfer": {"of": ONE, "from": {"decade": 1960}, "to": {"decade": 2000}}}
STROKE = {"colour": {"path": [[0.2, 0.2], [0.8, 0.2]], "colour": "#6090d0"}}
ATLAS = {"map": {"x": "decade", "y": "shelf", "columns": 6}}

JOBS = [
    Job("align.fit", SNAPSHOTS, "aligners.fit vips.fit magick.fit"),
    Job("align.face", PORTRAITS, "faces.face facer.face"),
    Job("align.pair", COUPLES, "faces.pair"),
    Job("align.page", PAGES, "aligners.page magick.page"),
    Job("align.features", VIEWS, "aligners.features hugin.features"),
    Job("align.box", PHOTOGRAPHS, "aligners.box"),
    Job("align.points", SITTERS, "aligners.points"),
    Job("align.congeal", THINGS, "aligners.congeal"),
    Job("by.field", PHOTOGRAPHS, "groupings.field", DECADES),
    Job("by.clusters", PHOTOGRAPHS, "groupings.clusters sklearn.clusters"),
    Job("by.tree", PHOTOGRAPHS, "groupings.tree"),
    Job("by.tour", PORTRAITS, "groupings.tour"),
    Job("by.buildup", PHOTOGRAPHS, "groupings.buildup"),
    Job("method.mean", PHOTOGRAPHS, "methods.mean vips.mean gmic.mean magick.mean"),
    Job("method.median", PHOTOGRAPHS, "methods.median vips.median gmic.median"),
    Job("method.palimpsest", PAGES, "methods.palimpsest", {"align": "page"}),
    Job("method.illuminated", PHOTOGRAPHS, "methods.illuminated"),
    Job("method.variance", PHOTOGRAPHS, "methods.variance"),
    Job("method.unique", PORTRAITS, "methods.unique"),
    Job("method.nmf", PORTRAITS, "sklearn.nmf"),
    Job("method.eigen", PORTRAITS, "components.eigen sklearn.eigen"),
    Job(
        "method.reconstruct", PORTRAITS, "components.reconstruct", {"method": {"reconstruct": ONE}}
    ),
    Job("method.caricature", PORTRAITS, "faces.caricature", FACES | DECADES),
    Job("method.transfer", PORTRAITS, "faces.transfer", FACES | {"method": TRANSFER}),
    Job("method.walk", PORTRAITS, "components.walk"),
    Job("method.view", SCENES, "methods.view", {"method": {"view": [STROKE]}}),
    Job("method.outliers", PHOTOGRAPHS, "methods.outliers"),
    Job("method.spectrum", SCENES, "methods.spectrum"),
    Job("finish.levels", PHOTOGRAPHS, "finishes.levels"),
    Job("finish.equalize", PHOTOGRAPHS, "finishes.equalize"),
    Job("finish.texture", PHOTOGRAPHS, "finishes.texture"),
    Job("finish.sharpen", PHOTOGRAPHS, "finishes.sharpen"),
    Job("finish.tone", PHOTOGRAPHS, "finishes.tone"),
    Job("finish.mono", PHOTOGRAPHS, "finishes.mono"),
    Job("finish.grain", PHOTOGRAPHS, "finishes.grain"),
    Job("layout.row", PHOTOGRAPHS, "layouts.row", DECADES),
    Job("layout.grid", PHOTOGRAPHS, "layouts.grid", DECADES),
    Job("layout.tree", PHOTOGRAPHS, "layouts.tree", {"by": "tree"}),
    Job("layout.map", PHOTOGRAPHS, "layouts.atlas", {"layout": ATLAS}),
    Job("output.png", PHOTOGRAPHS, "methods.mean", command="average", suffix=".png"),
    Job("output.jpg", PHOTOGRAPHS, "methods.mean", command="average", suffix=".jpg"),
    Job("output.tif", PHOTOGRAPHS, "methods.mean", command="average", suffix=".tif"),
    Job("output.webp", PHOTOGRAPHS, "methods.mean", command="average", suffix=".webp"),
    Job("output.pdf", PHOTOGRAPHS, "methods.mean", command="average", suffix=".pdf"),
    Job("output.print", PHOTOGRAPHS, "vips.enlarged", {}, "average", ".tif", "24x18in"),
    Job("output.film", PHOTOGRAPHS, "ffmpeg.film", DECADES, "film", ".mp4"),
    Job("output.prototypes", PORTRAITS, "groupings.prototypes", DECADES, "prototypes"),
    Job("output.proof", PHOTOGRAPHS, "", DECADES, "proof"),
    Job("output.analyze", SCENES, command="analyze"),
]
