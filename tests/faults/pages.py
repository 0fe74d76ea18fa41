"""Opens a page of the dashboard on a workspace."""

from pages import opened


def visit(monkeypatch, workspace, page, **selections):
    monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
    app = opened(page, selections)
    assert not app.exception
    return app
