"""The two ways things go wrong: for a visitor, and for whoever set the app up."""

from typing import Literal

Code = Literal[
    "too_long",
    "too_fast",
    "busy",
    "budget",
    "model_down",
    "database",
    "interrupted",
    "wrong_code",
    "other_list",
    "family_not_allowed",
    "unexpected",
]


class Trouble(Exception):
    """A visitor is told `trouble.<code>` from the catalogue; only the operator sees the cause.

    The cause is logged, so it never holds a message, a name or a secret.
    """

    def __init__(self, code: Code, cause: str = "") -> None:
        super().__init__(cause or code)
        self.code = code
        self.cause = cause
        self.was_read = False  # Whether the scoring chain had found no danger in the message.


class SetupProblem(Exception):
    """A setting is missing or wrong. The text says which, and what to write."""
