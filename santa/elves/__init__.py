"""The keeper's helpers: a second, small graph. Read `graph.py` first."""

from collections.abc import Iterator

from santa.app import App
from santa.elves.steps import Step
from santa.places import TheList

# The model stack, which drawing a page must not wait for.
lazy from santa.elves.graph import run


def ask(app: App, the_list: TheList, request: str, language: str = "en") -> Iterator[Step]:
    """One request's steps as they happen. A failure is a last `Refusal`, not an exception."""
    return run(app, the_list, request, language)
