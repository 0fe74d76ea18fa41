"""The Collect tab, and the dashboard's own silence."""

import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from builders import listings
from knownfor.running.jobs import Job
from knownfor.workspace.imports import collecting
from knownfor_dashboard.launcher import stop_address_lookups
from pages import opened


@pytest.fixture
def open_tab(workspace, monkeypatch):
    def start(job, secrets):
        collecting.run(job.workspace, job.order.number, secrets, lambda *_: None)

    def open_tab(on_this_machine):
        monkeypatch.setattr("knownfor_dashboard.views.data.collecting.form.on_this_machine", lambda: on_this_machine)
        return opened("data", {"view": "Collect"})

    workspace.import_data(listings(("a", "b")))
    monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
    monkeypatch.setattr(Job, "start", start)
    return open_tab


def test_x_needs_a_cap_and_a_token_and_is_asked_only_at_the_click(open_tab, workspace, x, monkeypatch):
    monkeypatch.delenv("X_BEARER_TOKEN")
    page = open_tab(True)
    page.radio[0].set_value("x").run()
    page.text_input(key="service-x").set_value(x.url)
    page.text_area[0].set_value("70")
    page.button(key="collect").click().run()
    assert "for every 100" in page.info[0].value
    assert "spend at most" in page.warning[0].value
    page.number_input[0].set_value(1)
    page.button(key="collect").click().run()
    assert "Read the estimate" in page.warning[0].value
    page.text_input(key="secret-new-X_BEARER_TOKEN").set_value(x.TOKEN).run()
    assert x.asked == []
    page.button(key="collect").click().run()
    assert workspace.collections()[0].receipt.collected.members == 6
    assert page.button(key="collect-again-1").label == "Collect again"


def test_a_dashboard_that_is_open_to_a_network_does_not_collect(open_tab):
    page = open_tab(False)
    assert "does not collect" in page.info[0].value
    assert not page.text_area


def test_a_foreign_page_makes_streamlit_look_up_no_address(monkeypatch):
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: pytest.fail("An address was looked up"))
    stop_address_lookups()
    assert not is_url_from_allowed_origins("https://foreign.example")
