"""Registers the built-in bodies, through the same hook as anyone's."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    from companiond.hal import BodyFactory


@hookimpl
def companiond_bodies() -> "dict[str, BodyFactory]":
    from companiond.hal.desktop import Desktop

    return {"desktop": Desktop}
