"""The manual holds: its shows load, its guides run, and its reference is the code's."""

import json
import re
import shlex
from pathlib import Path

import jsonschema
import pytest
import typer
import yaml
from typer.testing import CliRunner

from exhibit.cli.commands import app
from exhibit.curate.reference import REWRITE, reference
from exhibit.curate.schema import schema
from exhibit.show.document import read_document
from exhibit.show.loading import make_show
from tests.curate.desk import drawn

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = ["first-show", "salavon", "khan", "python", "curating"]
COMMANDS = typer.main.get_command(app).commands
VALIDATOR = jsonschema.Draft7Validator(schema())


def blocks(page):
    """The language, line and text of each fenced block."""
    text = page.read_text(encoding="utf-8")
    for found in re.finditer(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        yield found[1], text.count("\n", 0, found.start()) + 1, found[2]


SHOWS = {
    f"{page.name}:{line}": text
    for page in PAGES
    for language, line, text in blocks(page)
    if language == "yaml"
} | {file.name: file.read_text(encoding="utf-8") for file in sorted(ROOT.glob("shows/*.yaml"))}


def words_of(line):
    return shlex.split(re.split(r" [>|]|&&", line)[0], comments=True)[1:]


def parse(line):
    name, *arguments = words_of(line)
    if not name.startswith("-") and not {"-h", "--help"} & set(arguments):
        COMMANDS[name].make_context(name, arguments)


@pytest.mark.parametrize("name", SHOWS)
def test_every_show_loads_and_fits_the_schema(name):
    written = read_document(SHOWS[name], name).plain()
    make_show(written)
    VALIDATOR.validate(written)
    VALIDATOR.validate(json.loads(json.dumps(yaml.safe_load(SHOWS[name]), default=str)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses_and_every_link_leads_somewhere(page):
    for _, _, text in blocks(page):
        for line in re.findall(r"^exhibit .*", text.replace("\\\n", " "), re.MULTILINE):
            parse(line)
    links = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_s_help_has_an_example(name):
    examples = re.findall(r"Example: (exhibit .*)", COMMANDS[name].help)
    assert examples
    for example in examples:
        assert words_of(example)[0] == name
        parse(example)


def test_the_shell_completes_commands_and_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("s.yaml").write_text("series: {a: p}\nworks: {decades: , modes: }")

    def completed(line):
        typed = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env = {"_EXHIBIT_COMPLETE": "complete_bash"} | typed
        return CliRunner().invoke(app, [], prog_name="exhibit", env=env).stdout.split()

    assert completed("exhibit proo") == ["proof"]
    assert completed("exhibit proof s.yaml de") == ["decades"]


def test_the_reference_is_up_to_date():
    stored = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert stored == reference(), f"run: {REWRITE}"


def run(line):
    """As typed, but brief and small."""
    words = words_of(line)
    if words[0] == "play":
        words += ["--for", "0.2s", "--window", "160x120"]
    elif "--print" in words:
        words += ["--dpi", "5"]
    elif words[0] in ("render", "average"):
        words += ["--size", "200x200"]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert "works with no picture" not in result.output
    if "-o" in words:
        made = Path(words[words.index("-o") + 1])
        assert made.is_file() or any(made.iterdir())


@pytest.mark.parametrize("guide", GUIDES)
def test_the_guide_runs(guide, tmp_path, monkeypatch):
    if guide == "khan":
        drawn("score", tmp_path / "scans", range(3))
    else:
        drawn("portraits", tmp_path / "portraits", [*range(0, 20, 4), 3, 7])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("exhibit.curate.proof.writing._BOX", (200, 200))
    page, names = ROOT / "docs" / f"{guide}.md", {}
    for language, line, text in blocks(page):
        if language == "yaml":
            named = re.match(r"# (\S+\.yaml)\n", text)
            Path(file := named[1] if named else f"line-{line}.yaml").write_text(text)
            run(f"exhibit check {file}")
        elif language == "sh":
            for command in text.splitlines():
                run(command)
        elif language == "python":
            exec(compile("\n" * line + text, page, "exec"), names)
