"""The one model client, pointed at the model's process."""

from typing import Any

import httpx2

from santa.embedded.prefixes import SPARE_SLOT
from santa.failures import Trouble
from santa.model import Model

PATIENCE = 300.0  # Seconds for one request, most of them spent behind other visitors.


class Client(Model):
    def __init__(self, address: str, key: str, *, adapted: bool) -> None:
        self.address, self.adapted = address, adapted
        self._key = key
        self._direct = httpx2.Client(trust_env=False)  # No proxy may see these messages.
        super().__init__(
            base_url=f"{address}/v1",
            api_key=key,
            name="embedded",
            timeout=PATIENCE,
            http_client=self._direct,
        )

    def count(self, text: str) -> int:
        """How many tokens the text is to this model."""
        url, headers = f"{self.address}/tokenize", {"Authorization": f"Bearer {self._key}"}
        try:
            answer = self._direct.post(url, json={"content": text}, headers=headers)
            return len(answer.raise_for_status().json()["tokens"])
        except httpx2.HTTPError:
            raise Trouble("model_down", "the embedded model did not answer") from None

    def _capped(self, request: dict[str, Any]) -> dict[str, Any]:
        """Left to choose, the server would give a new prompt the slot of a cached one."""
        body = {"id_slot": SPARE_SLOT, **request.get("extra_body", {})}
        return super()._capped({**request, "extra_body": body})
