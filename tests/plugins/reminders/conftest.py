from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from companiond.care_events import Alert, AlertDelivered
from companiond.hooks import hookimpl
from companiond.plugin import Plugin, on
from companiond.testing import simulate
from companiond.turns import Reply
from companiond_plugins.reminders.plugin import Reminders


class Others(Plugin):
    """Stands in for chat and for alerts."""

    name = "others"
    order = 100

    @hookimpl
    async def claim(self, turn):
        return Reply("Chat.")

    @on(Alert)
    async def deliver(self, alert):
        self.robot.publish(AlertDelivered(alert.id, "Anna"))


@pytest.fixture
def run(state):
    """`at` is London time. The default is a Monday."""

    def run(script, *settings, at="2030-01-07 10:20", person="Ada", plugins=(), **options):
        start = datetime.fromisoformat(at).replace(tzinfo=ZoneInfo("Europe/London"))
        chosen = [f"person.name={person}", "plugins.reminders.check_in=off", *settings]
        return simulate(script, [Reminders, Others, *plugins], state, chosen, start, **options)

    return run
