"""Lessons as tensors. A batch is one row, so it needs no padding and reads the prompt only once."""

from collections.abc import Sequence
from typing import Any

import torch

from santa.embedded.convert import CHAT_TEMPLATE
from santa.embedded.prefixes import prefix
from training.lesson import Lesson


def pack(lessons: Sequence[Lesson], tokenizer: Any) -> tuple[dict[str, Any], torch.Tensor]:
    """The model's arguments, and the token that should come at each place that is graded."""

    def question(message: str) -> list[int]:
        chat = [*prefix("reading", adapted=True), {"role": "user", "content": message}]
        text = tokenizer.apply_chat_template(
            chat, chat_template=CHAT_TEMPLATE, add_generation_prompt=True, tokenize=False
        )
        return list(tokenizer.encode(text, add_special_tokens=False))

    one, other = question("a"), question("b")
    shared = next(at for at, token in enumerate(one) if token != other[at])
    tokens = one[:shared]
    places, owners = list(range(shared)), [0] * shared
    graded: list[int] = []
    wanted: list[int] = []
    for number, lesson in enumerate(lessons, 1):
        asked = question(lesson.message)[shared:]
        answer = tokenizer.encode(f"{lesson.notes}<|im_end|>", add_special_tokens=False)
        own = asked + answer[:-1]
        tokens += own
        places += range(shared, shared + len(own))
        owners += [number] * len(own)
        graded += range(len(tokens) - len(answer), len(tokens))
        wanted += answer

    owner = torch.tensor(owners)
    sees = ((owner[:, None] == owner) | (owner == 0)).tril()  # The prompt, and its own lesson.
    return {
        "input_ids": torch.tensor([tokens]),
        "position_ids": torch.tensor([places]),
        "attention_mask": torch.where(sees, 0, -torch.inf).bfloat16()[None, None],
        "logits_to_keep": torch.tensor(graded),
    }, torch.tensor(wanted)
