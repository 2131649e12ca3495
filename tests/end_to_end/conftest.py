import pytest

from tests.end_to_end.room import SoundServer


@pytest.fixture
def sound(tmp_path_factory):
    server = SoundServer(tmp_path_factory.mktemp("pulse"))
    server.start()
    yield server
    server.stop()
