"""The pages, the links between them, and the language switch."""

import streamlit as st

from santa.language import languages, say
from santa.places import Place
from santa.ui import bridge
from santa.ui.inert import inert

# Address, module and icon.
PAGES = {
    "chat": ("chat", ":material/chat_bubble:"),
    "list": ("table", ":material/format_list_numbered:"),
    "screen": ("big_screen", ":material/tv:"),
    "new": ("new_list", ":material/add_circle:"),
    "keeper": ("keeper", ":material/key:"),
    "privacy": ("privacy", ":material/shield:"),
}


def route(language: str) -> str:
    """The address of the page that was asked for."""
    pages = st.session_state["pages"] = {
        address: st.Page(
            lambda: None,
            title=say(language, f"nav.{address}"),
            url_path=address,
            default=address == "chat",
        )
        for address in PAGES
    }
    # Streamlit's own menu would drop `?list=`, and with it send a child to the public list.
    return st.navigation(list(pages.values()), position="hidden").url_path or "chat"


def link(address: str, code: str | None, label: str | None = None) -> None:
    """A link to a page of the list that `code` leads to."""
    # The icon is not the page's own, as Streamlit would fetch that from Google for the tab.
    page, icon = st.session_state["pages"][address], PAGES[address][1]
    st.page_link(page, label=label, icon=icon, query_params={"list": code} if code else None)


def draw(place: Place) -> None:
    with st.container(gap="xsmall"):
        for address in PAGES:
            if address != "list" or place.list.mode == "party":
                link(address, place.code)


def language_switch(language: str) -> None:
    st.pills(
        say(language, "page.choose_language"),
        languages(),
        default=language,
        required=True,
        format_func=lambda code: say(code, "page.language"),
        **bridge.choice("language", language),
    )
    small_print(say(language, "page.translation_note"))


def small_print(text: str) -> None:
    """`st.caption` is too faint to read."""
    st.markdown(f":small[{inert(text)}]")
