"""The one model client: ChatOpenAI with bounded retries, a bill, and failures named safely."""

import json
import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import openai
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr, ValidationError

from santa.budget import Purse
from santa.failures import Trouble

PAUSES = (0.3, 1.0)  # Before the second and the third attempt.
MAX_TOKENS = 300
STATUS = {
    400: "the server rejected the request (400): run `santa doctor`",
    401: "the server refused the key (401): check OPENAI_API_KEY",
    403: "the key may not use this model (403): check OPENAI_API_KEY and SANTA_MODEL",
    404: "no such model or path (404): check SANTA_MODEL and OPENAI_BASE_URL",
    429: "the provider's rate limit or quota is reached (429)",
}


class BadAnswer(Exception):
    """The server answered, but with nothing usable."""


class Model:
    def __init__(
        self, *, base_url: str, api_key: str, name: str, timeout: float, **options: Any
    ) -> None:
        self.name, self.timeout = name, timeout
        self.chat = ChatOpenAI(
            base_url=base_url,
            api_key=SecretStr(api_key),
            model=name,
            timeout=timeout,
            max_retries=0,  # The SDK's would obey any Retry-After, and go unbilled.
            stream_usage=True,
            use_responses_api=False,  # There OpenAI would store every response.
            **options,
        )

    def stream(
        self, messages: Sequence[BaseMessage], purse: Purse, **request: Any
    ) -> Iterator[AIMessageChunk]:
        """Retries only until the first chunk is out."""
        request = self._capped(request)
        attempts = _Attempts(self.timeout, purse, _most_tokens(messages, request))
        begun = False
        while True:
            attempts.start()
            try:
                finished = False
                for chunk in self.chat.stream(messages, **request):
                    attempts.bill(chunk)
                    finished = finished or "finish_reason" in chunk.response_metadata
                    if purse.closed:
                        raise Trouble("interrupted")
                    begun = begun or bool(chunk.content or chunk.tool_call_chunks)
                    if begun:
                        yield chunk
                if begun and finished:
                    return
                raise BadAnswer("the stream was cut" if begun else "the answer was empty")
            except Exception as error:
                attempts.pause_or_give_up(error, may_retry=not begun)

    def ask(self, messages: Sequence[BaseMessage], purse: Purse, **request: Any) -> AIMessage:
        request = self._capped(request)
        attempts = _Attempts(self.timeout, purse, _most_tokens(messages, request))
        while True:
            attempts.start()
            try:
                answer = self.chat.invoke(messages, **request)
                attempts.bill(answer)
                return answer
            except Exception as error:
                attempts.pause_or_give_up(error)

    def fill[Form: BaseModel](
        self, form: type[Form], messages: Sequence[BaseMessage], purse: Purse, **request: Any
    ) -> Form:
        """Structured output. Anything that does not fit `form` is a failure."""
        body = {"response_format": _response_format(form), **request.pop("extra_body", {})}
        answer = self.ask(messages, purse, extra_body=body, **request)
        try:
            return form.model_validate_json(answer.text)
        except ValidationError:
            cause = f"the model's structured output did not fit {form.__name__}"
            raise Trouble("model_down", cause) from None

    def _capped(self, request: dict[str, Any]) -> dict[str, Any]:
        request = {"max_tokens": MAX_TOKENS, **request}
        if "gpt-" not in self.name or "gpt-oss" in self.name:  # Ollama knows only the old field.
            older = {"max_tokens": request["max_tokens"]}
            request["extra_body"] = older | request.get("extra_body", {})
        return request


class _Attempts:
    """The tries of one call: what each costs, and whether another may follow."""

    def __init__(self, timeout: float, purse: Purse, most_tokens: int) -> None:
        self.deadline = time.monotonic() + timeout
        self.purse, self.most_tokens = purse, most_tokens
        self.pauses = list(PAUSES)
        self.billed = 0

    def start(self) -> None:
        """A try costs the most that it can, until the provider says what it used."""
        self.purse.reserve(self.most_tokens)
        self.billed = self.most_tokens

    def bill(self, message: AIMessage) -> None:
        if message.usage_metadata and (used := message.usage_metadata["total_tokens"]):
            self.purse.correct(self.billed, used)
            self.billed = used

    def pause_or_give_up(self, error: Exception, *, may_retry: bool = True) -> None:
        """Returns when it is time for the next try, or raises `Trouble`."""
        if isinstance(error, Trouble):
            raise error
        status = _refusal(error)
        if status or type(error.__cause__).__name__ == "ConnectError":
            self.purse.correct(self.billed, 0)  # It never reached a model.
        may_pass = status is None or status >= 500 or status in (408, 429)
        if not (may_retry and may_pass and self.pauses and time.monotonic() <= self.deadline):
            raise Trouble("model_down", cause(error)) from None
        time.sleep(self.pauses.pop(0))


def cause(error: Exception) -> str:
    """In our own words: a provider's may quote the visitor's message or the key."""
    if status := _refusal(error):
        return STATUS.get(status, f"the server failed ({status})")
    if isinstance(error, BadAnswer):
        return str(error)
    if "Timeout" in type(error).__name__:
        return "the server did not answer in time: see SANTA_MODEL_TIMEOUT"
    if isinstance(error, openai.APIConnectionError):
        return "the connection failed or was cut: check OPENAI_BASE_URL"
    return f"the answer was not a whole chat completion ({type(error).__name__})"


def _refusal(error: Exception) -> int | None:
    """The HTTP status, if that is the fault. An unreadable answer has one too, and is billed."""
    return error.status_code if isinstance(error, openai.APIStatusError) else None


def _most_tokens(messages: Sequence[BaseMessage], request: dict[str, Any]) -> int:
    """A generous guess: three ASCII characters, or one other byte, to the token."""
    parts = [(message.content, getattr(message, "tool_calls", "")) for message in messages]
    text = json.dumps([parts, request], ensure_ascii=False, default=str)
    plain = len(text.encode("ascii", "ignore"))
    return int(plain // 3 + len(text.encode(errors="ignore")) - plain + request["max_tokens"])


@cache
def _response_format(form: type[BaseModel]) -> dict[str, Any]:
    schema = convert_to_openai_function(form, strict=True)["parameters"]
    spec = {"name": form.__name__, "strict": True, "schema": schema}
    return {"type": "json_schema", "json_schema": spec}
