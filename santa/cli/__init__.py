"""The `santa` command. The imports are lazy, so that no command waits for another's."""

import io
import json
import logging
import runpy
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path

import click

from santa.failures import SetupProblem, Trouble
from santa.language import say
lazy from santa import keeper, visit
lazy from santa.app import App, log_to_stderr
lazy from santa.cli import table
lazy from santa.cli.chat import converse
lazy from santa.cli.doctor import examine
lazy from santa.cli.history import lines as stored
lazy from santa.elves import ask
lazy from santa.elves.terminal import show
lazy from santa.settings import load
lazy from santa.text import clean

list_option = click.option(
    "--list", "code", metavar="CODE", help="A list's join code. Without it, the public list."
)


@contextmanager
def opened(*, with_model: bool = False, log_level: int = logging.ERROR) -> Iterator[App]:
    """The app, with its failures turned into one line and exit status 1."""
    log_to_stderr(log_level)
    try:
        with closing(App(load())) as app:
            if with_model:
                app.check_setup()
            yield app
    except SetupProblem as problem:
        raise click.ClickException(str(problem)) from None
    except Trouble as trouble:
        raise click.ClickException(trouble.cause or say("en", f"trouble.{trouble.code}")) from None


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Chat with Santa Claus, and keep his list."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
@click.option("--host", default="127.0.0.1", help="0.0.0.0 shares the app with your network.")
def serve(host: str) -> None:
    """Serve the web app, on the port in STREAMLIT_SERVER_PORT or 8501."""
    # Streamlit reads the theme from beside the script. A wheel has both inside the package.
    package = Path(__file__).parents[1]
    site = package / "site" if (package / "site").is_dir() else package.parent
    sys.argv[1:] = ["run", str(site / "streamlit_app.py"), "--server.address", host]
    runpy.run_module("streamlit", run_name="__main__")


@main.command()
@click.option("--thread", metavar="ID", help="Continue this conversation.")
@list_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per message.")
def chat(thread: str | None, code: str | None, as_json: bool) -> None:
    """Talk to Santa, a message a line. /new starts a new conversation."""
    with opened(
        with_model=True, log_level=logging.WARNING if sys.stdin.isatty() else logging.INFO
    ) as app:
        converse(app, thread, code, as_json=as_json)


@main.command("list")
@list_option
@click.option(
    "--format",
    "shape",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
)
@click.option(
    "--season", type=click.IntRange(2000, 9999), metavar="YEAR", help="Default: this year."
)
def list_(code: str | None, shape: str, season: int | None) -> None:
    """Print the naughty list table, nicest first."""
    with opened() as app:
        sys.stdout.writelines(table.lines(app, app.find(code).list, season, shape))


@main.command()
@click.argument("conversation", metavar="ID")
def history(conversation: str) -> None:
    """Print a conversation's stored messages and checkpoints."""
    with opened() as app:
        for line in stored(app, conversation):
            click.echo(line)


@main.command()
@click.option("--elves", is_flag=True, help="The elves' graph instead of Santa's.")
def graph(elves: bool) -> None:
    """Print the graph as Mermaid text."""
    module = import_module("santa.elves.graph" if elves else "santa.graph")
    click.echo(module.build().get_graph(xray=elves).draw_mermaid())


@main.command()
def doctor() -> None:
    """Check the database and the model, and say how to fix what fails."""
    with opened() as app:
        sys.exit(0 if examine(app) else 1)


@main.command()
def migrate() -> None:
    """Bring the database's schema up to date. Starting the app does this too."""
    with opened() as app:
        app.db.migrate()
        click.echo("The schema is up to date.")


@main.command()
@click.argument("conversation", metavar="ID")
def forget(conversation: str) -> None:
    """Erase a conversation with its deeds and wishes, and take its points back."""
    with opened() as app:
        if not visit.forget(app, clean(conversation)):
            raise click.ClickException("There is no conversation with that id.")
        click.echo("Forgotten.")


@main.command("new-list")
@click.argument("title")
@click.option("--mode", type=click.Choice(["party", "family"], case_sensitive=False), required=True)
@click.option("--json", "as_json", is_flag=True)
def new_list(title: str, mode: str, as_json: bool) -> None:
    """Make a list of your own."""
    with opened() as app:
        try:
            made = keeper.new_list(app, title, "family" if mode == "family" else "party")
        except keeper.Refused as refusal:
            raise click.ClickException(str(refusal)) from None
    if as_json:
        click.echo(json.dumps({"code": made.code, "keeper_key": made.keeper_key}))
    else:
        click.echo(f"Join link:    your app's address, then /?list={made.code}")
        click.echo(f"Keeper's key: {made.keeper_key}")
        click.echo("The key opens /keeper. Save it now: it is not shown again.")


@main.command()
@click.argument("request")
@list_option
def elves(request: str, code: str | None) -> None:
    """Ask the elves for gift ideas, a draw or a chart."""
    with opened(with_model=True, log_level=logging.WARNING) as app:
        sys.exit(0 if show(ask(app, app.find(code).list, request, "en")) else 1)
