"""The Python side of assets/bridge.js: what only the browser knows."""

import secrets
from datetime import date
from functools import cache
from pathlib import Path

import streamlit as st
from pydantic import BaseModel, Field, ValidationError
from streamlit.components.v2.types import ComponentRenderer

from santa.language import languages, pick
from santa.places import Place
from santa.ui.presets import Preset, preset

ASSETS = Path(__file__).parent / "assets"


class Sibling(BaseModel):
    """A child whose own link has been opened on this device."""

    list: str
    name: str
    code: str


class Browser(BaseModel):
    """The bridge's state value. On the public list, `{"key": ...}` alone is a whole one."""

    key: str | None = Field(default=None, pattern=r"^[0-9a-f]{32}$")
    slot: str = ""
    choices: dict[str, str | bool] = {}
    children: list[Sibling] = []
    today: date | None = None
    has_voice: bool = False


def browser() -> Browser:
    try:
        return Browser.model_validate(st.session_state.get("bridge", {}).get("browser") or {})
    except ValidationError:
        return Browser()


def slot(place: Place) -> str:
    """Where the browser keeps the key: one for each list and person."""
    if place.list.public:
        return ""
    return f"{place.list.id}/{place.child.id if place.child else ''}"


def key(place: Place) -> str | None:
    """This person's key, or None until the browser has sent it."""
    known = browser()
    current = known.slot == slot(place) and known.key != st.session_state.get("retired")
    return known.key if current else None


def retire_key() -> None:
    """Have the browser throw its key away and make another."""
    st.session_state["retired"] = browser().key


def choice(name: str, value: object) -> Preset:
    """The arguments for a widget whose value is kept as one of the device's choices."""
    choices = st.session_state.setdefault("choices", {})
    return preset(name, value, lambda new: choices.update({name: new}))


def chosen(name: str) -> object:
    return st.session_state.get("choices", {}).get(name, browser().choices.get(name))


def language() -> str:
    choice = str(chosen("language"))
    return choice if choice in languages() else pick(st.context.locale)


def mount(place: Place | None, dead_link: str | None = None) -> None:
    """Run the bridge. A `dead_link` is taken out of "Who's talking?"."""
    child = None
    if place and place.child:
        child = {"list": place.list.id, "name": place.child.name, "code": place.child.code}
    data = {
        "session": st.session_state.setdefault("session", secrets.token_hex(4)),
        "slot": slot(place) if place else "",
        "retired": st.session_state.get("retired"),
        "child": child,
        "dead_link": dead_link,
        "choices": st.session_state.get("choices", {}),
        "language": language(),
        "aloud": chosen("aloud") is True,
    }
    _component()(
        key="bridge",
        data=[data],  # Streamlit imports pandas to look into a dict, but not into a list.
        on_browser_change=lambda: None,
        on_hour_change=lambda: _keep("hour"),
        on_elsewhere_change=lambda: _keep("elsewhere"),
        on_unanswered_change=lambda: _keep("unanswered"),
    )


def news(name: str) -> object:
    """Given once: an `hour` is up, a turn ended `elsewhere`, or a message went `unanswered`."""
    return st.session_state.pop(f"news_{name}", None)


def _keep(name: str) -> None:
    # A trigger lasts for one run, and the next may cut that one short.
    st.session_state[f"news_{name}"] = st.session_state["bridge"].get(name)


@cache
def _component() -> ComponentRenderer:
    return st.components.v2.component(
        "santa_bridge",
        html='<div aria-live="polite"></div>',
        css="div {\n position: fixed; width: 1px; height: 1px; overflow: hidden; opacity: 0 }",
        js=(ASSETS / "bridge.js").read_text("utf-8"),
    )
