"""A real scheduler and worker processes give exactly the pictures that this machine gives."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

import exhibit
from exhibit.store.data import DataFolder
from exhibit.store.samples import sample_folder
from exhibit.studio.workshop import cluster as clustering
from exhibit.studio.workshop.cluster import Cluster
from tests.combine.layered import folder_of, save, scenes, show_of, with_holes

QUIET = {"dashboard_address": "127.0.0.1:0", "silence_logs": 50}
WORKS = {
    "mean": {},
    "spread": {"by": "folder", "method": "variance"},
    "modes": {"by": {"clusters": 3}},
    "few": {"where": {"last": 5}, "method": "median"},
}


@pytest.fixture(scope="module")
def scheduler():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **QUIET) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(Cluster, "longest_batch", 2)
    monkeypatch.setattr(clustering, "LEAST_LEAVES", 20)


@pytest.fixture
def made(tmp_path, monkeypatch):
    """A show's pictures and the reasons for what is set aside, from an empty cache."""

    def made(show, **options):
        monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / f"cache-{len(options)}"))
        with exhibit.Studio(show, **options) as studio:
            pictures = [(c.work, c.count, c.draw().colour.tobytes()) for c in studio.composites()]
            return pictures, {row.source: row.reason for row in studio.report().set_aside}

    return made


@pytest.fixture
def images(tmp_path):
    folder = tmp_path / "images"
    folder_of(scenes(60, (48, 32)), folder / "opaque")
    folder_of(with_holes(scenes(30, (48, 32), seed=1))[0], folder / "holed")
    save(folder / "cut.jpg", scenes(1, (48, 32), seed=2)[0])
    os.truncate(folder / "cut.jpg", (folder / "cut.jpg").stat().st_size - 100)
    return folder


def test_a_worker_killed_midway_changes_nothing(scheduler, images, made, decoded):
    show, killed = show_of(images, WORKS), []
    workers = scheduler.run(os.getpid)

    def progress(what, done, total):
        if what.startswith("Layering") and 2 * done > total and not killed:
            held = scheduler.has_what()
            busiest = max(held, key=lambda worker: len(held[worker]))
            killed.append(len(held[busiest]))
            os.kill(workers[busiest], 9)

    shared = made(show, cluster=scheduler.scheduler.address, progress=progress)
    assert killed[0], "the worker held sums"
    assert sum(decoded.values()) == 5, "only the median's members are read here"
    assert shared == made(show)
    assert len(shared[0]) == 7 and len(shared[1]) == 1


def test_faces_by_the_command_line(scheduler, tmp_path):
    faces = sorted(sample_folder("portraits").glob("*.jpg"))[:8]
    command = [sys.executable, "-m", "exhibit", "average", *faces, "--align", "face", "-o"]
    subprocess.run(
        [*command, tmp_path / "shared.png", "--cluster", scheduler.scheduler.address],
        env=os.environ | {"EXHIBIT_CACHE": str(tmp_path / "cache")},
        check=True,
    )
    assert exhibit.average(faces, tmp_path / "here.png", align="face").count == 8
    assert (tmp_path / "shared.png").read_bytes() == (tmp_path / "here.png").read_bytes()


def test_sums_are_merged_on_the_workers(scheduler, tmp_path, monkeypatch):
    fetched, result = [], Cluster.result
    monkeypatch.setattr(Cluster, "result", lambda *a: fetched.append(a[1].key) or result(*a))
    images = scenes(100, (12, 8))
    found = exhibit.average(folder_of(images, tmp_path), cluster=scheduler.scheduler.address)
    assert np.allclose(found.pixels, images.mean(axis=0) / 255, atol=1e-6)
    assert sum("merged" in key for key in fetched) == 3


def test_a_worker_with_other_code_is_refused(scheduler, images, monkeypatch):
    monkeypatch.setattr(clustering, "_build", lambda: "another build")
    with pytest.raises(exhibit.ExhibitError, match=r"another build\. Install the same"):
        exhibit.average(images, cluster=scheduler.scheduler.address)


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="needs a path of this process alone")
def test_files_that_workers_cannot_see_are_never_left_out(scheduler, images, monkeypatch):
    monkeypatch.chdir(images)
    with pytest.raises(exhibit.ExhibitError, match=r"cannot read .*0000\.png.*same paths"):
        exhibit.average("/proc/self/cwd/opaque", cluster=scheduler.scheduler.address)


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_no_scheduler(images, closed_port, monkeypatch):
    monkeypatch.setattr(clustering, "CONNECTING_SECONDS", 0.2)
    with pytest.raises(exhibit.ExhibitError, match="no Dask scheduler answers"):
        exhibit.average(images, cluster=closed_port)
    for wrong in ("", " ", "tcp://127.0.0.1:port", "morse://127.0.0.1:1"):
        with pytest.raises(exhibit.Mistake, match="no scheduler's address"):
            exhibit.average(images, cluster=wrong)


def test_no_workers_and_a_scheduler_that_goes(images, monkeypatch):
    monkeypatch.setattr(clustering, "CONNECTING_SECONDS", 0.5)
    with LocalCluster(n_workers=0, **QUIET) as empty:
        with monkeypatch.context() as patch, pytest.raises(exhibit.ExhibitError, match="no work"):
            patch.setattr(clustering, "SECONDS_WITHOUT_WORKERS", 0.5)
            exhibit.average(images, cluster=empty.scheduler_address)
        studio = exhibit.Studio(show_of(images, WORKS), cluster=empty.scheduler_address)
        assert studio.workshop.workers_for(studio.show.series["all"]).workers
    with studio, pytest.raises(exhibit.ExhibitError, match="gone away"):
        list(studio.composites())


@pytest.mark.parametrize("series", [{"camera": 0}, {"camera": 0, "trigger": {"every": "1min"}}])
def test_nothing_from_a_camera_goes_to_a_cluster(series, tmp_path, monkeypatch):
    monkeypatch.setattr(Cluster, "__init__", lambda *_: pytest.fail("it connected"))
    images = {"images": folder_of(scenes(3), tmp_path / "frames")} if "trigger" in series else {}
    show = exhibit.make_show({"series": {"us": series | images}})
    data = DataFolder(tmp_path / "data")
    with exhibit.Studio(show, data=data, cluster="tcp://127.0.0.1:1") as studio:
        assert [each.count for each in studio.composites()] == [3] * len(images)
