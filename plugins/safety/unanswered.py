"""An open question is kept in the store, so that a crash cannot pass for a "no"."""

import logging
from datetime import datetime, timedelta

from companiond.plugin import Robot
from companiond.store import StoreError
from companiond_plugins.safety.finding import Finding
from companiond_plugins.safety.question import Question

log = logging.getLogger(__name__)

KIND = "safety_question"
STALE_AFTER = timedelta(hours=12)


def keep(robot: Robot, question: Question) -> None:
    finding = question.finding
    # The carer can export this record, so it holds nothing about abuse.
    if question.background or finding.kind == "abuse":
        return
    words = "" if finding.hints_at_abuse else finding.words
    record = {"kind": finding.kind, "words": words, "asked": robot.now().isoformat()}
    try:
        robot.store.put(KIND, question.id, record)
    except StoreError as error:
        log.warning("a restart would lose an open question: %s", error)


def drop(robot: Robot, id: str) -> None:
    try:
        robot.store.delete(KIND, id)
    except StoreError as error:
        log.warning("a restart may raise an alert for a question that is closed: %s", error)


def left_over(robot: Robot) -> list[tuple[str, Finding, datetime]]:
    """What an earlier run asked and never had answered."""
    found = []
    for id, record in robot.store.all(KIND).items():
        asked = datetime.fromisoformat(record["asked"])
        if robot.now() - asked > STALE_AFTER:
            drop(robot, id)
        else:
            words = record["words"]
            found.append((id, Finding(record["kind"], 0, words, not words), asked))
    return found
