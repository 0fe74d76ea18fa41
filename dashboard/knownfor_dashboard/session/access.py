"""Whether whoever sees the page may name the server's own files."""

import streamlit as st

_LOOPBACK = {"127.0.0.1", "localhost", "::1", "[::1]"}
_PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}


def on_this_machine() -> bool:
    """False at any sign that the server was opened to others: by its address, or through a proxy or a tunnel."""
    hosts = st.get_option("server.allowedHosts") or ["*"]
    return (
        {st.get_option("server.address"), st.get_option("browser.serverAddress"), *hosts} <= _LOOPBACK
        and st.get_option("server.enableCORS")
        and not st.get_option("server.corsAllowedOrigins")
        and _PROXY_HEADERS.isdisjoint(map(str.lower, st.context.headers))
    )
