"""What "one" stands for in a wish, since "a new one" on a list is no help to a shopper."""

import re

from langchain_core.messages import HumanMessage, convert_to_messages

from santa import prompts
from santa.budget import Purse
from santa.embedded.notes import either
from santa.embedded.prefixes import prefix
from santa.model import Model

VAGUE = r"(?i)(?:(?:an?|the|some) \w+ )?ones?"
THING = r"(?i)\b(?:an?|the|some|my|our|his|her|their) (?!mind)(?=(\w+(?: \w+)?))"
LOOK_BACK = 200  # Characters before the wish.


def explained(model: Model, message: str, wish: str, purse: Purse) -> str:
    """The wish, and in brackets the earlier word of the message that it points to, if any."""
    found = re.search(rf"(?i)\b{re.escape(wish)}\b", message)
    if not found or not re.fullmatch(VAGUE, wish):
        return wish
    before = message[: found.start()][-LOOK_BACK:]
    if not (words := " ".join(re.findall(THING, before)).split()):
        return wish
    prompt = [*convert_to_messages(prefix("antecedent")), HumanMessage(before + found[0])]
    unsaid = prompts.load("embedded_antecedent")["unsaid"]
    thing = model.ask(
        prompt,
        purse,
        max_tokens=12,
        temperature=0,
        extra_body={"grammar": f"root ::= {either([*words, unsaid])}"},
    ).text
    return f"{wish} ({thing})" if thing in words else wish
