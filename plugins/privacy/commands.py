"""`sleep`, `wake`, and `data export`, `erase`, `people` and `adopt`."""

import contextlib
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from companiond import control
from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError, describe
from companiond.paths import make_state_dir
from companiond.store import MIGRATIONS, Store, person_key

# Records of this kind tell of abuse, and whoever runs these commands may be the abuser.
SAFEGUARDING = "safeguarding"

data = typer.Typer(help="Export or erase what is stored about a person.", no_args_is_help=True)
PersonOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Someone other than the config's person.")
]


def sleep(config: ConfigOption = None, overrides: SetOption = None) -> None:
    """Stop watching and listening, except for a call for help and the wake phrase."""
    _set_asleep(config, overrides, True)
    print("Asleep.")


def wake(config: ConfigOption = None, overrides: SetOption = None) -> None:
    """Watch and listen again."""
    _set_asleep(config, overrides, False)
    print("Awake.")


@data.command()
def export(
    config: ConfigOption = None,
    overrides: SetOption = None,
    person: PersonOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, for the owner's eyes only.")
    ] = None,
    safeguarding: Annotated[
        bool,
        typer.Option(
            "--include-safeguarding", help="Add any disclosures of abuse. Not for a carer."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print all that is stored about one person, as JSON."""
    with _opened(config, overrides, person) as store, store.transaction():
        kinds = [kind for kind in store.kinds() if safeguarding or kind != SAFEGUARDING]
        records = {kind: store.all(kind) for kind in kinds}
    document: dict[str, Any] = {
        "format": len(MIGRATIONS),
        "person": store.person,
        # The same whether there are any or not, which would itself give a disclosure away.
        "includes_safeguarding": safeguarding,
        "records": records,
    }
    text = json.dumps(document, indent=None if as_json else 2)
    if out:
        _write_privately(out, text + "\n", store.path)
    else:
        print(text)


@data.command()
def erase(
    config: ConfigOption = None,
    overrides: SetOption = None,
    person: PersonOption = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Every person's data.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Erase all that is stored about one person, for good. A sleeping robot stays asleep."""
    from companiond.sleep import KIND as SLEEP_KIND

    if everyone and person is not None:
        raise CompanionError("give --person or --everyone, not both")
    with _opened(config, overrides, person) as store:
        whose = None if everyone else store.person
        if not yes:
            _confirm("everyone" if everyone else _shown(store.person))
        # A running daemon does it itself, so that its plugins forget too.
        if control.request(store.path.parent, "erase", person=whose) is None:
            store.erase(whose, keep=SLEEP_KIND)
    if as_json:
        print_json({"erased": True, "person": whose})
    else:
        print(f"Erased all that was stored about {'everyone' if everyone else _shown(whose)}.")


@data.command()
def people(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """List the people about whom anything is stored."""
    with _opened(config, overrides) as store:
        for name in sorted({store.person, *store.people()}):
            if as_json:
                print_json({"person": name, "current": name == store.person})
            else:
                print(_shown(name) + "  (current)" * (name == store.person))


@data.command()
def adopt(
    name: Annotated[str, typer.Argument(metavar="OLD_NAME", help="'' if there was none.")],
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """After a change of person.name for the same person, bring their data along."""
    with _opened(config, overrides) as store:
        _require_known(store, name)
        if control.request(store.path.parent, "status"):
            raise CompanionError("stop the running companiond first")
        store.adopt(person_key(name))
    print(f"What was stored about {_shown(name)} now belongs to {_shown(store.person)}.")


@contextlib.contextmanager
def _opened(
    config: Path | None, overrides: list[str] | None, person: str | None = None
) -> Iterator[Store]:
    configured = load(config, overrides).config.person.name
    with contextlib.closing(Store(make_state_dir(), configured)) as store:
        if person is not None:
            _require_known(store, person)
        yield store if person is None else store.of(person_key(person))


def _require_known(store: Store, name: str) -> None:
    """A misspelt name must not pass for someone with nothing stored."""
    if person_key(name) not in (store.person, *store.people()):
        raise CompanionError(
            f"nothing is stored about {_shown(name[:60])}. `companiond data people` lists names."
        )


def _set_asleep(config: Path | None, overrides: list[str] | None, asleep: bool) -> None:
    from companiond.sleep import set_asleep

    with _opened(config, overrides) as store:
        # A running daemon may have been started for another person than this config names.
        if control.request(store.path.parent, "sleep", asleep=asleep) is None:
            set_asleep(store, asleep)


def _confirm(whom: str) -> None:
    warn(f"This erases all memories, transcripts, reminders and unsent alerts of {whom}, for good.")
    print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline(10).strip().lower() not in ("y", "yes"):
        raise CompanionError("nothing was erased. Answer yes, or add --yes.")


def _write_privately(path: Path, text: str, store_path: Path) -> None:
    target = path.resolve()
    if target == store_path.resolve() or (target.exists() and not target.is_file()):
        raise CompanionError(f"cannot write the export over {path}. Name another file.")
    try:
        # A new file is the owner's alone, and an earlier export survives a full disk.
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, "export")
            draft.touch(0o600)
            draft.write_text(text)
            draft.replace(target)
    except OSError as error:
        raise CompanionError(f"cannot write {path}: {error.strerror or describe(error)}") from error


def _shown(person: str | None) -> str:
    return repr(person) if person else "the unnamed person"
