"""The manual's examples run, and it names every command and model."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from knownfor import Workspace
from knownfor.cli.app import app
from knownfor.running.registry import TASKS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
COMMANDS = get_command(app).commands


@pytest.fixture
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def commands_of(page):
    """The `knownfor` lines of its shell blocks, but for those that start a server or need a cluster."""
    blocks = re.findall(r"```(?:sh|bash|shell|console)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = [shlex.split(line, comments=True) for block in blocks for line in block.replace("\\\n", " ").splitlines()]
    given = [words[1:] for words in lines if words[:1] == ["knownfor"]]
    return [words for words in given if words and words[0] not in ("serve", "-w") and "--cluster" not in words]


def test_the_shell_blocks_are_found():
    assert {"README.md", "recommend.md", "sharing.md"} <= {page.name for page in PAGES if commands_of(page)}


@pytest.mark.usefixtures("beside_the_sample")
@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name)
def test_the_shell_examples_run(command, sample, tmp_path, monkeypatch, page):
    """Without -w, they meet the sample."""
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path / "home"))
    Workspace().folder.mkdir(parents=True)
    shutil.copy(sample.folder / "knownfor.duckdb", Workspace().folder)
    for words in commands_of(page):
        status, _, said = command(*words)
        assert status == 0, (words, said)


def test_commands_in_the_text_have_the_options_that_it_gives_them():
    for mention in re.findall(r"`knownfor ([a-z][^`]*)`", MANUAL):
        name, *words = mention.split()
        named = COMMANDS[name]
        meant = getattr(named, "commands", {name: named}).values()
        known = {spelling for own in meant for option in own.params for spelling in option.opts + option.secondary_opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))) <= known, mention


@pytest.mark.usefixtures("beside_the_sample")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_python_examples_run(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names)
    assert len(names["study"].runs())


def test_every_command_and_model_is_documented():
    assert [name for name in COMMANDS if f"`knownfor {name}" not in MANUAL] == []
    assert [name for task in TASKS.values() for name in task.models if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
