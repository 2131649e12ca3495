"""Answers, with a language model, whatever no other plugin has claimed."""

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.chat.plugin import Chat

    return [Chat]
