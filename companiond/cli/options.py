"""The options that every command takes, and the helpers that commands share."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from companiond.config import Config
    from companiond.plugin import Asset
    from companiond.registry import Installed, Registry

ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The config.yaml to use.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override one setting. May be repeated."),
]
BodyOption = Annotated[
    str | None,
    typer.Option("--body", help="desktop, op3, nao or pepper, in place of the config's."),
]
SimulateOption = Annotated[
    bool, typer.Option("--simulate", help="Drive a simulator in place of the robot.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object to a line.")]


@dataclass(frozen=True)
class Setup:
    path: Path | None
    config: "Config"
    registry: "Registry"

    @property
    def enabled(self) -> "list[Installed]":
        return [each for name, each in self.registry.plugins.items() if self.settings(name).enabled]

    def settings(self, plugin: str) -> Any:
        return getattr(self.config.plugins, plugin)

    def assets(self, plugins: "Iterable[Installed]") -> "list[Asset]":
        found = [
            asset
            for each in plugins
            for asset in each.plugin.assets(self.config, self.settings(each.plugin.name))
        ]
        return [asset for index, asset in enumerate(found) if asset not in found[:index]]


def load(
    config: Path | None, overrides: list[str] | None, options: Mapping[str, object] | None = None
) -> Setup:
    """`options` are settings that have a flag of their own. Those not given are false."""
    from companiond.config import load_config
    from companiond.paths import find_config
    from companiond.registry import Registry

    registry, path = Registry(), find_config(config)
    sections = {name: each.plugin.Settings for name, each in registry.plugins.items()}
    flags = [f"{key}={value}" for key, value in (options or {}).items() if value]
    loaded = load_config(
        path, [*(overrides or []), *flags], sections, registry.bodies, registry.failures
    )
    return Setup(path, loaded, registry)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def warn(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
