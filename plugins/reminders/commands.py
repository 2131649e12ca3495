"""`reminders add`, `list` and `remove`. A running daemon sees their work in the store."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError
from companiond.paths import make_state_dir
from companiond.store import Store

if TYPE_CHECKING:
    from companiond_plugins.reminders.book import Book
    from companiond_plugins.reminders.records import Reminder
    from companiond_plugins.reminders.schedule import Clock

app = typer.Typer(help="Add, list and remove reminders.", no_args_is_help=True)


@contextlib.contextmanager
def _opened(
    config: Path | None, overrides: list[str] | None, as_json: bool
) -> "Iterator[tuple[Book, Clock]]":
    from companiond_plugins.reminders.book import Book
    from companiond_plugins.reminders.schedule import Clock

    setup = load(config, overrides)
    settings = setup.settings("reminders")
    if not settings.enabled:
        warn("plugins.reminders.enabled is false, so no reminder will be given.")
    with contextlib.closing(Store(make_state_dir(), setup.config.person.name)) as store:
        try:
            yield Book(store, setup.config, settings), Clock(datetime.now(UTC), None)
        except CompanionError as error:
            if not as_json:
                raise
            print_json({"error": str(error)})
            raise typer.Exit(1) from error


def _show(due: datetime, reminder: "Reminder", clock: "Clock", as_json: bool) -> None:
    from companiond_plugins.reminders import wording

    local = clock.local(due)
    repeats = wording.schedule(reminder.schedule, clock) if reminder.schedule.unit else None
    if as_json:
        print_json(
            {
                "id": reminder.id,
                "text": reminder.text,
                "next": local.isoformat(timespec="seconds"),
                "repeats": repeats,
                "important": reminder.important,
                "source": reminder.source,
            }
        )
    else:
        notes = (
            repeats,
            reminder.important and "important",
            reminder.source == "config" and "config",
        )
        remarks = "".join(f"  [{note}]" for note in notes if note)
        print(f"{reminder.id}  {local:%a %Y-%m-%d %H:%M}  {reminder.text}{remarks}")


@app.command()
def add(
    text: Annotated[str, typer.Argument(help="What to say. It may say when, too.")],
    when: Annotated[
        list[str] | None, typer.Argument(help='Such as "every Monday at 9am" or "in an hour".')
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Such as 14:30 or 2031-03-01T14:30.")
    ] = None,
    every: Annotated[
        str | None, typer.Option(metavar="DAYS", help="Such as day, weekday or mon,thu.")
    ] = None,
    important: Annotated[
        bool | None,
        typer.Option(
            "--important/--ordinary",
            help="Wait for an answer, and alert a carer without one. Medicine does by default.",
        ),
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a reminder for the configured person."""
    from companiond_plugins.reminders.written import read_reminder

    with _opened(config, overrides, as_json) as (book, clock):
        timing = " ".join(filter(None, (*(when or ()), at, every and f"every {every}")))
        reminder = read_reminder(text, timing, important, clock)
        book.add(reminder, clock)
        due = next(due for due, each in book.upcoming(clock) if each.id == reminder.id)
        _show(due, reminder, clock, as_json)


@app.command("list")
def list_reminders(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Show the configured person's reminders, soonest first."""
    with _opened(config, overrides, as_json) as (book, clock):
        upcoming = book.upcoming(clock)
        for due, reminder in upcoming:
            _show(due, reminder, clock, as_json)
        if not (upcoming or as_json):
            print("There are no reminders.")


@app.command()
def remove(
    which: Annotated[str, typer.Argument(metavar="ID", help="Its id, or its exact text.")],
    config: ConfigOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove a reminder."""
    with _opened(config, overrides, as_json) as (book, clock):
        wanted = which.strip().casefold()
        found = [p for p in book.upcoming(clock) if wanted in (p[1].id, p[1].text.casefold())]
        if not found:
            raise CompanionError(
                f"there is no reminder {which[:40]!r}. `companiond reminders list` shows them."
            )
        if len(found) > 1:
            ids = ", ".join(each.id for _, each in found)
            raise CompanionError(f"several reminders have that text. Give one's id: {ids}")
        due, reminder = found[0]
        if reminder.source == "config":
            raise CompanionError(
                "that one is in the config. Delete it from plugins.reminders.schedule."
            )
        book.remove(reminder)
        if not as_json:
            print("Removed:", end=" ")
        _show(due, reminder, clock, as_json)
