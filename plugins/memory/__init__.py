"""Keep what the person says about their life, and answer from it."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    from companiond.plugin import Plugin


@hookimpl
def companiond_plugins() -> "list[type[Plugin]]":
    from companiond_plugins.memory.plugin import Memory

    return [Memory]
