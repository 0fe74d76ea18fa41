"""Opens a page of the dashboard on a workspace."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

import knownfor_dashboard


def visit(monkeypatch, workspace, page, **selections):
    monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
    app = AppTest.from_file(str(Path(knownfor_dashboard.__file__).with_name("app.py")), default_timeout=120)
    app.query_params.update(selections)
    app.switch_page(f"views/{page}/page.py").run()
    assert not app.exception
    return app
