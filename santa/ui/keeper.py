"""The keeper's page: a door, then a tab for each job. Only the open tab reads the database."""

import streamlit as st

from santa.app import App
from santa.language import say
from santa.places import Place, TheList
from santa.ui import keeper_children, keeper_deeds, keeper_door, keeper_list, keeper_wishes, pieces
from santa.ui.inert import inert

# With the model stack, which no other tab needs.
lazy from santa.ui import elves


def draw(app: App, place: Place, language: str) -> None:
    pieces.styles()
    the_list = None
    with pieces.refusals(language):
        the_list = keeper_door.kept_list(app)
    if news := st.session_state.pop("keeper_news", None):
        st.toast(inert(news), icon=":material/check_circle:")
    if the_list is None:
        keeper_door.draw(app, language)
        return
    if place.code != the_list.code:  # So that the menu leads to the list that is being kept.
        st.query_params.from_dict({"list": the_list.code} if the_list.code else {})
        st.rerun()

    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.title(inert(pieces.title_of(the_list, language)), anchor=False)
        st.button(say(language, "door.lock"), icon=":material/lock:", on_click=keeper_door.lock)
    if the_list.frozen:
        st.info(say(language, "keeper.is_frozen"), icon=":material/ac_unit:")
    if the_list.mode == "family" and (host := app.settings.family_refusal()):
        st.warning(inert(say(language, "refused.family", host=host)))
    _tabs(app, the_list, language)


def _tabs(app: App, the_list: TheList, language: str) -> None:
    tabs = {
        "keeper.tab_children": keeper_children.draw,
        "keeper.tab_wishes": keeper_wishes.draw,
        "keeper.tab_deeds": keeper_deeds.deeds,
        "keeper.tab_names": keeper_deeds.names,
        "keeper.tab_chart": keeper_deeds.chart,
        "keeper.tab_list": keeper_list.draw,
        "elves.title": _elves,
    }
    if the_list.mode == "party":
        del tabs["keeper.tab_children"]
    labels = [say(language, title) for title in tabs]
    drawn = st.tabs(labels, key=f"keeper_tab_{language}", on_change="rerun")
    for tab, draw_tab in zip(drawn, tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab(app, the_list, language)


def _elves(app: App, the_list: TheList, language: str) -> None:
    elves.draw(app, the_list, language)
