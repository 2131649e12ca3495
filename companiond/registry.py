"""Find the installed plugins, bodies and commands. Built-in ones come the same way as any."""

import functools
import importlib.metadata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pluggy

from companiond.errors import describe
from companiond.hooks import PROJECT, ModuleHooks

if TYPE_CHECKING:
    from companiond.hal import BodyFactory
    from companiond.plugin import Plugin


@dataclass(frozen=True)
class Installed:
    plugin: "type[Plugin]"
    package: str

    @property
    def built_in(self) -> bool:
        return self.package == PROJECT


class Registry:
    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager(PROJECT)
        self._manager.add_hookspecs(ModuleHooks)
        self._packages: dict[str, str] = {}
        points = importlib.metadata.entry_points(group=PROJECT)
        packages = [(point.dist.name if point.dist else "", point) for point in points]
        # Built-ins first, so that nothing can take their names.
        for package, point in sorted(packages, key=lambda pair: pair[0] != PROJECT):
            try:
                self._manager.register(point.load(), point.name)
                self._packages[point.name] = package
            except (Exception, SystemExit) as error:
                self.failures[point.name] = f"failed to load: {describe(error)}"

    @functools.cached_property
    def plugins(self) -> dict[str, Installed]:
        from companiond.plugin import Plugin

        found: dict[str, Installed] = {}
        for module, classes in self.call("companiond_plugins"):
            for plugin in classes if isinstance(classes, list | tuple) else [classes]:
                name = getattr(plugin, "name", None)
                if not (name and isinstance(plugin, type) and issubclass(plugin, Plugin)):
                    self.failures[module] = f"{plugin!r} is not a Plugin subclass with a name"
                elif name in found:
                    self.failures[module] = f"the plugin name '{name}' is taken"
                else:
                    found[name] = Installed(plugin, self._packages[module])
        return found

    @functools.cached_property
    def bodies(self) -> "dict[str, BodyFactory]":
        offers = reversed(list(self.call("companiond_bodies")))
        return {name: body for _, offer in offers for name, body in offer.items()}

    def call(self, hook: str, **arguments: Any) -> Iterator[tuple[str, Any]]:
        """Each module's answer, asked one by one so that a broken module spoils only its own."""
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            module = implementation.plugin_name
            try:
                answer = implementation.function(*(arguments[n] for n in implementation.argnames))
            except (Exception, SystemExit) as error:
                self.failures[module] = f"failed to load: {describe(error)}"
            else:
                if answer is not None:
                    yield module, answer
