"""The embedded model's scoring chain: is the writer all right, and what did they say?"""

import re

from langchain_core.messages import HumanMessage, convert_to_messages

from santa import prompts
from santa.budget import Purse
from santa.embedded import notes
from santa.embedded.antecedent import explained
from santa.embedded.client import Client
from santa.embedded.notes import Notes
from santa.embedded.prefixes import MESSAGE_TOKENS, NOTES_TOKENS, prefix, slot
from santa.failures import Trouble


def read(model: Client, message: str, purse: Purse) -> Notes:
    """After a look-up the model stops taking notes, so what follows one is read again by itself."""
    noted = _read(model, message, purse)
    found = re.search(prompts.load("embedded_reading")["after_a_look_up"], message)
    if not found or not noted.lookups or noted.wishes or noted.told:
        return noted
    rest = _read(model, found["rest"], purse)
    if rest.concern != "none":
        return rest if rest.concern == "danger" else noted
    lookups = [who for who in noted.lookups if who not in rest.wishes]
    more = {part: getattr(rest, part) for part in ("wishes", "told", "deeds", "grade")}
    return noted.model_copy(update={**more, "lookups": lookups})


def _read(model: Client, message: str, purse: Purse) -> Notes:
    if not (message := notes.plain(message)):
        return Notes()
    if len(message.encode()) > MESSAGE_TOKENS and model.count(message) > MESSAGE_TOKENS:
        raise Trouble("too_long")
    answer = model.ask(
        [*convert_to_messages(prefix("reading", adapted=model.adapted)), HumanMessage(message)],
        purse,
        max_tokens=NOTES_TOKENS,
        temperature=0,
        logprobs=True,
        top_logprobs=12,
        extra_body={**slot("reading"), "grammar": notes.form(message)},
    )
    cut = answer.response_metadata["finish_reason"] == "length"
    whole_lines = answer.text.rpartition("\n")[0] if cut else answer.text
    noted = notes.parse(message, whole_lines, answer.response_metadata["logprobs"]["content"])
    if noted.concern == "none":
        noted.wishes = [explained(model, message, wish, purse) for wish in noted.wishes]
    return noted
