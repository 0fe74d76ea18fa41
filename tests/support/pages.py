"""A page of the dashboard under Streamlit's test harness."""

from pathlib import Path

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import knownfor_dashboard

APP = Path(knownfor_dashboard.__file__).with_name("app.py")


def opened(page, selections=(), timeout=120):
    app = AppTest.from_file(str(APP), default_timeout=timeout)
    app.query_params.update(selections)
    app._page_hash = calc_hash(page)  # Before a first run, `switch_page` knows a page only by its file's name.
    return app.run()
