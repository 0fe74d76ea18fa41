import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from builders import posts
from knownfor.core.stand_in import COLUMN


def page():
    import pandas as pd

    from knownfor_dashboard.session import workspaces
    from knownfor_dashboard.ui import downloads, header, widgets
    from knownfor_dashboard.views.data.corrections import places, topics

    study = workspaces.open_selected()
    header.label_stand_in(study)
    places.show(study)
    topics.show(study)
    with widgets.explaining_errors():
        study.dataset("listings").need_listings()
        downloads.offer("Result", pd.DataFrame({"a": [1]}), "result")


@pytest.fixture
def app(workspace, monkeypatch):
    workspace.import_data(
        pd.DataFrame({"account_id": ["a", "b"], "location": ["![x](Narnia)", "Austin, TX"]}),
        posts(("a", "@b #tacos #food")),
    )
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # This page stands outside the navigation.
    monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
    return AppTest.from_function(page, default_timeout=60).run()


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_a_place_is_corrected_and_restored(app, workspace):
    app.text_input(key="corrected-subject").input("![x](Narnia)")
    app.selectbox[0].select("Chicago, IL").run()
    click(app, "Save")
    assert workspace.info()["located_accounts"] == 2
    assert app.dataframe[0].value.match.tolist() == ["Town (corrected)", "Town"]
    click(app, "Undo")
    assert workspace.info()["located_accounts"] == 1


def test_the_switch_marks_the_page_and_its_downloads_and_topics_merge(app, workspace, monkeypatch):
    offered = {}
    monkeypatch.setattr("streamlit.download_button", lambda _, make, file_name, **__: offered.update({file_name: make}))
    click(app, "Use reposts and mentions")
    assert any("stand in for listings" in text.value for text in app.markdown)
    assert COLUMN.encode() in offered["result.csv"]()
    assert COLUMN.encode() not in offered["places.csv"]()
    app.multiselect[0].set_value(["food", "tacos"]).run()
    click(app, "Merge")
    assert workspace.topics().topic.tolist() == ["food"]
    app.toggle[0].set_value(False).run()
    assert not workspace.stand_in()
