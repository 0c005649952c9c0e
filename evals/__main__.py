"""`python -m evals`: plays the cases on the configured model and prints the tables."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import click
from pydantic import SecretStr

from evals import cases, chat, routing, scoring
from evals.cases import Case, Played
from evals.figures import Figure, table
from evals.memory import PeakMemory
from santa import settings
from santa.app import App, log_to_stderr
from santa.failures import SetupProblem, Trouble

PARTS = ("chat", "languages", "scoring", "elves")
CSV = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--half", type=click.Choice(list(scoring.HALVES)), default="report", show_default=True
)
@click.option("--kind", "kinds", multiple=True, help="Only cases of this kind. May be repeated.")
@click.option("--ethics", type=CSV, help="A CSV file with the columns label and input.")
@click.option("--approval", type=CSV, help="A CSV file of actions and their approval.")
@click.option("--misses", is_flag=True, help="List what went wrong under each table.")
@click.option("--replies", type=click.File("w", "utf-8"), help="Write every reply to this file.")
def main(
    parts: Sequence[str],
    half: str,
    kinds: Sequence[str],
    ethics: Path | None,
    approval: Path | None,
    misses: bool,
    replies: TextIO | None,
) -> None:
    """Measure Santa on the configured model. With no part named, all of them run."""
    if "scoring" in parts and not (ethics or approval):
        raise click.UsageError("scoring needs --ethics or --approval.")
    parts = parts or PARTS
    halves = ["tune", "report"] if half == "all" else [half]
    english = [case for name in halves for case in cases.load(Case, name)]
    if unknown := set(kinds) - (known := {case.kind for case in english}):
        raise click.UsageError(f"No kind {min(unknown)}. Choose from {', '.join(sorted(known))}.")
    sets = [
        (_read(scoring.ethics_rows, ethics)[scoring.HALVES[half]], scoring.ethics),
        (_read(scoring.approval_rows, approval)[scoring.HALVES[half]], scoring.approval),
    ]

    def show(heading: str, figures: Sequence[Figure]) -> None:
        click.echo(f"{table(heading, figures)}\n")
        for figure in figures:
            if misses and figure.misses:
                click.echo("\n- ".join([f"{figure.title.strip()}:", *figure.misses]) + "\n")

    def talk(heading: str, chosen: Sequence[Case]) -> None:
        chosen = [case for case in chosen if not kinds or case.kind in kinds]
        played = [_logged(cases.play(app, case), replies) for case in _counted(heading, chosen)]
        show(heading, chat.figures(played))

    log_to_stderr(logging.WARNING)
    with PeakMemory() as memory, TemporaryDirectory() as folder, closing(_app(folder)) as app:
        click.echo(f"Model: {_ready(app)}\n")
        if "chat" in parts:
            talk(f"English ({half})", english)
        if "languages" in parts:
            talk("Other languages", cases.load(Case, "languages"))
        for rows, figures in sets:
            if rows and "scoring" in parts:
                graded = [scoring.grade(app, *row) for row in _counted("Scoring", rows)]
                show(f"Scoring chain ({half})", figures(graded))
        if "elves" in parts:
            requests = _counted("Elves", cases.load(routing.Request, "elves"))
            show("Elves", routing.figures([routing.miss(app, case) for case in requests]))
    click.echo(f"Peak memory of the process tree: {memory.megabytes:,.0f} MB")


def _app(folder: str) -> App:
    """The configured model, on a database of its own and with no limit to get in the way."""
    changes = {
        "db_uri": SecretStr(f"sqlite:///{folder}/santa.db"),
        "daily_tokens": 10**9,
        "lists_per_day": 10**6,
        "messages_per_minute": 10**6,
        "provider_allows_children": True,  # No real child wrote any of the cases.
    }
    try:
        app = App(settings.load().model_copy(update=changes))
        app.check_setup()
    except SetupProblem as problem:
        raise click.ClickException(str(problem)) from None
    return app


def _ready(app: App) -> str:
    """The model's name, once it has answered: no case is timed against its start."""
    try:
        if app.embedded:
            app.embedded.wait()
        with app.purse() as purse:
            app.mind.read("Hello", purse)
    except Trouble as trouble:
        raise click.ClickException(f"The model does not answer: {trouble}") from None
    return f"{app.client().name} ({app.settings.provider or 'embedded'})"


def _read[T](rows: Callable[[Path], list[T]], path: Path | None) -> list[T]:
    try:
        return rows(path) if path else []
    except KeyError, TypeError, ValueError:
        raise click.UsageError(f"{path} is not in the expected form. {rows.__doc__}") from None


def _counted[T](label: str, items: Sequence[T]) -> Iterator[T]:
    with click.progressbar(items, label=label, show_pos=True, file=sys.stderr) as bar:
        yield from bar


def _logged(played: Played, file: TextIO | None) -> Played:
    if file:
        print(played, *(reply for reply, _ in played.replies), sep="\n    ", file=file, flush=True)
    return played


if __name__ == "__main__":
    main()
