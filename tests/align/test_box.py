import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.box import Box
from exhibit.core.errors import Mistake, Unusable
from exhibit.core.geometry import moved
from exhibit.core.pixels import Loaded
from tests.support import DATA, needs_data

SOURCE = Loaded(np.zeros((100, 200), np.uint8))
EDGES = np.array([[20, 10], [100, 50]]) - 0.5


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def located(aligner, folder, image="a.jpg"):
    marks = aligner.marks([folder / image], folder)
    return aligner.locate(SOURCE, Hints(marks=marks.get(folder / image)))


def assert_fills_the_margin(aligner, found):
    matrix = aligner.place(found, aligner.reference([found], 2)).matrix
    assert moved(matrix, EDGES) == pytest.approx(np.array([[0.1, 0.1], [0.9, 0.9]]))


@pytest.mark.parametrize(
    "table",
    [
        "file,left,top,right,bottom\na.jpg,20,10,100,50",
        "Image;Y1;X1;Y2;X2\na;10;20;50,0;100",
        "filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,200,100,cat,20,10,100,50",
        "file,x,y,width,height\na.jpg,20,10,80,40",
        "file,bbox_x,bbox_y,bbox_width,bbox_height,width,height\na.jpg,20,10,80,40,200,100",
        "file,x_center,y_center,w,h\na.jpg,0.3,0.3,0.4,0.4",
    ],
)
def test_the_usual_spellings(tmp_path, table):
    write(tmp_path, {"b.csv": table})
    assert_fills_the_margin(Box(boxes="b.csv"), *located(Box(boxes="b.csv"), tmp_path))


def test_columns_are_named_in_order(tmp_path):
    write(tmp_path, {"b.csv": "file,a,b,c,d\na.jpg,10,50,20,100"})
    aligner = Box(boxes="b.csv", columns=["C", "a", "d", "b"])
    assert_fills_the_margin(aligner, *located(aligner, tmp_path))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("file,x_top,y_top,x_bottom,y_bottom\na,1,2,3,4", {}, "cannot tell which columns"),
        ("file,x1,y1,x2,y2,left,top,right,bottom", {}, "could be in"),
        ("file,x1,y1,x2,y2\na,1,2,30,40\na,1,two,3,4", {}, "b.csv:3: 'two'"),
        ("file,x1,y1,x2,y2\na,1,2,,4", {}, "b.csv:2: 'x2' is empty"),
        ("file,x1,y1,x2,y2\na,50,2,30,40", {}, "b.csv:2: the box ends before"),
        ("file,x1,y1,x2,y2\na.jpg#2,1,2,30,40", {}, "b.csv:2: .* not for pages"),
        ("file,x1,y1,x2,y2,label\na,1,2,30,40,cat", {"label": "cats"}, "Did you mean 'cat'"),
        ("file,x1,y1,x2,y2", {"columns": ["x1", "y1", "x2", "y3"]}, "no column 'y3'"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, table, options, message):
    write(tmp_path, {"b.csv": table})
    with pytest.raises(Mistake, match=message):
        located(Box(boxes="b.csv", **options), tmp_path)


@pytest.mark.parametrize(
    ("image", "labels", "named"),
    [
        ("a.jpg", "a.txt", None),
        ("images/train/a.jpg", "labels/train/a.txt", None),
        ("photos/a.jpg", "marks/a.txt", "marks"),
        ("photos/val/a.jpg", "marks/val/a.txt", "marks"),
    ],
)
@pytest.mark.parametrize("names", [{"classes.txt": "cat\nno\n"}, {"set.yaml": "names: [cat, no]"}])
def test_yolo_files_are_found_and_classes_chosen(tmp_path, image, labels, named, names):
    write(tmp_path, {labels: "0 .5 .5 .2 .2\n\n1 .3 .3 .4 .4 0.97\n", **names})
    assert [each.label for each in located(Box(boxes=named), tmp_path, image)] == ["cat", "no"]
    for label in (1, "No"):
        aligner = Box(boxes=named, label=label)
        assert_fills_the_margin(aligner, *located(aligner, tmp_path, image))


ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    "text", ["[" * 600, f"a0: &a0 cat\n{ALIASES}names: *a12"], ids=["deep", "aliases"]
)
def test_a_yaml_file_that_is_no_data_sets_is_passed_over(tmp_path, text):
    write(tmp_path, {"a.txt": "0 .5 .5 .2 .2", "other.yaml": text})
    assert [each.label for each in located(Box(), tmp_path)] == ["0"]


@pytest.mark.parametrize("line", ["0 .5 .5 .2", "0 50 50 20 20", "0.5 .5 .5 .2 .2", "0 nan 1 1 1"])
def test_a_faulty_yolo_line_is_named(tmp_path, line):
    write(tmp_path, {"a.txt": f"0 .5 .5 .2 .2\n{line}"})
    with pytest.raises(Mistake, match=r"a\.txt:2: "):
        located(Box(), tmp_path)


def test_boxes_that_cannot_be_used(tmp_path):
    with pytest.raises(Unusable, match="has no box"):
        located(Box(), tmp_path)
    write(tmp_path, {"a.txt": "0 .5 .5 .01 .2\n0 1.2 .5 .2 .2"})
    small, outside = map(str, located(Box(), tmp_path))
    assert "too small" in small
    assert "outside" in outside


def test_corners_given_by_hand():
    assert_fills_the_margin(Box(), *Box().locate(SOURCE, Hints(corners=EDGES)))


@pytest.mark.parametrize(
    ("match", "size"),
    [("area", [0.1, 0.4]), ("width", [0.2, 0.8]), ("height", [0.05, 0.2]), ("stretch", [0.2, 0.2])],
)
def test_a_box_of_another_shape(match, size):
    aligner = Box(match=match, margin=0.4)
    tall = np.array([[10.0, 10], [30, 50]])
    wide, other = (aligner.locate(SOURCE, Hints(corners=each))[0] for each in (EDGES, tall))
    start, end = moved(aligner.place(other, aligner.reference([wide], 2)).matrix, tall)
    assert end - start == pytest.approx(size)


@needs_data
def test_every_person_of_a_real_set_is_read():
    folder = DATA / "boxes-coco"
    files = sorted((folder / "images").iterdir())
    texts = [path.read_text() for path in (folder / "labels").iterdir()]
    people = sum(line.startswith("0 ") for text in texts for line in text.splitlines())
    assert sum(map(len, Box(label="person").marks(files, folder).values())) == people > 0
