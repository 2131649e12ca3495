"""Tells the person from the television."""

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.attention.plugin import Attention

    return [Attention]
