"""The peak memory of this process and its children, of which the embedded model is one."""

import threading
from contextlib import suppress

import psutil


class PeakMemory:
    """Samples the resident sizes twice a second while its `with` block runs."""

    def __init__(self) -> None:
        self.megabytes = 0.0
        self._over = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> PeakMemory:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._watcher.join()
        self._sample()

    def _watch(self) -> None:
        while not self._over.wait(0.5):
            self._sample()

    def _sample(self) -> None:
        me = psutil.Process()
        with suppress(psutil.NoSuchProcess):
            total = sum(process.memory_info().rss for process in (me, *me.children(recursive=True)))
            self.megabytes = max(self.megabytes, total / 1e6)
