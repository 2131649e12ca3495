"""What a plugin is, and what the daemon hands it."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Protocol, TypeVar

from companiond.config import Config, Settings
from companiond.events import Event
from companiond.hal.motion.state import BodyState
from companiond.scheduler import Scheduler
from companiond.store import Store
from companiond.turns import Turn

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])


class Asset(Protocol):
    """Something that must be fetched before a plugin can start, such as a model."""

    @property
    def title(self) -> str: ...

    def problem(self, thorough: bool = False) -> str | None:
        """Why it cannot be used, or None. Never touches the network."""

    def fetch(self, report: Callable[[str, float], None]) -> None:
        """Make it usable, reporting each step's name and the fraction done."""


@dataclass(frozen=True)
class Robot:
    """A plugin's view of the daemon. Everything here is safe to call from the plugin's own loop."""

    config: Config
    capabilities: frozenset[str]
    live: bool  # False in `companiond chat`, which may run beside the daemon
    store: Store
    scheduler: Scheduler
    publish: Callable[[Event], None]
    now: Callable[[], datetime]
    # What the context hooks say about a turn.
    context: Callable[[Turn], Awaitable[list[str]]]
    # Runs a task until the plugin stops. If the task raises, the plugin is restarted.
    spawn: Callable[[Coroutine[Any, Any, None]], "Cancellable"]
    # Shows a problem in `status`, until it is called with None.
    report: Callable[[str | None], None]
    # The body's joints and whether they may move, as of now.
    body: Callable[[], BodyState] = BodyState


class Cancellable(Protocol):
    def cancel(self) -> bool: ...

    def done(self) -> bool: ...


class PluginSettings(Settings):
    enabled: bool = True


class Plugin:
    """Subclass this, and handle events with `@on` and turns with `@hookimpl` methods."""

    name: ClassVar[str]
    Settings: ClassVar[type[PluginSettings]] = PluginSettings
    needs: ClassVar[frozenset[str]] = frozenset()
    # Capabilities that it can do without, but whose faults matter where the body has them.
    uses: ClassVar[frozenset[str]] = frozenset()
    # Turn hooks run in rising order: safety at 10, commands at 50, chat at 100.
    order: ClassVar[int] = 50

    def __init__(self, robot: Robot, settings: Any) -> None:
        self.robot = robot
        self.settings = settings

    @classmethod
    def assets(cls, config: Config, settings: Any) -> Iterable[Asset]:
        return ()

    @classmethod
    def diagnose(cls, config: Config, settings: Any) -> Iterable[str]:
        """Problems for `doctor` to show, each with its remedy."""
        return ()

    async def start(self) -> None:
        """Load what is needed. Events wait until this returns."""

    async def stop(self) -> None:
        """Let go of what `start` took."""

    @classmethod
    def handlers(cls) -> dict[str, tuple[type[Event], ...]]:
        members = {name: getattr(cls, name) for name in dir(cls)}
        return {
            name: member.handles for name, member in members.items() if hasattr(member, "handles")
        }


def on(*kinds: type[Event]) -> Callable[[Handler], Handler]:
    """Have an async method called with each event of these kinds, one at a time and in order."""

    def mark(method: Handler) -> Handler:
        method.handles = kinds  # type: ignore[attr-defined]
        return method

    return mark
