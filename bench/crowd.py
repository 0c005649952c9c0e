"""A crowd of real websocket sessions, each sending a message every ten seconds."""

import asyncio
import json
import random
import secrets
import time
from collections.abc import Callable
from statistics import median, quantiles
from string import ascii_lowercase
from typing import NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets import Subprotocol, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from bench import script
from bench.stage import Stage

PAUSE, TURNS, PATIENCE = 10, 3, 30
SIZES = (10, 20, 40, 60, 100, 150, 200, 300)


class Crowd(NamedTuple):
    visitors: int
    verdict_p95: float
    megabytes: float
    connections: int


class Session:
    """What a browser says to Streamlit, and no more."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.key = socket, secrets.token_hex(16)
        self.box = self.bridge = ""
        self.old_streamlit = False

    async def run(self, said: str = "") -> float:
        """Run the script once. Returns the seconds until a verdict on `said` was sent."""
        request = BackMsg()
        request.rerun_script.SetInParent()
        widgets = request.rerun_script.widget_states.widgets
        if self.bridge:
            widgets.add(id=self.bridge, json_value=json.dumps({"browser": {"key": self.key}}))
        if said:
            box = widgets.add(id=self.box)
            (box.string_trigger_value if self.old_streamlit else box.chat_input_value).data = said
        started, verdict, echoed, answered = time.monotonic(), 0.0, False, False
        await self.socket.send(request.SerializeToString())
        while True:
            raw = await self.socket.recv(decode=False)
            message = ForwardMsg.FromString(raw)
            self._note(message)
            if echoed and any(word.encode() in raw for word in ("santa-card", *script.FIRST_WORDS)):
                verdict = verdict or time.monotonic() - started
                answered = answered or script.LAST_WORD.encode() in raw
            echoed = echoed or said[-30:].encode() in raw
            if message.HasField("script_finished") and message.script_finished == 0:
                if said and not answered:
                    raise ConnectionError("Santa did not answer")
                return verdict

    def _note(self, message: ForwardMsg) -> None:
        if version := message.new_session.initialize.environment_info.streamlit_version:
            self.old_streamlit = int(version.split(".")[1]) < 43
        element = message.delta.new_element
        self.box = element.chat_input.id or self.box
        self.bridge = element.bidi_component.id or self.bridge


async def _visit(port: int, delay: float, name: str, turns: int = TURNS) -> list[float]:
    await asyncio.sleep(delay)
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None) as socket:
        session, verdicts = Session(socket), []
        await asyncio.wait_for(session.run(), PATIENCE)
        if session.bridge:
            await asyncio.wait_for(session.run(), PATIENCE)
        arrived = time.monotonic()
        # Half begin with small talk, so that the load is even.
        first = ord(name[-1]) % 2
        for turn in range(first, first + turns):
            await asyncio.sleep(arrived + (turn - first + 1) * PAUSE - time.monotonic())
            verdict = await asyncio.wait_for(session.run(script.message(turn, name)), PATIENCE)
            verdicts += [verdict] if script.is_deed(turn) else []
        return verdicts


async def _verdicts(stage: Stage, visitors: int) -> list[float] | None:
    """None if anyone got an error or no answer."""
    chance = random.Random(visitors)
    visits = [
        _visit(
            stage.ports[n % len(stage.ports)],
            chance.uniform(0, PAUSE),
            f"Ma{chance.choice('lnrt')}a{ascii_lowercase[n % 26]}",
        )
        for n in range(visitors)
    ]
    try:
        return [seconds for each in await asyncio.gather(*visits) for seconds in each]
    except OSError, WebSocketException:
        return None


def largest(stage: Stage, start: int, note: Callable[[str], None]) -> Crowd:
    """The largest crowd with no error and a 95th-percentile verdict within twice the quiet one."""
    for port in stage.ports:  # The peer cannot set its database up for two visitors at once.
        asyncio.run(_visit(port, 0, "Maya", turns=0))
    alone = asyncio.run(_verdicts(stage, 3))
    quiet = median(alone or [])
    held = Crowd(0, 0, 0, 0)
    for visitors in (size for size in SIZES if size >= start):
        verdicts = asyncio.run(_verdicts(stage, visitors))
        slow = quantiles(verdicts, n=20)[-1] if verdicts else float("inf")
        crowd = Crowd(visitors, slow * 1000, stage.megabytes(), stage.proxy.most_connections)
        note(f"quiet {quiet * 1000:.0f} ms, {crowd}")
        if slow > 2 * quiet:
            break
        held = crowd
    return held
