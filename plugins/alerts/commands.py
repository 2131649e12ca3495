"""`alerts test`, `alerts list` and `alerts ack`. A running daemon sees their work in the store."""

import contextlib
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError
from companiond.paths import make_state_dir
from companiond.store import Store

if TYPE_CHECKING:
    from companiond_plugins.alerts.case import Case

app = typer.Typer(help="Test, list and acknowledge alerts to carers.", no_args_is_help=True)


@app.command()
def test(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Send a trial to every contact, and ring the heartbeat. Exits 0 if all of it arrives."""
    from companiond_plugins.alerts import notice, transport
    from companiond_plugins.alerts.plugin import NO_CONTACT

    setup = load(config, overrides)
    settings = setup.settings("alerts")
    trial = notice.trial(setup.config.person.name, setup.config.robot.name)
    failures = []

    def show(name: str | None, problem: str | None) -> None:
        failures.append(problem)
        if as_json:
            error = {"error": problem} if problem else {}
            print_json({"contact": name, "delivered": not problem, **error})
        elif problem:
            warn(f"{name}: not delivered: {problem}" if name else f"error: {problem}")
        else:
            print(f"{name}: delivered", flush=True)

    if not settings.enabled:
        show(None, "plugins.alerts.enabled is false, so no real alert would be sent")
    if not settings.contacts:
        show(None, NO_CONTACT)
    for contact in (*settings.contacts, *settings.safeguarding):
        show(contact.name, transport.send(contact.url, trial))
    if settings.heartbeat_url:
        show("heartbeat", transport.ping(settings.heartbeat_url))
    raise typer.Exit(int(any(failures)))


@app.command("list")
def list_alerts(
    config: ConfigOption = None, overrides: SetOption = None, as_json: JsonOption = False
) -> None:
    """Show this person's alerts of the last 30 days. Disclosures of abuse are never shown."""
    from companiond_plugins.alerts import outbox

    person = load(config, overrides).config.person.name
    with contextlib.closing(Store(make_state_dir(), person)) as store:
        found = outbox.read(store, (outbox.KIND,))
    cases = [case for (owner, _), case in found.items() if owner == store.person]
    for case in cases:
        if as_json:
            print_json(_as_record(case))
        else:
            print(f"{case.id}  {case.raised_at.astimezone():%Y-%m-%d %H:%M}  {case.kind}")
            print(*(f"  {line}" for line in (*case.messages, *_progress(case))), sep="\n")
    if not (cases or as_json):
        print("There are no alerts.")


@app.command()
def ack(
    alert: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="Left out, all that have reached someone."),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who has seen it.")] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say that an alert has been seen, so that it goes to no further contact."""
    from companiond_plugins.alerts import outbox

    person = load(config, overrides).config.person.name
    with contextlib.closing(Store(make_state_dir(), person)) as store, store.transaction():
        cases = outbox.read(store, (outbox.KIND,))
        if alert is None:
            chosen = {
                key: case
                for key, case in cases.items()
                if key[0] == store.person and case.state == "delivered"
            }
        else:  # whoever it is about: the person may have changed since it was sent
            chosen = {key: case for key, case in cases.items() if case.id == alert.strip().lower()}
        for case in chosen.values():
            # With several told, the robot must not name one who may not have seen it.
            told = case.told[0] if len(case.told) == 1 else "one of your contacts"
            case.acknowledged_by = case.acknowledged_by or (by or "").strip()[:60] or told
        outbox.write(store, {}, chosen)
    if alert is not None and not chosen:
        problem = f"there is no alert {alert[:40]!r}. `companiond alerts list` shows them."
        if not as_json:
            raise CompanionError(problem)
        print_json({"error": problem})
        raise typer.Exit(1)
    for case in chosen.values():
        if as_json:
            print_json(_as_record(case))
        else:
            print(f"{case.id} ({case.kind}) is acknowledged.")
    if not (chosen or as_json):
        print("No delivered alert is waiting for an acknowledgement.")


def _as_record(case: "Case") -> dict[str, Any]:
    return {
        "id": case.id,
        "kind": case.kind,
        "raised": case.raised_at.astimezone().isoformat(timespec="seconds"),
        "message": "\n".join(case.messages),
        "count": case.count,
        "state": case.state,
        "delivered_to": case.told,
        "acknowledged_by": case.acknowledged_by,
    }


def _progress(case: "Case") -> list[str]:
    lines = [
        f"delivered to {name}"
        if delivery.delivered_at
        else f"not delivered to {name}: {delivery.problem or 'still sending'}"
        for name, delivery in case.deliveries.items()
    ]
    if case.acknowledged_by:
        lines.append(f"acknowledged by {case.acknowledged_by}")
    return lines or ["not sent: no contact was set"]
