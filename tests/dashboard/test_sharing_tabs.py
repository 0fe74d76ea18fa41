"""The dashboard's Report, Files and Privacy tabs, and its downloads."""

import pytest
import streamlit as st

from builders import posts


@pytest.fixture
def open_tab(visit):
    def open_tab(workspace, view):
        app = visit(workspace, "runs", view=view)
        assert not app.error
        return app

    return open_tab


@pytest.mark.parametrize("view", ["Saved runs", "Files"])
def test_a_download_obeys_the_switch_at_the_click(study, open_tab, named_in, monkeypatch, view):
    offered = {}
    monkeypatch.setattr(st, "download_button", lambda _, data, file_name, **more: offered.update({file_name: data}))
    open_tab(study, view)
    texts = [content for name, content in offered.items() if name.endswith((".csv", ".gexf", ".geojson"))]
    assert named_in(texts[0]().decode() + texts[-1]().decode())
    study.pseudonyms(True)
    assert not named_in("".join(content().decode() for content in texts))


def test_the_report_follows_the_switch(study, open_tab, named_in):
    app = open_tab(study, "Report")
    assert named_in(app.get("iframe")[0].proto.srcdoc)
    app.toggle[0].set_value(True).run()
    assert study.pseudonyms()
    assert not named_in(app.get("iframe")[0].proto.srcdoc)


def test_erasing_waits_for_the_confirmation(study, open_tab):
    app = open_tab(study, "Privacy")
    app.text_input[1].set_value("u1007").run()
    assert app.button[-1].disabled
    app.checkbox[0].check().run()
    assert study.info()["accounts"] == 300
    app.button[-1].click().run()
    assert (study.info()["accounts"], len(app.success)) == (299, 1)


def test_a_workspace_with_little_says_what_it_lacks(workspace, open_tab):
    workspace.import_data(posts(("a", "?")))
    assert "nothing to report" in open_tab(workspace, "Report").info[0].value
    assert "This needs reposts." in [caption.value for caption in open_tab(workspace, "Files").caption]
