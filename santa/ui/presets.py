"""Widgets that show what the server knows, and act when a person changes them."""

import secrets
from collections.abc import Callable
from typing import Any, TypedDict

import streamlit as st


class Preset(TypedDict):
    key: str
    on_change: Callable[[], None]


def preset(name: str, value: object, changed: Callable[[Any], None]) -> Preset:
    """The arguments for a widget whose default is `value`, so that it always shows that value.

    To overrule the browser takes a new widget. Until the browser has that, it sends the old
    widget's value with every run, which Streamlit takes for a click.
    """
    keys: dict[str, str] = st.session_state.setdefault("presets", {})
    if name not in keys or st.session_state.get(keys[name], value) != value:
        keys[name] = f"{name}-{secrets.token_hex(4)}"
    key = keys[name]

    def on_change() -> None:
        if keys[name] == key:
            changed(st.session_state[key])

    return Preset(key=key, on_change=on_change)
