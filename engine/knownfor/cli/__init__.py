"""The `knownfor` command."""

from knownfor.cli.app import main

__all__ = ["main"]
