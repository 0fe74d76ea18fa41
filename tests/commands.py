"""One use of every command that reads a workspace."""

from typing import get_args

from knownfor.cli.biaswatch import _ABOUT_ONE_AUTHOR, View
from knownfor.recommend.evidence import VIEWS

CHANGING = {"import", "preview", "undo", "correct", "erase", "delete", "rerun", "serve", "sample"}
"""The commands that take files or runs, change the workspace, or need none."""


def every_command(account, pro, anti):
    """Those that give a table first, then those that only print."""
    seeds = ["--pro", pro, "--anti", anti]
    tables = [
        *(
            [name]
            for name in ("overview", "lists", "places", "topics", "corrections", "workspaces", "models", "hashtags")
        ),
        *([name] for name in ("locality", "recommend", "find", "known-for", "geo-topic")),
        ["hashtags", "--pairs"],
        ["search", account],
        *(["account", account, "--show", view] for view in ("facts", "topics", "curators", "members", "similar")),
        *(["evidence", view] for view in VIEWS),
        *(["similarity", view] for view in ("distance", "nearness", "followers", "correlations")),
        ["biaswatch", *seeds],
        *(
            ["biaswatch", *seeds, "--show", view, *["--account", account] * (view in _ABOUT_ONE_AUTHOR)]
            for view in get_args(View)[1:]
        ),
        ["compare", "recommend", "--by", "history", "--models", "ials,popularity"],
        ["compare", "known-for", "--by", "topic", "--models", "wsabie,popularity"],
        ["compare", "geo-topic", "--by", "region", "--models", "bptf,own"],
        ["compare", "biaswatch", *seeds, "--models", "camps,uop"],
        *(["export", what] for what in ("accounts", "stances", "experts", "cells", "list-network", "repost-network")),
        ["runs"],
    ]
    return tables, [["info"], ["imports"], ["stand-in"], ["pseudonyms"]]
