import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from companiond.config import load_config
from companiond.config.naoqi import Endpoint
from companiond.errors import CompanionError
from companiond.events import FrameSeen, SoundHeard
from companiond.hal.naoqi.body import build
from companiond.hal.naoqi.connection import Connection, NaoqiError
from companiond.motion_events import ButtonPressed
from tests.companiond.hal.naoqi.bench import drive, stand_in, until
from tests.companiond.hal.naoqi.gateway import certificate


def configured(*settings):
    return load_config(None, ["body=nao", *(f"naoqi.{each}" for each in settings)], {}, ["nao"])


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        (["address=Robot.example"], "tcp://robot.example:9559"),
        (["address=robot.example", "password=secret"], "tcps://robot.example:9503"),
        (["address=tcps://robot.example:99/", "password=secret"], "tcps://robot.example:99"),
    ],
)
def test_scheme_and_port_follow_from_the_password(settings, url):
    assert configured(*settings).naoqi.endpoint.url == url


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        (["address=tcp://robot.example:9503"], "9503 needs tcps://"),
        (["address=robot.example:9559", "password=8675309x"], "9559 has no TLS"),
        (["address=tcps://robot.example"], "needs the robot's password"),
        (["address=tcp://robot.example:99", "password=8675309x"], "unencrypted"),
        (["address=http://robot.example"], "host name"),
        (["address=robot.example:70000"], "host name"),
        (["camera_width=500"], "320 or 640"),
    ],
)
def test_a_wrong_address_is_explained_without_showing_the_password(settings, complaint):
    with pytest.raises(CompanionError, match=complaint) as raised:
        configured(*settings)
    assert "8675309" not in str(raised.value)


def test_the_address_has_no_default():
    with pytest.raises(CompanionError, match=r"naoqi\.address is not set.*simulate: true"):
        build(configured(), bus=None)


def test_a_missing_extra_names_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "qi", None)
    with pytest.raises(CompanionError, match="-m pip install qi"):
        build(configured(), bus=None)


def test_newer_naoqi_takes_a_login_and_each_way_to_get_it_wrong_is_explained(tmp_path):
    async def problems(driven):
        return driven.problems()

    with stand_in("pepper", tls=certificate(tmp_path), password="sésame") as robot:
        assert drive(robot, problems, "naoqi.password=sésame") == {}
        refused = drive(robot, problems, "naoqi.password=wrong-one")["joints"]
        assert "Check naoqi.password" in refused and "wrong-one" not in refused
        assert "needs TLS and a login" in drive(robot, problems)["microphone"]


def test_a_password_for_a_robot_without_logins_is_explained(nao):
    async def script(driven):
        assert "NAOqi 2.5 takes none" in driven.speaker.problem

    drive(nao, script, "naoqi.password=secret")


def test_a_robot_that_never_answers_is_given_up_on(nao, monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.connection.CONNECT_S", 0.2)
    nao.gateway.flowing.clear()
    with pytest.raises(NaoqiError, match=r"got no answer\. Check that the robot is on"):
        Connection(Endpoint(False, "127.0.0.1", nao.gateway.port), None)


def test_a_missing_service_costs_only_its_own_capability():
    async def script(driven):
        assert list(driven.problems()) == ["lights", "camera"]
        assert "ALLeds" in driven.lights.problem

    missing = ["ALLeds", "ALVideoDevice", "ALAutonomousLife", "ALBasicAwareness"]
    with stand_in("nao", without=missing) as robot:
        drive(robot, script)


def test_the_wrong_robot_is_named_and_not_moved(pepper):
    async def script(driven):
        assert "not a NAO" in driven.joints.problem
        assert driven.joints.refusal

    drive(pepper, script, "body=nao")


def test_everything_comes_back_while_the_robot_still_holds_the_old_connection(pepper):
    async def script(driven):
        driven.bus.subscribe(FrameSeen)
        driven.lights.show((0, 1, 0))
        await until(lambda: pepper.leds.colours and driven.seen(FrameSeen))
        pepper.leds.colours.clear()
        pepper.gateway.abandon()
        await until(driven.problems)
        await until(lambda: pepper.leds.colours and not driven.problems())
        for kind in (SoundHeard, FrameSeen):
            before = len(driven.seen(kind))
            await until(lambda: len(driven.seen(kind)) > before)  # noqa: B023
        pepper.memory.fire("ChestButtonPressed", 1.0)
        await until(lambda: driven.seen(ButtonPressed))
        await asyncio.sleep(0.05)
        assert len(driven.seen(ButtonPressed)) == 1
        assert len(pepper.video.subscribers) == 1

    drive(pepper, script)


def test_threads_that_want_one_service_at_once_look_it_up_once(nao):
    """qi now and then leaves one of two simultaneous look-ups unanswered."""

    class Counting:
        def __init__(self, session):
            self.session, self.asked = session, []

        def service(self, name, **options):
            self.asked.append(name)
            return self.session.service(name, **options)

    robot = Connection(Endpoint(False, "127.0.0.1", nao.gateway.port), None)
    robot._session = counting = Counting(robot._session)
    nao.gateway.flowing.clear()
    threading.Timer(0.1, nao.gateway.flowing.set).start()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(robot.call, ["ALBattery.getBatteryCharge"] * 8)) == [87] * 8
    counting.session.close()
    assert counting.asked == ["ALBattery"]
