"""Hears a call for help, self-harm, abuse or a scam, and answers without the language model."""

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.safety.plugin import Safety

    return [Safety]
