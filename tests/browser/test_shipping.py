"""Santa installed the ways users install him, each in a clean environment outside the checkout."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.visitor import ROOT
from tests.support.servers import free_port, listening, until

pytestmark = pytest.mark.shipping
MAYA = "Hi, I'm Maya. I helped my grandma and I'd love a telescope"
CREAM = "rgb(251, 245, 233)"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@contextmanager
def serving(command, folder, settings):
    port = free_port()
    streamlit = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    process = psutil.Popen(command, cwd=folder, env=os.environ | settings | streamlit)
    try:
        until(lambda: listening(port))
        yield process, f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def test_community_clouds_way_serves_a_chat_in_under_350_mb(environment, tmp_path, device):
    checkout, venv = tmp_path / "checkout", tmp_path / "venv"
    subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "-r", checkout / "requirements.txt")
    command = [venv / "bin/streamlit", "run", "streamlit_app.py", "--server.address=127.0.0.1"]

    with serving(command, checkout, {}) as (_, url):
        expect(device(url).page.get_by_text('OPENAI_API_KEY = "sk-..."')).to_be_visible()

    secrets = "".join(f'{name} = "{value}"\n' for name, value in environment.items())
    (checkout / ".streamlit/secrets.toml").write_text(secrets)
    with serving(command, checkout, {}) as (process, url):
        visitor = device(url)
        visitor.say(MAYA)
        expect(visitor.cards).to_contain_text("Maya")
        visitor.follow("The whole list")
        expect(visitor.page.get_by_role("rowheader", name="Maya")).to_be_visible()
        assert process.memory_info().rss < 350e6


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_santa_serves_and_chats(environment, tmp_path, device, source):
    venv, package = tmp_path / "venv", f"santa @ git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--out-dir", tmp_path / "dist", ROOT)
        [package] = (tmp_path / "dist").glob("*.whl")
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, package)

    chat = [venv / "bin/santa", "chat", "--json"]
    said = subprocess.check_output(chat, input=MAYA, text=True, env=os.environ | environment)
    assert json.loads(said)["deeds"] == [{"name": "Maya", "points": 25}]

    with serving([venv / "bin/santa", "serve"], tmp_path, environment) as (process, url):
        visitor = device(url)
        visitor.say(MAYA)
        expect(visitor.cards).to_contain_text("50")
        expect(visitor.page.get_by_test_id("stApp")).to_have_css("background-color", CREAM)
        listeners = [c for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
        assert {listener.laddr.ip for listener in listeners} == {"127.0.0.1"}
