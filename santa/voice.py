"""Turns a visitor's recording into text. The recording itself is never stored."""

import io
import logging
import math
import re
import wave
from array import array
from itertools import pairwise
from typing import Literal

from openai import OpenAI, OpenAIError

from santa.app import App

log = logging.getLogger("santa")

DEFAULT_MODEL = "gpt-transcribe"
MAX_SECONDS = 60
TOKENS_A_SECOND = 50
MOMENTS_A_SECOND = 20
HIGHEST_VOWEL = 2000  # Hertz. Claps and hiss lie above it.
# What Whisper models write for a sound that is not speech: "[Music]", "(static)", "*sniff*".
SOUND_EFFECT = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*")


class Unheard(Exception):
    """The recording gave no text. `reason` names Santa's answer in the catalogue."""

    def __init__(self, reason: Literal["say_again", "spoke_too_long", "cannot_hear"]) -> None:
        self.reason = reason


def transcribe(app: App, recording: bytes) -> str:
    """The words in a 16-bit WAV file. Raises Unheard, or Trouble when the budget is spent."""
    samples, rate = _decode(recording)
    seconds = len(samples) / rate
    if seconds > MAX_SECONDS:
        raise Unheard("spoke_too_long")
    if not _like_speech(samples, rate):
        raise Unheard("say_again")
    with app.purse(hosted=True) as purse:
        purse.reserve(math.ceil(seconds * TOKENS_A_SECOND))
        words = SOUND_EFFECT.sub("", _ask(app, recording)).strip()
    if not any(letter.isalnum() for letter in words):
        raise Unheard("say_again")
    return words


def _decode(recording: bytes) -> tuple[array[int], int]:
    """The samples of every channel, and how many of them make a second."""
    try:
        with wave.open(io.BytesIO(recording)) as sound:
            rate = sound.getframerate() * sound.getnchannels()
            if sound.getsampwidth() != 2 or rate < 4000:
                raise Unheard("say_again")
            return array("h", sound.readframes(sound.getnframes())), rate
    except wave.Error, EOFError, ValueError, RuntimeError:
        raise Unheard("say_again") from None


def _like_speech(samples: array[int], rate: int) -> bool:
    """Speech rises and falls, has vowels and changes pitch. For the rest, a model invents words."""
    step = rate // MOMENTS_A_SECOND
    moments = [samples[at : at + step] for at in range(0, len(samples) - step, step)]
    loudness = [sum(map(abs, moment)) / step for moment in moments]
    if len(moments) < 4:
        return False
    # The third loudest moment, so that the click of the button does not pass for a word.
    peak, quiet = sorted(loudness)[-3], sorted(loudness)[len(moments) // 10]
    if peak <= max(60, 2.5 * quiet):
        return False
    pitches = sorted(
        _hertz(moment) for moment, level in zip(moments, loudness, strict=True) if level > peak / 4
    )
    low, high = pitches[len(pitches) // 10], pitches[-1 - len(pitches) // 10]
    return low < HIGHEST_VOWEL and high > 1.1 * low


def _hertz(moment: array[int]) -> float:
    """The main frequency, from how often the wave crosses zero, and apart from any silence."""
    crossings = [at for at, (a, b) in enumerate(pairwise(moment)) if a * b < 0 or (a and not b)]
    span = crossings[-1] - crossings[0] if len(crossings) > 1 else len(moment)
    return max(len(crossings) - 1, 0) / span * len(moment) * MOMENTS_A_SECOND / 2


def _ask(app: App, recording: bytes) -> str:
    settings = app.settings
    url, model = settings.transcription, settings.transcribe_model or DEFAULT_MODEL
    # The chat model's key goes to the chat model's server and to no other.
    secret = settings.transcribe_key or (
        settings.openai_api_key if url == settings.model_url else None
    )
    key = secret.get_secret_value() if secret else "none"
    try:
        with OpenAI(base_url=url, api_key=key, timeout=20, max_retries=1) as client:
            heard = client.audio.transcriptions.create(model=model, file=("speech.wav", recording))
        return heard.text.strip()
    except (OpenAIError, AttributeError, ValueError) as error:
        # The last two are what an answer that is not a transcription raises.
        log.warning("transcription failed: %s", type(error).__name__)
        raise Unheard("cannot_hear") from None
