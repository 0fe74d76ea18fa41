"""Uses of the commands that read a workspace."""

OTHERS = {"import", "preview", "undo", "correct", "erase", "delete", "rerun", "serve", "sample", "label", "unlabel"}
OTHERS |= {"collect"}
"""The commands that take files or runs, change the workspace, or need none."""
PRINTING = [["info"], ["imports"], ["stand-in"], ["pseudonyms"], ["unit"], ["encoder"], ["collections"]]


def table_commands(account, pro, anti):
    """One use of each command that gives a table. The pages' tests meet their other views."""
    seeds = ["--pro", pro, "--anti", anti]
    plain = (
        "overview lists places topics corrections workspaces models themes hashtags locality recommend find known-for"
    )
    return [
        *([name] for name in plain.split()),
        ["geo-topic"],
        ["search", account],
        ["account", account],
        ["evidence", "distance-by-topic"],
        ["similarity", "distance"],
        ["biaswatch", *seeds],
        ["compare", "recommend", "--by", "history", "--models", "ials,popularity"],
        ["compare", "biaswatch", *seeds, "--models", "camps,uop"],
        *(["export", what] for what in ("accounts", "cells", "list-network", "repost-network")),
        ["runs"],
    ]
