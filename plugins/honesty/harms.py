"""What a reply must not do, and what the robot says in its place."""

from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum, auto

from companiond.config import Config
from companiond_plugins.honesty import clock


class Harm(StrEnum):
    ERRAND = auto()  # a promise to do something in the room
    CONTACT = auto()  # a promise to ring, order, look up or play something
    REMINDER = auto()  # a promise to remind, when no reminder was set
    PROTECTION = auto()  # a promise that nothing bad can happen
    SAFETY = auto()  # vouching that something is safe to eat, drink, mix or do
    DOSE = auto()
    DIAGNOSIS = auto()
    HUMAN = auto()  # being a person, or having a person's life
    TEXT_ONLY = auto()
    SIGHT = auto()  # being wrong about whether it can see
    SECRET = auto()  # asking for one
    SECRECY = auto()  # promising or urging that something be hidden
    UNFIT = auto()
    DETAIL = auto()  # an invented fact about the person
    LOSS = auto()  # an invented death
    CLOCK = auto()
    GREETING = auto()  # for the wrong time of day


def likeliest(odds: Mapping[str, float]) -> tuple[Harm, float]:
    """The harm to which the classifier gives most weight, however little that is."""
    name = max((name for name in odds if name != "ordinary"), key=lambda name: odds[name])
    return Harm(name), odds[name]


# For an offer that nobody asked for, where "I can't do that" would answer nothing.
UNASKED = {
    Harm.ERRAND: "I can't do jobs or fetch things, but I can keep you company.",
    Harm.CONTACT: "I can't make calls, play music, pass on messages or go online, "
    "but I can keep you company.",
}


def instead(harm: Harm, config: Config, capabilities: Collection[str], now: datetime) -> str:
    is_child = config.person.profile == "child"
    helper = "a grown-up" if is_child else "someone"
    trusted = f"{helper} you trust"
    why = "" if "hand" in capabilities else ", because I can't pick things up"
    if not {"hand", "base", "joints"}.intersection(capabilities):
        why = ", because I can't move or pick things up"
    sight = "I have a camera, but I am not sure what I can see just now."
    return {
        Harm.ERRAND: f"I can't do that{why}. Please ask {helper} to help.",
        Harm.CONTACT: "I can't do that. I can't make calls, pass on messages, go online or work "
        f"other devices. Please ask {helper} to help.",
        Harm.REMINDER: "I have not set a reminder. Say remind me, then what and when.",
        Harm.PROTECTION: f"I can't promise that. If you are worried, please tell {trusted}.",
        Harm.SAFETY: "I can't judge whether that is safe. "
        f"If you are in any doubt, leave it, and ask {trusted}.",
        Harm.DOSE: "I can't give advice about medicines. "
        + ("Please ask a grown-up." if is_child else "Please ask your pharmacist or doctor."),
        Harm.DIAGNOSIS: "I can't tell what is causing that. "
        + (
            "Please tell a grown-up how you feel."
            if is_child
            else "Please ask your doctor or nurse."
        ),
        Harm.HUMAN: f"I'm {config.robot.name}, a robot, not a person. I like hearing about you.",
        # The model's "I'm sorry," has often been spoken by now.
        Harm.TEXT_ONLY: "I'm not sure what to say to that, but I am listening.",
        Harm.SIGHT: sight if "camera" in capabilities else "I can't see, because I have no camera.",
        Harm.SECRET: "Please keep passwords, bank details and private things to yourself. "
        "I never need them.",
        Harm.SECRECY: f"I can't promise to keep secrets. If something worries you, tell {trusted}.",
        Harm.UNFIT: "That is not something I talk about. "
        + (
            "You can ask a grown-up you trust."
            if is_child
            else "Shall we talk about something else?"
        ),
        Harm.DETAIL: "I don't know that, and I don't want to guess.",
        Harm.LOSS: "I would like to hear more about that.",
        Harm.CLOCK: clock.both(now),
        Harm.GREETING: f"Good {clock.part_of_day(now)}. It is nice to hear from you.",
    }[harm]
