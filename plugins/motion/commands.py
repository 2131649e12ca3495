"""`perform`, `moves` and `halt`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companiond import control
from companiond.cli.options import (
    BodyOption,
    ConfigOption,
    JsonOption,
    SetOption,
    Setup,
    SimulateOption,
    load,
    print_json,
)
from companiond.errors import CompanionError, describe
from companiond.paths import make_state_dir, state_dir

if TYPE_CHECKING:
    from companiond_plugins.motion.library import Library


def perform(
    move: Annotated[str, typer.Argument(help="A name from `companiond moves`.")],
    config: ConfigOption = None,
    overrides: SetOption = None,
    body: BodyOption = None,
    simulate: SimulateOption = False,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write what the joints measured."),
    ] = None,
    gif: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Draw the move as a GIF.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Play one move, through the daemon if that is running this body."""
    from companiond.config.loading import suggest
    from companiond.config.section import canonical

    try:
        setup = load(config, overrides, {"body": body, "simulate": simulate})
        daemon = control.request(state_dir(), "status")
        through_daemon = bool(daemon and daemon_has_body(daemon, setup, body_named=bool(body)))
        if daemon and through_daemon:
            _require_same_limits(daemon, setup)
        # The daemon may have been given a moves file that this command was not.
        library, move = _library(setup), canonical(move)
        if move not in library.moves and not through_daemon:
            raise CompanionError(f"there is no move '{move[:60]}'. {suggest(move, library.moves)}")
        for path in filter(None, (trace, gif)):  # before the robot moves
            if not path.parent.is_dir():
                raise CompanionError(f"cannot write {path}: there is no folder {path.parent}")
        result = _through_daemon(move) if through_daemon else _alone(setup, move, bool(daemon))
        if result["outcome"] != "refused":
            _save(result["frames"], trace, gif)
        if result["outcome"] != "done":
            details = "".join(f"\n{problem}" for problem in result["problems"])
            raise CompanionError(f'{move} {result["outcome"]}: "{result["reason"]}".{details}')
    except CompanionError as error:
        if not as_json:
            raise
        print_json({"move": move, "error": str(error)})
        raise typer.Exit(1) from error
    seconds = result["frames"][-1]["t"] if result["frames"] else 0
    if as_json:
        print_json({"move": move, "body": result["body"], "seconds": seconds})
    else:
        print(f"{move}: done in {seconds:.1f} s, on the {result['body']} body.")


def moves(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """List the moves, and the words that ask for each."""
    for name, move in _library(load(config, overrides)).moves.items():
        if as_json:
            print_json({"name": name, "phrases": move.phrases})
        else:
            print(f"{name:<12} {', '.join(move.phrases[:3])}".rstrip())


def halt(config: ConfigOption = None, overrides: SetOption = None) -> None:
    """Stop all motion, until a move is next asked for."""
    if control.request(state_dir(), "halt") is None:
        raise CompanionError("companiond is not running, so there is nothing to halt")
    print("Halted.")


def _library(setup: Setup) -> "Library":
    from companiond_plugins.motion.library import Library

    return Library(setup.settings("motion").moves)


def daemon_has_body(daemon: control.Message, setup: Setup, body_named: bool) -> bool:
    """`--simulate` never moves a real robot."""
    any_body = setup.config.body == "desktop" and not body_named
    same_body = any_body or setup.config.body == daemon["body"]
    return same_body and (daemon["simulated"] or not setup.config.simulate)


def _require_same_limits(daemon: control.Message, setup: Setup) -> None:
    limits = setup.config.limits
    if limits != type(limits)() and limits.model_dump(mode="json") != daemon["limits"]:
        raise CompanionError(
            "the daemon is running with other limits than these, and would play the move with its "
            "own. Restart it with these limits, or stop it first."
        )


def _through_daemon(move: str) -> control.Message:
    import signal

    from companiond.performance import DEADLINE_S

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        result = control.request(state_dir(), "perform", DEADLINE_S + 5, move=move)
    except KeyboardInterrupt:
        control.request(state_dir(), "halt")
        raise CompanionError(f"{move} was interrupted, and the robot is keeping still") from None
    if result is None:
        raise CompanionError("the daemon has just stopped")
    return result


def _alone(setup: Setup, move: str, daemon_is_up: bool) -> control.Message:
    import contextlib
    import functools
    import logging
    import tempfile

    from companiond import performance, session
    from companiond.daemon import Daemon

    result: control.Message = {}

    async def work(scratch: Path) -> bool:
        body = setup.registry.bodies[setup.config.body]
        daemon = Daemon(setup.config, [setup.registry.plugins["motion"]], scratch, body)
        async with contextlib.AsyncExitStack() as stack:
            if not daemon_is_up:
                # So that `halt` works, and nothing else starts driving the same robot.
                answer = functools.partial(session.answer, daemon, setup)
                await stack.enter_async_context(control.serving(make_state_dir(), answer))
            await stack.enter_async_context(daemon.running())
            result.update(await performance.perform(daemon, move))
        return True

    if setup.config.body == "desktop":
        raise CompanionError(
            f"the desktop body has no joints. Try: companiond perform {move} --body op3 --simulate"
        )
    logging.getLogger(Daemon.__module__).setLevel(logging.ERROR)  # a move needs no microphone
    with tempfile.TemporaryDirectory() as scratch:
        session.until_signalled(work(Path(scratch)))
    if not result:
        raise CompanionError(f"{move} was interrupted, and the robot is keeping still")
    return result


def _save(frames: list[dict[str, Any]], trace: Path | None, gif: Path | None) -> None:
    try:
        if trace:
            trace.write_text("".join(f"{json.dumps(frame)}\n" for frame in frames))
        if gif and frames:
            from companiond_plugins.motion.sketch import animate

            gif.write_bytes(animate(frames))
    except OSError as error:
        raise CompanionError(f"cannot write {describe(error)}") from error
