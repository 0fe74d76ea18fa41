"""Whom a curator should add to their lists."""
