"""The benchmark covers the whole product, and its table says what was measured."""

import re
from typing import get_args

import pytest

from benchmarks import page
from benchmarks.peers import Peer
from benchmarks.speed.operators import table
from benchmarks.speed.operators.jobs import JOBS
from benchmarks.speed.operators.race import Race
from benchmarks.speed.timing import Run
from exhibit import make_show
from exhibit.align import ALIGNERS
from exhibit.combine.groupings import GROUPINGS
from exhibit.combine.methods import METHODS
from exhibit.finish import FINISHES
from exhibit.finish.layouts import LAYOUTS
from exhibit.show.printing import Format

KINDS = {
    "align": ALIGNERS,
    "by": GROUPINGS,
    "method": METHODS,
    "finish": FINISHES,
    "layout": LAYOUTS,
}


def test_every_operator_and_format_has_a_job():
    wanted = {f"{kind}.{each.keyword}" for kind, operators in KINDS.items() for each in operators}
    wanted |= {f"output.{name}" for name in get_args(Format)}
    assert wanted - {job.name for job in JOBS} == set(), "add to benchmarks/speed/operators/jobs.py"


def test_each_job_uses_the_operator_that_it_is_named_for(tmp_path):
    for job in filter(lambda job: job.plays, JOBS):
        show = make_show(job.show(tmp_path))
        used = getattr(show.series["all"] if job.kind == "align" else show.works["work"], job.kind)
        assert (used[0] if job.kind == "finish" else used).keyword == job.keyword


def test_each_peer_is_a_function():
    for peer in {Peer(*name.split(".")) for job in JOBS for name in job.peers.split()}:
        assert re.search(rf"^(def )?{peer.function}\(", peer.file.read_text(), re.MULTILINE), peer


def figures(seconds, megabytes, floor, peer):
    def run(seconds):
        return Run(seconds, megabytes, 0, "")

    race = Race(Peer("vips", "fit"), peer and run(peer), {Peer("gmic", "mean"): "missing"})
    return table.Figures(run(floor), run(seconds), race, api=seconds)


@pytest.mark.parametrize(
    ("large", "missed"),
    [
        (figures(10, 120, 5, 20), []),
        (figures(10, 120, 5, None), []),
        (figures(10, 120, 4, 20), ["Over floor"]),
        (figures(10, 120, 5, 19), ["Against peer"]),
        (figures(12, 120, 6, 24), ["Growth"]),
        (figures(10, 130, 5, 20), ["Memory, MB"]),
    ],
)
def test_only_missed_goals_are_marked(large, missed):
    row = dict(zip(table.HEADING, table.row(JOBS[0], figures(1, 100, 0.1, 2), large), strict=True))
    assert [heading for heading, cell in row.items() if "**" in cell] == missed
    assert row["Peer"] == "libvips; missing: G'MIC"


def test_a_job_that_is_run_again_replaces_only_its_own_row(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "PAGE", tmp_path / "page.md")
    page.PAGE.write_text("Before\n\n<!-- speed.operators.align -->\n\nAfter\n")
    first, second = JOBS[:2]
    good = table.row(second, figures(1, 100, 1, 2), figures(9, 100, 5, 20))
    for job, row in (
        (second, table.failed_row(second)),
        (first, table.failed_row(first)),
        (second, good),
    ):
        table.write(job, row)
    assert page.read("speed.operators.align") == [list(table.failed_row(first)), list(good)]
    assert page.PAGE.read_text().endswith("|\n\nAfter\n")
