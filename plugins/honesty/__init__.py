"""Keep generated replies truthful and fit to be heard."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    from companiond.plugin import Plugin


@hookimpl
def companiond_plugins() -> "list[type[Plugin]]":
    from companiond_plugins.honesty.plugin import Honesty

    return [Honesty]
