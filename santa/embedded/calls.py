"""Notes become ordinary tool calls, so the graph need not know which model it has."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage, HumanMessage
from langchain_core.messages.tool import tool_call_chunk

from santa.embedded.notes import Notes
from santa.mind import Brief
from santa.names import first_name

Call = tuple[str, dict[str, str | bool]]


def visitor(brief: Brief, notes: Notes) -> str | None:
    """The brief was made before this message was read. A name with points on it stays."""
    if brief.name and (brief.told_a_deed or brief.standing is not None):
        return brief.name
    return first_name(notes.speaker) or brief.name


def needed(messages: Sequence[AnyMessage], brief: Brief, notes: Notes) -> list[Call]:
    if brief.comfort or brief.last_call or notes.concern != "none":
        return []
    calls: list[Call] = []
    name = visitor(brief, notes)
    if name:
        unscored = [*waiting(messages[:-1], "register_naughty_or_nice"), notes]
        for deed in (deed for noted in unscored for deed in noted.told):
            told = {"name": deed.doer or name, "action": deed.action}
            calls.append(("register_naughty_or_nice", {**told, "gossip": bool(deed.doer)}))
    if brief.wishes:
        struck = (brief.wishes[-1] if wish == "last" else wish for wish in notes.withdrawn)
        calls += [("remove_wish", {"wish": wish}) for wish in struck]
    calls += [("add_wish", {"wish": wish}) for wish in notes.wishes]
    unchecked = waiting(messages[:-1], "check_naughty_list", name=name)
    lookups = [*("me" for noted in unchecked if "me" in noted.lookups), *notes.lookups]
    asked = dict.fromkeys(name if who == "me" else who for who in lookups)
    return calls + [("check_naughty_list", {"name": who}) for who in asked if who]


def waiting(earlier: Sequence[AnyMessage], tool: str, **arguments: str | None) -> list[Notes]:
    """The notes since the last such call, which may hold work that had no name to go under."""
    noted: list[Notes] = []
    for message in earlier:
        if isinstance(message, HumanMessage):
            noted.append(Notes.model_validate(message.response_metadata.get("reading", {})))
        elif isinstance(message, AIMessage) and any(
            call["name"] == tool and arguments.items() <= call["args"].items()
            for call in message.tool_calls
        ):
            noted = []
    return noted


def chunk(calls: list[Call]) -> AIMessageChunk:
    pieces = [
        tool_call_chunk(name=tool, args=json.dumps(arguments), id=str(index), index=index)
        for index, (tool, arguments) in enumerate(calls)
    ]
    return AIMessageChunk(content="", tool_call_chunks=pieces)
