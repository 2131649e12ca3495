"""Gives each clause a voice."""

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.tts.plugin import Tts

    return [Tts]
