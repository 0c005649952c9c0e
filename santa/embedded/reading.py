"""The embedded model's scoring chain: is the writer all right, and what did they say?"""

from langchain_core.messages import HumanMessage, convert_to_messages

from santa.budget import Purse
from santa.embedded import notes
from santa.embedded.antecedent import explained
from santa.embedded.client import Client
from santa.embedded.notes import Notes
from santa.embedded.prefixes import MESSAGE_TOKENS, NOTES_TOKENS, prefix, slot
from santa.failures import Trouble


def read(model: Client, message: str, purse: Purse) -> Notes:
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
