"""Events about getting a person's help.

`AlertDelivered` or `AlertFailed` follows every `Alert` within five seconds, a merged repeat too.
A failed alert is kept and retried, so `AlertDelivered` may still follow it.
"""

from dataclasses import dataclass
from typing import Literal

from companiond.events import CertainEvent


@dataclass(frozen=True)
class Alert(CertainEvent):
    """Tell someone. `id` must never be used for another event, even after a restart.

    `kind` is emergency, self_harm, abuse, scam, reminder, check_in or deafness.
    """

    id: str
    kind: str
    message: str


@dataclass(frozen=True)
class AlertDelivered(CertainEvent):
    """The server of the contact with this name took the message. They may not have read it yet."""

    id: str
    contact: str


@dataclass(frozen=True)
class AlertFailed(CertainEvent):
    """Nobody has been told so far."""

    id: str
    reason: Literal["no_contact", "undelivered"]


@dataclass(frozen=True)
class AlertAcknowledged(CertainEvent):
    """The contact with this name has seen the alert."""

    id: str
    contact: str
