"""Recall among 500 facts, and speed among 5,000: `python -m benchmarks.memory [--show PART]`.

Each life in memory_cases/ is told turn by turn among made-up facts about other people and
occasions. The daemon is then restarted and asked.
"""

import argparse
import itertools
import random
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from companiond.hooks import hookimpl
from companiond.plugin import Plugin
from companiond.store import Store
from companiond.testing import START, Rig, simulate
from companiond.turns import Reply, Turn
from companiond_models.sentences import SENTENCE_MODEL, SentenceEncoder
from companiond_plugins.memory.facts import KIND, FactBook
from companiond_plugins.memory.plugin import Memory

CASES = Path(__file__).parent / "memory_cases"
Case = tuple[str, str, str]

ROLES = ["friend", "cousin", "neighbour", "niece", "nephew", "colleague"]
STARTS = "Al Bar Cor Del El Fen Gar Hal Is Jor Kel Lor Mar Nor Os Per Ros Sel Tam Wil"
ENDS = """a an bert ette ina ic wyn ton dra ius ia ford ene ald ice ley mund ora win as ita on ric
    ella den is by ard ine ot"""
NAMES = [start + end for start in STARTS.split() for end in ENDS.split()]
TOWNS = "Derby Exeter Dover Perth Truro Bath Luton Hull Oban Ely Crewe Bangor"
THINGS = "chess tulips opera cricket curry puzzles pottery tennis westerns sailing"
MONTHS = "January February April July October November"
ABOUT_OTHERS = [
    ("My {role} {name} lives in {}.", "Where does {name} live?", TOWNS),
    ("My {role} {name} loves {}.", "What does my {role} {name} like?", THINGS),
    ("{name}'s birthday is in {}.", "When is {name}'s birthday?", MONTHS),
    ("{name} works as a {}.", "What is {name}'s job?", "baker pilot florist plumber judge"),
    (
        "{name} has a parrot called {}.",
        "What is {name}'s parrot called?",
        "Pip Sky Echo Jet",
    ),
    ("{name} is {} years old.", "How old is {name}?", " ".join(map(str, range(30, 90)))),
    ("I went to {} with {name}.", "Where did I go with {name}?", TOWNS),
    ("{name} gave me a {}.", "What did {name} give me?", "vase scarf teapot lamp cushion"),
    ("I met {name} in {}.", "When did I meet {name}?", " ".join(map(str, range(1950, 2010)))),
]


class SmallTalk(Plugin):
    name = "small_talk"
    order = 100

    @hookimpl
    async def claim(self, turn: Turn) -> Reply:
        return Reply("chat")


def read(part: str) -> list[Case]:
    lines = (CASES / f"{part}.txt").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line[0] != "#"]
    return [(said, question, answer) for said, question, answer in rows]


def made_up(count: int) -> list[Case]:
    chance = random.Random(0)
    people = zip(chance.sample(NAMES, len(NAMES)), itertools.cycle(ROLES))
    cases = [
        (said.format(value, name=name, role=role), asked.format(name=name, role=role), value)
        for name, role in people
        for said, asked, values in ABOUT_OTHERS
        for value in [chance.choice(values.split())]
    ]
    return cases[:count]


def is_right(reply: str, answer: str) -> bool:
    if answer == "?":
        return reply.startswith("I don't know")
    return answer in reply and not reply.startswith("I don't know")


def accuracy(part: str, show: bool) -> None:
    life = read(part)
    others = made_up(500 - sum(bool(said) for said, _, _ in life))
    groups = {"own life": life, "made-up": others[::4]}
    right, asked = Counter[str](), Counter[str]()

    async def tell(rig: Rig) -> int:
        for said, _, _ in [*others[:225], *life, *others[225:]]:
            if said:
                await rig.ask(said)
        return len(rig.daemon.store.all(KIND))

    async def quiz(rig: Rig) -> None:
        for group, cases in groups.items():
            for _, question, answer in cases:
                kind = {"?": "never told", "chat": "left to chat"}.get(answer, group)
                reply = (await rig.ask(question)).reply
                asked[kind] += 1
                right[kind] += is_right(reply, answer)
                if show and not is_right(reply, answer):
                    print(f"    {question} | {answer} | {reply}")

    with tempfile.TemporaryDirectory() as state:
        kept = simulate(tell, [Memory, SmallTalk], Path(state), with_body=False)
        simulate(quiz, [Memory, SmallTalk], Path(state), with_body=False)
    print(f"{part}, {kept} facts:", ", ".join(f"{k} {right[k]}/{asked[k]}" for k in asked))


def speed() -> None:
    life, others = read("tuning"), made_up(4_950)
    questions = [question for _, question, _ in life + others[::50]]

    async def measure(rig: Rig) -> None:
        print(f"start with 5,000 facts: {time.perf_counter() - began:.2f} s")
        for name, hook in (("question", rig.daemon.host.claim), ("note", rig.daemon.host.context)):
            times = []
            for question in questions:
                asked = time.perf_counter()
                await hook(Turn(0, question if name == "question" else f"Well, {question}"))
                times.append(1_000 * (time.perf_counter() - asked))
            median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{name}: median {median:.1f} ms, 95% {p95:.1f} ms, worst {max(times):.1f} ms")

    with tempfile.TemporaryDirectory() as state:
        store = Store(Path(state), "")
        book = FactBook(store, SentenceEncoder(SENTENCE_MODEL.locate()).encode)
        book.change(START, [said.rstrip(".") for said, _, _ in life + others if said])
        store.close()
        del book
        began = time.perf_counter()
        simulate(measure, [Memory], Path(state), with_body=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["tuning", "tuning_2", "later", "speed"])
    parser.add_argument("--show", action="store_true", help="list the wrong answers")
    given = parser.parse_args()
    for part in given.parts:
        speed() if part == "speed" else accuracy(part, given.show)
