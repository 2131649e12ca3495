"""The command line. Commands import what they need when they run, so that it starts quickly."""

import logging
import os
import sys

import typer

from companiond.cli import converse, inspect, models
from companiond.errors import CompanionError, describe

CORE_COMMANDS = ("run", "chat", "status", "doctor", "config", "plugin", "models")


def build_app(with_plugins: bool = True) -> typer.Typer:
    app = typer.Typer(
        help="An offline companion that hears and talks.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in (converse.run, converse.chat, inspect.status, inspect.doctor):
        app.command()(command)
    app.add_typer(inspect.config_app, name="config")
    app.add_typer(inspect.plugin_app, name="plugin")
    app.add_typer(models.app, name="models")
    if with_plugins:
        from companiond.registry import Registry

        list(Registry().call("companiond_commands", app=app))
    return app


def main() -> None:
    # numpy's own thread pool would spin on the cores that the scheduler hands out.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # an outside plugin may start onnxruntime first
    logging.basicConfig(format="%(message)s")
    if os.environ.get("COMPANIOND_DEBUG"):
        logging.getLogger("companiond").setLevel(logging.DEBUG)
    status: object = 0
    try:
        build_app(with_plugins=not set(sys.argv[1:2]) & set(CORE_COMMANDS))(prog_name="companiond")
    except SystemExit as stop:
        status = stop.code
    except KeyboardInterrupt:
        status = 130
    except (CompanionError, OSError) as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        status = 1
    try:
        sys.stdout.flush()
    except OSError:
        status = 1
    # Not a normal exit, which would wait for ever on a thread stuck in a plugin or a driver.
    os._exit(status if isinstance(status, int) else int(bool(status)))
