"""`models fetch` and `models list`, and making sure of the models before a command needs them."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError, describe

if TYPE_CHECKING:
    from companiond.plugin import Asset

app = typer.Typer(help="Fetch and list the models.", no_args_is_help=True)


@app.command()
def fetch(config: ConfigOption = None, overrides: SetOption = None) -> None:
    """Download and convert the models that the config needs. Safe to interrupt and rerun."""
    setup = load(config, overrides)
    for asset in setup.assets(setup.enabled):
        if asset.problem(thorough=True):
            _fetch_with_progress(asset)
        print(f"{asset.title}: in place")


@app.command("list")
def list_models(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Show each model's source, revision and licence, and whether it is in place."""
    setup = load(config, overrides)
    for asset in setup.assets(setup.enabled):
        facts = {
            key: str(getattr(asset, key, "")) for key in ("source", "revision", "licence", "folder")
        }
        if as_json:
            print_json({"name": asset.title, **facts, "problem": asset.problem()})
        else:
            print(f"{asset.title}: {asset.problem() or 'in place'}")
            print("\n".join(f"  {key}: {value}" for key, value in facts.items()))


def require(assets: "Iterable[Asset]") -> None:
    """At a terminal, fetch what is missing. A service or a script is told the remedy instead."""
    missing = [(asset, problem) for asset in assets if (problem := asset.problem())]
    if missing and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise CompanionError("\n".join(problem for _, problem in missing))
    if missing:
        warn("Fetching the models. This happens once, and is safe to interrupt.")
    for asset, _ in missing:
        _fetch_with_progress(asset)


def _fetch_with_progress(asset: "Asset") -> None:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task(escape(asset.title), total=1)

        def report(step: str, done: float) -> None:
            progress.update(
                bar, description=escape(f"{asset.title}: {step}"), completed=min(done, 0.99)
            )

        try:
            asset.fetch(report)
        except Exception as error:
            raise CompanionError(describe(error)) from error
        progress.update(bar, description=escape(asset.title), completed=1)
