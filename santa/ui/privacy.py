"""What is kept, for how long and who sees it, and the way to be forgotten."""

from urllib.parse import urlsplit

import streamlit as st

from santa.app import App
from santa.language import say
from santa.places import Place
from santa.ui import bridge, menu, people
from santa.ui.inert import inert
from santa.visit import forget_visitor


def draw(app: App, place: Place, language: str) -> None:
    def words(key: str, host: str | None = None) -> str:
        return say(language, f"privacy.{key}", host=f"**{inert(host or '')}**")

    settings = app.settings
    where = [words("provider", settings.provider) if settings.provider else words("embedded")]
    if settings.transcription:
        where.append(words("recordings", urlsplit(settings.transcription).hostname))
    sections = {
        "what_title": [words("what"), words("device")],
        "long_title": [words("long")],
        "who_title": [words(f"who_{place.list.mode}"), words("who_else")],
        "where_title": where,
        "forget_title": [words("forget_note")],
    }
    menu.link("chat", place.code)
    st.title(words("title"), anchor=False)
    st.markdown(words("ai"))
    for title, paragraphs in sections.items():
        st.header(words(title), anchor=False)
        st.markdown("\n\n".join(paragraphs))

    visit = people.visit(place, language)
    outcome = st.session_state.get("forgotten")  # Until the chat is opened again.
    if outcome == "erased":
        st.success(words("forgotten"), icon=":material/check_circle:")
    elif outcome:
        st.info(words("nothing_found"), icon=":material/info:")
    elif visit:
        with st.popover(words("forget"), icon=":material/delete:"):
            if st.button(words("forget_sure"), type="primary"):
                found = forget_visitor(app, visit)
                bridge.retire_key()
                st.session_state.pop("sitting", None)
                st.session_state["forgotten"] = "erased" if found else "nothing"
                st.rerun()
        st.markdown(words("id_note"))
        st.code(visit.conversation, language=None, wrap_lines=True)
