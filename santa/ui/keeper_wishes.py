"""The keeper's tab of wishes, with the ticks that no visitor sees."""

from functools import partial
from itertools import groupby

import streamlit as st

from db import keeping, records
from santa import export, keepsakes
from santa.app import App
from santa.language import say
from santa.places import TheList
from santa.ui import pieces
from santa.ui.inert import inert
from santa.ui.paging import Pages
from santa.ui.presets import preset

PAGE = 100


def draw(app: App, the_list: TheList, language: str) -> None:
    for wish_id, bought in st.session_state.pop("ticks", {}).items():
        keeping.tick(app.db, the_list.id, wish_id, bought)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        season = pieces.season_picker(language)
        title = pieces.title_of(the_list, language)
        pieces.download(
            say(language, "keep.print"),
            lambda: keepsakes.wish_sheet(title, export.every_wish(app, the_list, season), language),
            f"wishes-{season}.html",
        )
        pieces.download(
            "CSV",
            lambda: export.as_file(export.wishes(app, the_list, season)),
            f"wishes-{season}.csv",
        )
    fetch = partial(records.wishes, app.db, the_list.id, season)
    pages = Pages(fetch, PAGE, "wishes", the_list.id, season)
    st.markdown(say(language, "keeper.tick" if pages.rows else "keeper.no_wishes"))
    for name, rows in groupby(pages.rows, lambda row: row.name):
        with st.container(border=True, gap="xsmall"):
            st.subheader(inert(name or say(language, "keeper.nameless")), anchor=False)
            for row in rows:
                bought = bool(row.bought)  # Another keeper may have ticked it.
                tick = preset(f"bought-{row.id}", bought, partial(_note_tick, row.id))
                st.checkbox(inert(row.wish), bought, **tick)
    pages.buttons(language)


def _note_tick(wish_id: str, bought: bool) -> None:
    """A callback runs before the keeper is checked and outside the page's net, so it only notes."""
    st.session_state.setdefault("ticks", {})[wish_id] = bought
