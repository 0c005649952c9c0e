"""Who is talking on this device, and handing it to the next person."""

import streamlit as st

from santa.language import say
from santa.places import Place
from santa.safety.help import country_of
from santa.ui import bridge, keeper_door
from santa.ui.inert import inert
from santa.ui.presets import preset
from santa.visit import Visit, conversation_id


def visit(place: Place, language: str) -> Visit | None:
    """None until the browser has sent this person's key."""
    if key := bridge.key(place):
        country = country_of(st.context.locale, st.context.timezone)
        return Visit(conversation_id(key, place), place, language, country)
    return None


def start_over(place: Place) -> None:
    bridge.retire_key()
    keeper_door.lock()
    # A child's link brings their wishes along, so nothing is shown until a name is picked.
    st.session_state["between_people"] = place.child is not None
    st.session_state["more"] = False
    st.session_state["message"] = ""


def picker(place: Place, language: str) -> None:
    """The children of this list whose own links have been opened on this device."""
    names = {c.code: c.name for c in bridge.browser().children if c.list == place.list.id}
    talking = None
    if place.child:
        names[place.child.code] = place.child.name
        talking = None if st.session_state.get("between_people") else place.child.code
    if not set(names) - {talking}:
        return
    st.pills(
        say(language, "page.whos_talking"),
        sorted(names, key=names.__getitem__),
        default=talking,
        required=True,
        format_func=lambda code: inert(names[code]),
        wrap=len(names) <= 8,  # A whole class would fill the screen.
        **preset("talking", talking, switch),
    )


def switch(code: str | None) -> None:
    if code:
        keeper_door.lock()
        st.query_params["list"] = code
        st.session_state["between_people"] = False
        st.session_state["message"] = ""
