"""Commands that look and change nothing: `status`, `doctor`, `config check`, `plugin list`."""

import typer

from companiond import control
from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json
from companiond.paths import state_dir

config_app = typer.Typer(help="Check the config.", no_args_is_help=True)
plugin_app = typer.Typer(help="List the plugins.", no_args_is_help=True)


def status(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Show each device and plugin of the running daemon. Exits 0 if all is well."""
    report = control.request(state_dir(), "status") or {"running": False, "healthy": False}
    if as_json:
        print_json(report)
    elif not report["running"]:
        print("companiond is not running. Start it with `companiond run`.")
    else:
        health = "healthy" if report["healthy"] else "not healthy"
        body = "simulated " * report["simulated"] + report["body"]
        print(f"companiond is running on the {body} body, and is {health}.")
        if report["motion"] and (reason := report["motion"]["still_because"]):
            print(f'It is keeping still: "{reason}".')
        if report["asleep"]:
            print("It is asleep: it listens only for its wake phrase and a call for help.")
        for group in ("devices", "plugins"):
            print(f"{group}:")
            for name, part in report[group].items():
                print(f"  {name:<12} {part['state']:<9} {part['problem'] or ''}".rstrip())
        for problem in report["problems"]:
            print(problem)
    raise typer.Exit(0 if report["healthy"] else 1)


def doctor(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Check the devices, models and permissions, and give each problem's remedy."""
    from companiond.doctor import examine

    troubled = False
    for finding in examine(load(config, overrides)):
        troubled |= finding.level == "problem"
        if as_json:
            print_json(finding._asdict())
        else:
            print(f"{finding.level:<8} {finding.subject}: {finding.detail}", flush=True)
    raise typer.Exit(int(troubled))


@config_app.command()
def check(config: ConfigOption = None, overrides: SetOption = None) -> None:
    """Say whether the config is valid or, if not, which key on which line is wrong."""
    path = load(config, overrides).path
    print(f"{path} is valid." if path else "No config.yaml was found. The settings are valid.")


@plugin_app.command("list")
def list_plugins(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Show the installed plugins."""
    setup = load(config, overrides)
    rows = [
        (
            name,
            each.package,
            "on" if setup.settings(name).enabled else "off",
            sorted(each.plugin.needs),
        )
        for name, each in setup.registry.plugins.items()
    ]
    rows += [(name, "", failure, []) for name, failure in setup.registry.failures.items()]
    for name, package, state, needs in sorted(rows):
        if as_json:
            print_json({"name": name, "package": package, "state": state, "needs": needs})
        else:
            print(f"{name:<12} {package:<12} {state}" + f"  needs {', '.join(needs)}" * bool(needs))
