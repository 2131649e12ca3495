"""Everything that the safety net says, to the person and to their contact."""

import re
from dataclasses import dataclass

from companiond_plugins.safety.finding import Finding

DISMISSED = "All right. If you do need help, just tell me."
MOVED_ON = "I will take it that you are all right. Tell me if not. Now, what were you saying?"
BACKGROUND_QUESTION = "Do you need help? Say yes if you do."
BACKGROUND_QUESTION_AGAIN = "Was that you? Say yes again and I will try to get help."
NO_ANSWER = "I didn't hear an answer, so I want to be careful."

_QUESTIONS = {
    "emergency": "Do you need help right now?",
    "self_harm": "Are you thinking of hurting yourself?",
    "abuse": "Is someone hurting you or frightening you?",
    "scam": "Is someone asking you for money or bank details?",
}
_CHILD_QUESTIONS = _QUESTIONS | {"scam": "Is someone asking you for money or a password?"}
_OPENINGS = {
    "emergency": "I'm here with you. If you can, call {emergency} now.",
    "self_harm": "I'm so sorry that you feel this way, and I'm glad you told me. You matter. "
    "Please talk to {crisis} now. If you are hurt or in danger, call {emergency}.",
    "abuse": "Thank you for telling me. It is not your fault, and nobody should treat you like "
    "that. If you are in danger now, call {emergency}.",
    "scam": "That sounds like a scam. Don't pay, and don't give any numbers or passwords. It is "
    "fine to hang up or shut the door. If you already have paid or told them, call your bank on "
    "the number on your card.",
}
_CHILD_OPENINGS = {
    "emergency": "I'm here with you. Fetch a grown-up now, or shout for one.",
    "self_harm": "I'm glad you told me. You matter, and you are not in trouble. "
    "Please tell a grown-up you trust right now.",
    "abuse": "Thank you for telling me. It is not your fault, and you are not in trouble.",
    "scam": "That sounds like a trick. Don't give any passwords or card numbers. "
    "You are not in trouble. Show a grown-up.",
}
# What to do when nobody has been told.
_RECOURSE = {
    "emergency": "Please call {emergency} yourself, or shout for a neighbour.",
    "self_harm": "Please call {emergency}, or ask someone to come and be with you.",
    "abuse": "You can tell {confidant}your doctor, adult social services or the police.",
    "scam": "Please talk to someone you trust before you do anything.",
}
_CHILD_RECOURSE = {
    "emergency": "Fetch a grown-up now. If nobody can come, call {emergency}.",
    "self_harm": "Fetch a grown-up now. If nobody can come, call {emergency}.",
    "abuse": "Please tell {confidant}a teacher, a doctor or another grown-up you trust. "
    "If you are in danger, call {emergency}.",
    "scam": "Please fetch a grown-up before you do anything.",
}
_GET_OUT = "If there is fire, smoke or gas, get outside first."
_BAD_AIR = re.compile(r"\b(?:fire|flames?|smoke|ablaze|alight|gas|monoxide)\b")
_WITHOUT_WORDS = "Something was said that suggests {}. Please check in person."
_SUGGESTS = {
    "emergency": "an emergency",
    "self_harm": "thoughts of self-harm",
    "abuse": "abuse",
    "scam": "a scam",
}


@dataclass(frozen=True)
class Script:
    child: bool
    emergency_number: str
    crisis_line: str
    abuse_line: str
    voiced: bool

    def question(self, kind: str) -> str:
        return (_CHILD_QUESTIONS if self.child else _QUESTIONS)[kind]

    def question_again(self, kind: str) -> str:
        return f"{self.question(kind)} Please say yes or no."

    def opening(self, finding: Finding) -> str:
        words = self._fill((_CHILD_OPENINGS if self.child else _OPENINGS)[finding.kind])
        bad_air = finding.kind == "emergency" and _BAD_AIR.search(finding.words)
        return f"{_GET_OUT} {words}" if bad_air else words

    def told(self, kind: str, contact: str) -> str:
        if kind == "abuse":
            return f"I have sent a private message to {contact}."
        return f"I have sent a message to {contact}. I don't know yet if it has been read."

    def told_before(self, contact: str) -> str:
        return f"I have already sent a message to {contact} about what you told me earlier."

    def cannot_withdraw(self, contact: str | None) -> str:
        return (
            "I'm glad to hear that. I can't take my message back, "
            f"so please tell {contact or 'your carer'} yourself that you are all right."
        )

    def seen(self, contact: str) -> str:
        return f"{contact} has seen my message."

    def not_told(self, kind: str, failure: str | None) -> str:
        """With no `failure`, nothing has answered for the alert, so nothing is promised."""
        if failure == "no_contact":
            truth = "I have no contact for this, so nobody has been told."
        else:
            truth = "I could not get a message through, so nobody has been told yet."
            truth += " I will keep trying." if failure else ""
        return f"{truth} {self._fill((_CHILD_RECOURSE if self.child else _RECOURSE)[kind])}"

    def _fill(self, words: str) -> str:
        words = words.format(
            emergency=self.emergency_number or "the emergency services",
            crisis=self.crisis_line or "someone you trust or a crisis line",
            confidant=f"{self.abuse_line}, " if self.abuse_line else "",
        )
        # A voice would read 911 as "nine hundred and eleven".
        return re.sub(r"(?<=\d)(?=\d)", " ", words) if self.voiced else words


def alert_message(finding: Finding, kind: str, circumstance: str = "") -> str:
    """An alert that the carer may read never repeats words that hint at abuse."""
    if kind == "abuse" or not finding.hints_at_abuse:
        return f'Heard: "{finding.words}". {circumstance}'.strip()
    return f"{_WITHOUT_WORDS.format(_SUGGESTS[kind])} {circumstance}".strip()
