"""The hooks that a module named by a `companiond` entry point can implement."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import typer

    from companiond.events import Samples
    from companiond.hal import BodyFactory
    from companiond.plugin import Plugin
    from companiond.turns import Clause, Reply, Turn, Verdict

PROJECT = "companiond"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class ModuleHooks:
    @hookspec
    def companiond_plugins(self) -> "Iterable[type[Plugin]] | None":
        """The plugin classes that this module provides."""

    @hookspec
    def companiond_bodies(self) -> "Mapping[str, BodyFactory] | None":
        """The bodies that this module provides, by the name that `body` takes in the config."""

    @hookspec
    def companiond_commands(self, app: "typer.Typer") -> None:
        """Add commands to the command line."""


class TurnHooks:
    """Methods of a plugin. All may run on a draft, so none may have a side effect."""

    @hookspec
    async def attend(self, turn: "Turn", samples: "Samples | None") -> bool | None:
        """Whether this spoken turn is meant for the robot. The first answer sets `addressed`."""

    @hookspec
    async def claim(self, turn: "Turn") -> "Reply | None":
        """Answer this turn. The first plugin to return a reply is the one that answers."""

    @hookspec
    async def context(self, turn: "Turn") -> str | None:
        """A short sentence that chat should know when it answers this turn."""

    @hookspec
    async def guard(self, clause: "Clause") -> "Verdict | None":
        """Object to words before they are spoken. None lets them through."""
