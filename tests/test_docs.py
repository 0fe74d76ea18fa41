"""The manual's examples run, and it names every command and model."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from knownfor.cli.app import app
from knownfor.registry import TASKS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


@pytest.fixture
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_the_sample")
def test_the_readme_s_commands_run(command):
    lines = re.findall(r"^knownfor (.*)$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE)
    assert [command(*shlex.split(line))[0] for line in lines] == [0] * 5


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
    assert [name for name in get_command(app).commands if f"`knownfor {name}" not in MANUAL] == []
    assert [name for task in TASKS.values() for name in task.models if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
