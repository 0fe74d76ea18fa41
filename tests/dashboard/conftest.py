from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import knownfor_dashboard
from knownfor.worker import work
from knownfor.workspace.jobs import FIT, Job

APP = str(Path(knownfor_dashboard.__file__).with_name("app.py"))


@pytest.fixture(autouse=True)
def fits_without_a_worker(monkeypatch):
    """Workers have their own tests, and each costs seconds."""

    def start(job, requests, errand=FIT):
        job.folder.mkdir(parents=True, exist_ok=True)
        monkeypatch.setattr(Job, "requests", lambda job: requests)
        work(job, errand)

    monkeypatch.setattr(Job, "start", start)


@pytest.fixture
def visit(monkeypatch):
    def visit(workspace, page, **selections):
        monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
        app = AppTest.from_file(APP, default_timeout=120)
        app.query_params.update(selections)
        app.switch_page(f"app_pages/{page}.py").run()
        assert not app.exception
        return app

    return visit
