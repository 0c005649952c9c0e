"""What a tool reports: an event for the visitor, and a sentence with its facts for the model."""

from typing import Any

from langgraph.config import get_stream_writer

from santa import prompts
from santa.desk import Desk, Result
from santa.events import Event
from santa.rules import verdict


def show(event: Event) -> None:
    get_stream_writer()(event)


def result(outcome: str, **facts: Any) -> Result:
    sentences = prompts.load("results")
    if facts.pop("hidden", False):
        sentences = sentences["hidden"]
        del facts["standing"], facts["mode"]
    elif "standing" in facts:
        facts["verdict"] = verdict(facts["standing"], facts.pop("mode"))
    return sentences[outcome].format(**facts), {"outcome": outcome, **facts}


def refusal(desk: Desk) -> Result | None:
    """Why nothing may be written to the list in this turn, if so."""
    if desk.cleared().concern == "sad":
        return result("sad")
    if desk.someone_else:
        return result("someone_else")
    return result("frozen") if desk.frozen else None
