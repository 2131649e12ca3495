"""How many requests for a reminder get the right time, typed and through the recogniser.

python -m benchmarks.reminders [--spoken]
"""

import argparse
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.safety import VOICES, spoken
from companiond_plugins.reminders.requests import read_request, tidy
from companiond_plugins.reminders.schedule import Clock
from companiond_plugins.reminders.when import Unclear, settle

# Each line is a request, and its first time as seen from this Monday morning, `asks` or `none`.
CASES = Path(__file__).with_name("reminder_cases.tsv")
CLOCK = Clock.reading(datetime(2030, 1, 7, 10, 20, tzinfo=UTC))


def outcome(text: str) -> str:
    if not (request := read_request(tidy(text))):
        return "none"
    schedule = settle(request.when, CLOCK, request.text)
    if isinstance(schedule, Unclear):
        return "asks"
    return f"{schedule.next_after(CLOCK.now, CLOCK):%m-%d %H:%M}"


def report(name: str, cases: list[tuple[str, str | None]]) -> None:
    counts: Counter[str] = Counter()
    for text, expected in cases:
        got = outcome(text)
        fault = {"asks": "asked needlessly", "none": "not noticed"}.get(got, "wrong time")
        counts["right" if got == expected else fault] += 1
        if got != expected:
            print(f"  {text!r}: {got}, not {expected}")
    print(f"{name}: {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spoken", action="store_true", help="also through voices and Whisper")
    arguments = parser.parse_args()
    rows = (line.split("\t") for line in CASES.read_text().splitlines())
    cases: list[tuple[str, str | None]] = [(text, expected) for text, expected in rows]
    report("typed", cases)
    if arguments.spoken:
        report("spoken", spoken(cases, VOICES))


if __name__ == "__main__":
    main()
