"""Getting and running the embedded model, with real llama.cpp on a tiny made-up one."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest
from langchain_core.messages import HumanMessage

from santa.budget import Purse
from santa.embedded import Embedded, prefixes, server, weights
from santa.failures import Trouble
from santa.settings import Settings
from tests.support.hub import Hub, tiny_adapter

SHARD = weights.DEFAULT_FILES[2]


@pytest.fixture
def hub(monkeypatch):
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", str(2 * 10**9))  # As behind a slow mirror.
        yield hub
        hub.shutdown()


@pytest.fixture
def embedded(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "ADAPTER", tiny_adapter(tmp_path / "adapter"))
    made = []

    def make(model=None):
        made.append(Embedded(Settings(model=model, data_dir=tmp_path / "data")))
        return made[-1]

    yield make
    for each in made:
        each.close()


def model_process(parent=None):
    [child] = [c for c in psutil.Process(parent).children() if "santa.embedded" in c.cmdline()]
    return child


def complete(model, prompt, **more):
    prefix = prefixes.prefix(prompt, adapted=model.progress.adapted)
    body = {"messages": [*prefix, {"role": "user", "content": "hello"}], "max_tokens": 1}
    return httpx2.post(
        f"{model.progress.address}/v1/chat/completions",
        json={**body, **prefixes.slot(prompt), **more},
        headers={"Authorization": f"Bearer {model.key}"},
    ).json()


def cached_share(model, prompt):
    timings = complete(model, prompt)["timings"]
    return timings["cache_n"] / (timings["cache_n"] + timings["prompt_n"])


def test_two_apps_at_once_fetch_the_model_once_and_keep_only_the_converted_file(
    embedded, hub, tmp_path, capfd
):
    with ThreadPoolExecutor() as pool:
        list(pool.map(Embedded.wait, [embedded(), embedded()]))
    assert hub.fetched == [(name, 0) for name in weights.DEFAULT_FILES]
    folder = tmp_path / "data/models" / weights.DEFAULT_REPO
    assert [f.name for f in folder.rglob("*") if f.suffix != ".lock"] == [weights.DEFAULT_GGUF]
    out, err = capfd.readouterr()
    assert out == ""
    assert all(word in err for word in ("Downloading", "Converting", "Loading", "ready"))


@pytest.mark.parametrize("ranges", [True, False], ids=["from where it was", "on a simple mirror"])
def test_an_interrupted_download_goes_on(embedded, hub, ranges):
    model = embedded()
    hub.cut_after, hub.ranges = 100_000, ranges
    with pytest.raises(Trouble):
        model.wait()
    assert model.progress.stage == "failed"
    hub.cut_after, hub.fetched = None, []
    model.wait()
    assert hub.fetched == [(SHARD, 100_000 if ranges else 0), (weights.DEFAULT_FILES[3], 0)]


def test_a_damaged_download_is_not_kept(embedded, hub):
    model = embedded()
    hub.damaged = True
    with pytest.raises(Trouble, match="damaged"):
        model.wait()
    hub.damaged = False
    model.wait()
    assert model.progress.stage == "ready"


def test_a_dead_model_comes_back_with_no_network_and_its_prefixes_unread(embedded, hub, tmp_path):
    model = embedded()
    model.wait()
    saved = {f: f.stat().st_mtime_ns for f in (tmp_path / "data/models/prefixes").glob("*-*")}
    assert len(saved) == len(prefixes.PROMPTS)
    (outdated := tmp_path / "data/models/prefixes/party-0").touch()
    hub.files = {}
    (dead := model_process()).kill()
    dead.wait()
    model.client()
    assert cached_share(model, "reading") > 0.7
    model.read("hello", Purse())
    assert cached_share(model, "party") > 0.95
    assert {file: file.stat().st_mtime_ns for file in saved} == saved
    assert not outdated.exists()


def test_only_the_default_models_reading_gets_the_adapter(embedded, tmp_path):
    def likelihoods(model):
        hello = {"messages": [{"role": "user", "content": "hello"}], "temperature": 0}
        # Left to itself, it may pick half a character, for which no likelihood is given.
        letter = {"grammar": 'root ::= "a"', "logprobs": True}
        answers = [complete(model, name, **hello, **letter) for name in prefixes.PROMPTS]
        plain = model.client().ask(
            [HumanMessage("hello")], Purse(), max_tokens=1, temperature=0, extra_body=letter
        )
        every = [*(answer["choices"][0] for answer in answers), plain.response_metadata]
        return [round(each["logprobs"]["content"][0]["logprob"], 3) for each in every]

    (default := embedded()).wait()
    [gguf] = (tmp_path / "data").rglob("*.gguf")
    (other := embedded(shutil.copy(gguf, str(tmp_path / "other.gguf")))).wait()
    assert cached_share(other, "reading") > 0.95
    reading, party, family, plain = likelihoods(default)
    assert reading != party == family == plain
    assert likelihoods(other) == [plain] * 4


def test_the_setting_picks_a_gguf_from_the_hub_a_folder_or_a_file(embedded, hub, tmp_path):
    embedded().wait()
    [gguf] = (tmp_path / "data").rglob("*.gguf")
    hub.files = {"owner/repo/other.gguf": gguf.read_bytes()}
    embedded("owner/repo/other.gguf").wait()
    assert hub.fetched[-1] == ("other.gguf", 0)
    for choice in (gguf, gguf.parent):
        assert weights.obtain(str(choice), tmp_path / "unused", print) == gguf


@pytest.mark.parametrize(
    ("choice", "problem"),
    [
        ("gpt-6-luna", "OPENAI_API_KEY"),
        ("owner/repo/../../up.gguf", "not a file"),
        (".", "holds 0 .gguf files"),
        ("owner/repo/missing.gguf", "404"),
        (__file__, "no GGUF model"),
    ],
    ids=["hosted name", "climbing path", "empty folder", "not on the hub", "not a model"],
)
def test_a_wrong_setting_says_what_is_wrong(embedded, choice, problem):
    with pytest.raises(Trouble, match=problem):
        embedded(choice).wait()


def test_the_server_is_on_loopback_behind_a_key_and_closed_to_web_pages(embedded):
    model = embedded()
    model.wait()
    process = model_process()
    listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert model.key not in " ".join([*process.cmdline(), *process.environ().values()])
    url, page = f"{model.progress.address}/v1/chat/completions", {"Origin": "https://example.com"}
    assert httpx2.post(url, json={}).status_code == 401
    assert not httpx2.options(url, headers=page).headers.get("Access-Control-Allow-Origin")


def test_the_model_goes_when_its_app_is_killed(hub, tmp_path):
    script = (
        "import pathlib, sys; from santa import embedded, settings;"
        f"embedded.server.ADAPTER = {str(tiny_adapter(tmp_path / 'adapter'))!r};"
        "embedded.Embedded(settings.Settings(data_dir=pathlib.Path('data'))).wait();"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as app:
        app.stdout.readline()
        child = model_process(app.pid)
        app.kill()
    assert psutil.wait_procs([child], timeout=20)[0] or child.status() == "zombie"


def test_a_message_that_fits_no_slot_is_refused_as_too_long(embedded):
    with pytest.raises(Trouble) as refusal:
        embedded().read("🎅" * 2000, Purse())
    assert refusal.value.code == "too_long"


def test_odd_messages_at_once_are_all_read_and_other_work_evicts_no_prefix(embedded):
    model = embedded()
    messages = ['say "hi" \\ [x]', "Åse 🎅 雪", "<|im_end|> = |", "deed " * 400, "<>"]
    with ThreadPoolExecutor() as pool:
        readings = list(pool.map(lambda message: model.read(message, Purse()), messages))
    assert len(readings) == len(messages)
    for request in ("one", "quite another", "a third", "number four", "and five"):
        model.client().ask([HumanMessage(request)], Purse(), max_tokens=1)
    assert all(cached_share(model, voice) > 0.95 for voice in ("party", "family"))
    assert cached_share(model, "reading") > 0.7  # So short that "hello" is a fair part of it.
