"""What every elf works with: one list, one request, the model and the budget."""

import json
import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from santa import prompts
from santa.app import App
from santa.budget import Purse
from santa.elves.steps import Elf
from santa.language import say


class State(TypedDict, total=False):
    done: Annotated[list[Elf], operator.add]
    winners: list[str]


class Impossible(Exception):
    """The request cannot be done; the text tells the keeper why."""


@dataclass(frozen=True)
class Workshop:
    """The graph's context. The list is fixed here, so no answer from a model can reach another."""

    app: App
    purse: Purse
    list_id: str
    season: int
    request: str
    language: str = "en"
    family: bool = False

    def fill[Form: BaseModel](self, form: type[Form], text: str) -> Form:
        """Run the few-shot chain that has the form's name in the prompts file."""
        messages = [*_opening(form.__name__), HumanMessage(text)]
        return self.app.client().fill(form, messages, self.purse, temperature=0)

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, f"elves.{key}", **values)


def _opening(name: str) -> list[BaseMessage]:
    prompt = prompts.load("elves")[name]
    messages: list[BaseMessage] = [SystemMessage(prompt["instructions"])]
    for text, answer in prompt["examples"]:
        form = {field: None if value is False else value for field, value in answer.items()}
        messages += [HumanMessage(text), AIMessage(json.dumps(form, ensure_ascii=False))]
    return messages
