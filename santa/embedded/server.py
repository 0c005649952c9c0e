"""Starting and watching the model's process, which keeps its memory and crashes out of the app."""

import json
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from santa.failures import Trouble
from santa.settings import Settings

IN_THE_TERMINAL = {
    "download": "Downloading Santa's model, this once: {fraction:.0%}",
    "convert": "Converting Santa's model, this once: {fraction:.0%}",
    "load": "Loading Santa's model: {fraction:.0%}",
    "ready": "Santa's model is ready.",
    "failed": "Santa's model failed: {problem}",
}
QUIET_SECONDS = 5
# Threads that never sleep all but stop when a core is shared, and waking them often is slow.
WAITING = {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "1000"}
ADAPTER = Path(__file__).with_name("reading.gguf")  # Made by training/, for the default model.


@dataclass(frozen=True)
class Progress:
    stage: Literal["download", "convert", "load", "ready", "failed"]
    fraction: float = 0
    problem: str = ""  # For the operator, once it has failed.
    address: str = ""  # Once it is ready.
    adapted: bool = False  # Whether it reads with the adapter.


class Server:
    def __init__(self, settings: Settings) -> None:
        self.progress = Progress("load")
        self.key = secrets.token_urlsafe(32)
        models = settings.data_dir.expanduser() / "models"
        # The key goes down a pipe, as other users can read a command line.
        self._orders = {
            "model": settings.model,
            "models": str(models),
            "adapter": str(ADAPTER),
            "key": self.key,
        }
        self._process: subprocess.Popen[str] | None = None
        self._changed = threading.Condition()
        self._printed = "", 0.0  # The stage, and when.

    def start(self) -> None:
        """Returns at once. Does nothing while the model is starting or running."""
        with self._changed:
            if self._process and self._process.poll() is None and self.progress.stage != "failed":
                return
            self.progress = Progress("load")
            package = str(Path(__file__).parents[2])
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "santa.embedded"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # llama.cpp's errors can quote a prompt.
                text=True,
                bufsize=1,
                env={**WAITING, **os.environ, "PYTHONPATH": package},
            )
            threading.Thread(target=self._watch, args=[self._process], daemon=True).start()

    def wait(self) -> None:
        """Start the model if need be, and block until it answers."""
        with self._changed:
            self.start()
            self._changed.wait_for(lambda: self.progress.stage in ("ready", "failed"))
            if self.progress.stage == "failed":
                raise Trouble("model_down", f"the embedded model failed: {self.progress.problem}")

    def close(self) -> None:
        with self._changed:
            process, self._process = self._process, None
            self.progress = Progress("failed", problem="it was closed")
            self._changed.notify_all()
        if process:
            process.kill()
            process.wait()

    def _watch(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError):
            print(json.dumps(self._orders), file=process.stdin)
            for line in process.stdout:
                self._report(process, Progress(**json.loads(line)))
        with self._changed:  # While one thread waits, `poll` tells another that it still runs.
            process.communicate()
        stopped = (code := process.returncode) in (-signal.SIGINT, -signal.SIGTERM)
        problem = f"its process ended with code {code}. It needs 3.5 GB of memory."
        problem = "its process was stopped." if stopped else problem
        self._report(process, Progress("failed", problem=problem))

    def _report(self, process: subprocess.Popen[str], progress: Progress) -> None:
        with self._changed:
            if process is self._process and self.progress.stage != "failed":
                self.progress = progress
                self._changed.notify_all()
                stage, at = self._printed
                if stage != progress.stage or time.monotonic() > at + QUIET_SECONDS:
                    self._printed = progress.stage, time.monotonic()
                    print(IN_THE_TERMINAL[progress.stage].format(**vars(progress)), file=sys.stderr)
