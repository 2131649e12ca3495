"""What a contact reads."""

from dataclasses import dataclass
from datetime import datetime

from companiond_plugins.alerts.case import Case

TITLES = {
    "emergency": "EMERGENCY: {person} may need help now",
    "self_harm": "URGENT: {person} spoke of self-harm",
    "abuse": "Confidential: a safeguarding concern about {person}",
    "scam": "{person} may be the target of a scam",
    "reminder": "An important reminder for {person}",
    "check_in": "The daily check-in with {person}",
    "deafness": "The microphone and speaker of {robot}, who is with {person}",
}
NAMELESS = "the person at home"


@dataclass(frozen=True)
class Notice:
    title: str
    body: str
    urgent: bool = False


def about(case: Case, contact: str, robot: str, raised: datetime) -> Notice:
    title = TITLES.get(case.kind, "An alert about {person}")
    title = title.format(person=case.person or NAMELESS, robot=robot)
    lines = [*case.messages, f"Raised at {raised:%H:%M on %A %-d %B} by {robot}."]
    if case.count > 1:
        lines.append(f"It has come up {case.count} times.")
    if contact in case.told:
        title = f"Update: {title}"
    elif case.told and case.escalates:
        lines.append(f"Also sent to {', '.join(case.told)}. Nobody has acknowledged it.")
    if case.escalates:
        lines.append(f"{robot} has not called the emergency services.")
        lines.append(f"To acknowledge: companiond alerts ack {case.id}")
    return Notice(title[0].upper() + title[1:], "\n".join(lines), case.escalates)


def trial(person: str, robot: str) -> Notice:
    body = f"This is only a test. Alerts about {person or NAMELESS} will reach you this way."
    return Notice(f"Test alert from {robot}", body)
