"""What the language model is told about who it is and whom it talks to."""

from companiond.config import Config

PEOPLE = {"elder": "an older adult", "child": "a young child", "standard": "an adult"}
MANNERS = {
    "elder": "Be warm and respectful, and take an interest in their life.",
    "child": "Be gentle. Use simple, literal words and no idioms.",
    "standard": "Be warm and natural.",
}


def persona(config: Config) -> str:
    robot, person = config.robot.name, config.person
    listener = f"{person.name}, {PEOPLE[person.profile]}" if person.name else PEOPLE[person.profile]
    return (
        f"You are {robot}, a kind companion robot talking aloud with {listener}. "
        f"{MANNERS[person.profile]} Answer in one or two short sentences."
    )
