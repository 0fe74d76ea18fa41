"""What the dashboard's pages and the report both draw: each figure's data, words and colours, stated once.

Nothing here draws. A function takes tables and a `Palette`, and gives a frozen value with a `title`, an `explanation`,
its data and its colours. A page turns that into Plotly or pydeck, and the report into SVG. Titles and labels are plain
text that may hold users' words, so whoever draws them escapes them.

Shared by all figures:
    palette      `Palette`, `LIGHT` and `DARK`; `rgb` and `rgba`
    scales       `Scale`, from values to colours, with its legend's title and ticks; `round_ticks`
    figure       `Figure`, `TableFigure`, `BarFigure`, `Series` and `Swatch`
    columns      `Column`, a table's heading, number format and meaning; `labelled`, for the names of accounts
    signals      each signal's name and colour; `signal_series`, `score_parts`, `leading_signals`

One module for each analysis:
    atlas        `MEASURES` and `cell_map`, `extremes`, `topics_by_spread`, `EXPERT_COLUMNS`
    recommend    `shortlist`, `shortlist_parts`, `most_recommended`
    known_for    `tag_key`, `first_tags`, `predicted_tags`, `TAG_COLUMNS`
    geo_topic    `observed_and_predicted`, `prediction_map`, `prediction_columns`
    leaderboard  `leaderboard`, `leaderboard_columns`
    biaswatch    `Sides`, `score_distribution`, `leading_themes`, `posts_over_time`, `leaning_map`, `AUTHOR_COLUMNS`

Maps are drawn by `knownfor.output.maps`. `decimal` and `counted` are in `knownfor.core.wording`.
"""
