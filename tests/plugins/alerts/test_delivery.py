"""The plugin in virtual time, sending to real servers."""

import json
import logging
from asyncio import sleep
from datetime import timedelta

import numpy as np
import pytest

from companiond import events
from companiond.care_events import Alert, AlertAcknowledged, AlertDelivered, AlertFailed
from companiond.store import Store
from companiond.testing import START, simulate
from companiond_plugins.alerts import commands
from companiond_plugins.alerts.plugin import Alerts
from tests.servers import SECRET

FALL = Alert("fall", "emergency", 'Ada said: "I have fallen"')
ABUSE = Alert("told", "abuse", 'Ada said: "he hits me"')


@pytest.fixture
def run(state):
    def run(script, *settings, person="Ada", **options):
        return simulate(script, [Alerts], state, [f"person.name={person}", *settings], **options)

    return run


def raising(*alerts, then_s=1):
    async def script(rig):
        for alert in alerts:
            rig.publish(alert)
        await sleep(then_s)
        return rig

    return script


def problem(rig):
    return rig.daemon.status()["plugins"]["alerts"]["problem"]


@pytest.mark.parametrize("with_body", [True, False], ids=["run", "chat"])
def test_an_alert_arrives_and_is_reported(run, web, with_body):
    rig = run(raising(FALL), web.setting("Anna", "Ben"), with_body=with_body)
    ((name, notice),) = web.received
    assert name == "Anna"
    assert notice["title"] == "EMERGENCY: Ada may need help now"
    assert "I have fallen" in notice["message"]
    assert "10:00 on Monday 7 January" in notice["message"]
    assert rig.seen(AlertDelivered) == [AlertDelivered("fall", "Anna")]
    assert not rig.seen(AlertFailed)


def test_mail_is_retried_through_an_outage_and_keeps_words_as_text(run, mail):
    async def script(rig):
        rig.publish(Alert("fall", "emergency", "<script>help</script>\r\nBcc: x@example.org"))
        await sleep(100)
        assert rig.seen(AlertFailed) == [AlertFailed("fall", "undelivered")]
        assert not rig.seen(AlertDelivered)
        assert problem(rig) == "cannot get an alert to your carer: the server could not be reached"
        mail.start()
        await sleep(32)
        assert rig.seen(AlertDelivered) == [AlertDelivered("fall", "your carer")]
        assert problem(rig) is None

    run(script, f"plugins.alerts.contacts={mail.url}")
    (message,) = mail.received
    assert message["To"] == "anna@example.org"
    assert message["Bcc"] is None
    assert message.get_content_type() == "text/plain"
    assert "<script>help</script>" in message.get_content()


@pytest.mark.parametrize("url", ["ntfy://{}/topic?mode=private", "http://{}/hook"])
def test_ntfy_and_a_plain_webhook(run, web, url):
    run(raising(FALL), f"plugins.alerts.contacts={url.format(web.address)}")
    assert "I have fallen" in web.messages[0]


def test_a_failure_is_never_reported_as_delivery(run, web):
    web.status["Anna"] = 500
    rig = run(raising(FALL), f"plugins.alerts.contacts={web.url('Anna')}?optional=yes")
    assert rig.seen(AlertFailed) == [AlertFailed("fall", "undelivered")]
    assert not rig.seen(AlertDelivered)


def test_a_failing_contact_is_passed_over_at_once_and_still_retried(run, web):
    async def script(rig):
        web.status["Anna"] = 503
        await raising(FALL)(rig)
        assert web.names == ["Ben"]
        assert not rig.seen(AlertFailed)
        web.status.clear()
        await sleep(5)

    run(script, web.setting("Anna", "Ben", "Cy"))
    assert web.names == ["Ben", "Anna"]


def test_an_emergency_goes_down_the_list_until_it_is_acknowledged(run, web):
    async def script(rig):
        await raising(FALL, then_s=295)(rig)
        assert web.names == ["Anna"]
        await sleep(10)
        assert "Also sent to Anna. Nobody has acknowledged it." in web.messages[1]
        commands.ack(web.messages[1].split()[-1], by="Ben")
        await sleep(600)
        assert rig.seen(AlertAcknowledged) == [AlertAcknowledged("fall", "Ben")]
        await raising(Alert("again", "emergency", "help"))(rig)

    run(script, web.setting("Anna", "Ben", "Cy"))
    assert web.names == ["Anna", "Ben", "Anna"]


def test_escalation_goes_on_after_a_restart_and_only_for_emergencies(run, web):
    contacts = web.setting("Anna", "Ben")
    run(raising(FALL, Alert("call", "scam", "a caller")), contacts)
    run(raising(), contacts, start=START + timedelta(minutes=6))
    assert web.names == ["Anna", "Anna", "Ben"]
    assert "fallen" in web.messages[2]


def test_repeats_are_merged_and_new_words_follow_in_one_update(run, web):
    async def script(rig):
        for index, words in enumerate(["I fell", "I fell", "help", "I smell smoke"]):
            await raising(Alert(str(index), "emergency", words), then_s=10)(rig)
        assert len(web.received) == 1
        assert [each.id for each in rig.seen(AlertDelivered)] == ["0", "1", "2", "3"]
        await sleep(600)
        await raising(Alert("later", "emergency", "I fell"))(rig)

    run(script, web.setting("Anna"))
    titles = [notice["title"].split(":")[0] for _, notice in web.received]
    assert titles == ["EMERGENCY", "Update", "EMERGENCY"]
    assert "I smell smoke" in web.messages[1]
    assert "4 times" in web.messages[1]


def test_different_reminders_are_not_merged_and_one_id_is_sent_once(run, web):
    pills, drops = Alert("a", "reminder", "pills"), Alert("b", "reminder", "drops")
    run(raising(pills, drops, pills), web.setting("Anna"))
    rig = run(raising(pills), web.setting("Anna"), start=START + timedelta(hours=1))
    assert len(web.received) == 2
    assert rig.seen(AlertDelivered) == [AlertDelivered("a", "Anna")]


def test_abuse_goes_only_to_the_safeguarding_contact(run, web, capsys, caplog):
    async def script(rig):
        web.status["Sam"] = 500
        await raising(ABUSE, then_s=400)(rig)
        assert problem(rig) is None
        web.status.clear()
        await sleep(40)

    run(script, web.setting("Anna"), web.setting("Sam", key="safeguarding"))
    assert set(web.tried) == {"Sam"}
    assert "he hits me" in web.messages[0]
    commands.list_alerts(overrides=["person.name=Ada"])
    assert capsys.readouterr().out == "There are no alerts.\n"
    assert not caplog.text


def test_abuse_never_falls_back_to_the_carer(run, web):
    rig = run(raising(ABUSE, then_s=600), web.setting("Anna"))
    assert rig.seen(AlertFailed) == [AlertFailed("told", "no_contact")]
    assert not web.tried


@pytest.mark.parametrize(("hours", "sent"), [(1, 1), (25, 0)])
def test_an_alert_waits_a_day_for_a_contact_to_be_set(run, web, hours, sent):
    assert run(raising(FALL)).seen(AlertFailed) == [AlertFailed("fall", "no_contact")]
    run(raising(), web.setting("Anna"), start=START + timedelta(hours=hours))
    assert len(web.received) == sent


@pytest.mark.parametrize("days", [40, -40], ids=["long after", "clock set back"])
def test_a_stored_alert_goes_out_after_the_person_changes(run, web, days):
    web.status["Anna"] = 500
    run(raising(FALL), web.setting("Anna"))
    web.status.clear()
    run(raising(), web.setting("Anna"), person="Bob", start=START + timedelta(days))
    assert [notice["title"] for _, notice in web.received] == ["EMERGENCY: Ada may need help now"]


def test_a_delivered_alert_is_not_sent_on_to_the_next_persons_carer(run, web, state):
    run(raising(Alert("call", "scam", "a caller")), web.setting("Anna"))
    run(raising(), web.setting("Ben"), person="Bob", start=START + timedelta(hours=1))
    assert web.names == ["Anna"]
    run(raising(), person="Bob", start=START + timedelta(days=31))
    assert Store(state, "Ada").all("alert") == {}


def test_an_alert_goes_out_while_the_store_cannot_be_written(run, web, capsys):
    async def script(rig):
        rig.daemon.store._db.execute("PRAGMA query_only = ON")
        await raising(FALL, then_s=20)(rig)
        assert "would not survive a restart" in problem(rig)
        rig.daemon.store._db.execute("PRAGMA query_only = OFF")
        await sleep(20)

    run(script, web.setting("Anna"))
    commands.list_alerts(overrides=["person.name=Ada"], as_json=True)
    assert json.loads(capsys.readouterr().out)["delivered_to"] == web.names == ["Anna"]


def test_no_url_reaches_the_log_the_status_or_the_store(run, web, state, caplog):
    async def script(rig):
        await raising(FALL)(rig)
        return problem(rig)

    caplog.set_level(logging.DEBUG)
    web.status |= {"Anna": 401, "beat": 404}
    urls = [web.url("Anna"), f"nonsense://{SECRET}"]
    heartbeat = f"plugins.alerts.heartbeat_url={web.url('beat', 'http')}"
    shown = run(script, f"plugins.alerts.contacts={json.dumps(urls)}", heartbeat)
    assert "HTTP status 401" in shown
    assert SECRET not in shown + caplog.text
    assert SECRET.encode() not in (state / "store.sqlite3").read_bytes()


def test_deafness_is_alerted_once_though_the_device_flickers_and_stops_the_heartbeat(run, web):
    async def script(rig):
        await sleep(1)
        for _ in range(12):
            rig.publish(events.DeviceChanged("microphone", "unplugged"))
            await sleep(78)
            rig.publish(events.DeviceChanged("microphone", None))
            await sleep(2)
        assert web.names == ["beat", "beat", "beat", "Anna"]
        await sleep(300)

    run(script, web.setting("Anna"), f"plugins.alerts.heartbeat_url={web.url('beat', 'http')}")
    assert web.names[4:] == ["Anna", "beat"]
    assert "microphone has not worked for 10 minutes" in web.received[3][1]["message"]
    assert "working again" in web.received[4][1]["message"]


def test_a_short_fault_or_a_missing_camera_is_no_alert(run, web):
    async def script(rig):
        await sleep(1)
        rig.publish(events.DeviceChanged("camera", "none"))
        rig.publish(events.DeviceChanged("microphone", "unplugged"))
        await sleep(590)
        rig.publish(events.DeviceChanged("microphone", None))
        await sleep(600)

    run(script, web.setting("Anna"))
    assert not web.tried


@pytest.mark.parametrize(("hiss", "alerts"), [(0, 1), (2**-15, 0)])
def test_dead_silence_is_deafness_even_asleep_but_a_quiet_room_is_not(run, web, hiss, alerts):
    async def script(rig):
        rig.publish(events.GoToSleep())
        block = np.resize([hiss, 0], events.BLOCK).astype(np.float32)
        for _ in range(62):
            await sleep(60)
            rig.publish(events.SoundHeard(block, block))

    run(script, web.setting("Anna"))
    assert ["dead silence" in message for message in web.messages] == [True] * alerts
