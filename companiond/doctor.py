"""Examine what the daemon depends on."""

import asyncio
import shutil
import stat
from collections.abc import Iterator
from typing import Literal, NamedTuple

from companiond import control
from companiond.bus import Bus
from companiond.cli.options import Setup
from companiond.daemon import essential
from companiond.errors import CompanionError, describe
from companiond.paths import make_state_dir
from companiond.store import Store

MIN_FREE_BYTES = 50_000_000


class Finding(NamedTuple):
    level: Literal["ok", "note", "problem"]
    subject: str
    detail: str


def examine(setup: Setup) -> Iterator[Finding]:
    yield Finding("ok", "config", str(setup.path or "no file, so the defaults apply"))
    running = None
    try:
        yield _state(setup)
        running = control.request(make_state_dir(), "status")
    except CompanionError as error:
        yield Finding("problem", "state", str(error))
    # A running daemon may hold the devices, so it is asked and they are left alone.
    devices = {n: d["problem"] for n, d in running["devices"].items()} if running else None
    try:
        devices = devices or asyncio.run(_try_devices(setup))
    except CompanionError as error:
        devices = {}
        yield Finding("problem", "body", str(error))
    needed = essential(setup.enabled, devices)
    for name, problem in devices.items():
        if problem and name not in needed:
            yield Finding("note", name, f"{problem} The companion works without it.")
        else:
            yield _finding(name, problem, "working")
    for asset in setup.assets(setup.enabled):
        yield _finding(asset.title, asset.problem(thorough=True), "in place")
    for name, failure in setup.registry.failures.items():
        yield Finding("problem", name, f"{failure}. Reinstall or remove its package.")
    for each in setup.enabled:
        name = each.plugin.name
        try:
            problems = list(each.plugin.diagnose(setup.config, setup.settings(name)))
        except Exception as error:
            problems = [f"its own check failed: {describe(error)}"]
        if running and (live := running["plugins"].get(name, {}).get("problem")):
            problems.append(live)
        yield from (Finding("problem", name, problem) for problem in dict.fromkeys(problems))


def _finding(subject: str, problem: str | None, otherwise: str) -> Finding:
    return Finding("problem", subject, problem) if problem else Finding("ok", subject, otherwise)


def _state(setup: Setup) -> Finding:
    folder = make_state_dir()
    store = Store(folder, setup.config.person.name)
    store.close()
    problem = None
    if shutil.disk_usage(folder).free < MIN_FREE_BYTES:
        problem = f"the disk that holds {folder} is nearly full. Free some space."
    elif store.path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        problem = f"other users can open the store. Run: chmod 600 {store.path}"
    return _finding("state", problem, str(folder))


async def _try_devices(setup: Setup) -> dict[str, str | None]:
    body = setup.registry.bodies[setup.config.body](setup.config, Bus())
    await body.start()
    problems = {name: device.problem for name, device in body.devices.items()}
    await body.stop()
    return problems
