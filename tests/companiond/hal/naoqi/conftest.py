import pytest

pytest.importorskip("qi", reason="needs the naoqi extra")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("companiond.hal.naoqi.link.RETRY_EVERY_S", 0.1)
    monkeypatch.setattr("companiond.hal.naoqi.life.Life.period_s", 0.2)


@pytest.fixture
def nao():
    from tests.companiond.hal.naoqi.bench import stand_in

    with stand_in("nao") as robot:
        yield robot


@pytest.fixture
def pepper():
    from tests.companiond.hal.naoqi.bench import stand_in

    with stand_in("pepper") as robot:
        yield robot
