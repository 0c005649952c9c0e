"""Santa's four tools. Each answers the model in a sentence, and shows the page an event.

A tool's docstring is its description for the model. The artifact repeats the sentence's facts
for the embedded model's adapter; its `outcome` says what happened.
"""

from typing import Annotated, Any

from langchain_core.tools import tool
from langgraph.prebuilt import InjectedState
from langgraph.runtime import get_runtime

from db import standings
from santa import deeds, names, wishes
from santa.desk import Desk, Result
from santa.events import Checked
from santa.results import refusal, result, show

Messages = Annotated[Any, InjectedState("messages")]


@tool(response_format="content_and_artifact")
def register_naughty_or_nice(
    name: str, action: str, messages: Messages, gossip: bool = False
) -> Result:
    """Score one deed. name: who did it. gossip: true if not the visitor."""
    desk = get_runtime(Desk).context
    return refusal(desk) or deeds.register(desk, messages, name, action, gossip)


@tool(response_format="content_and_artifact")
def check_naughty_list(name: str) -> Result:
    """Look up a first name's standing."""
    desk = get_runtime(Desk).context
    desk.cleared()
    if not (first := names.first_name(name)):
        return result("not_a_name")
    if desk.someone_else and desk.is_visitor(first):
        return result("someone_else")
    own = desk.is_visitor(first) and not desk.name_is_taken
    if desk.mode == "family" and not own:
        return result("private")
    first = desk.name if own and desk.name else first
    row = standings.standing(desk.db, desk.hold.list_id, desk.hold.season, names.key(first))
    standing = row.points if row and (own or not row.hidden) else None
    show(Checked(first, standing))
    if standing is None:
        return result("unlisted", name=first)
    desk.scores.add(standing)
    return result("listed", name=first, standing=standing, mode=desk.mode)


@tool(response_format="content_and_artifact")
def add_wish(wish: str) -> Result:
    """Note one wish, in the visitor's words."""
    desk = get_runtime(Desk).context
    return refusal(desk) or wishes.add(desk, wish)


@tool(response_format="content_and_artifact")
def remove_wish(wish: str) -> Result:
    """Strike one wish."""
    desk = get_runtime(Desk).context
    return refusal(desk) or wishes.remove(desk, wish)


TOOLS = [register_naughty_or_nice, check_naughty_list, add_wish, remove_wish]
