import contextlib

import pytest

from tests.servers import MailServer, WebServer


@pytest.fixture
def web():
    with contextlib.closing(WebServer()) as server:
        yield server


@pytest.fixture
def mail():
    with contextlib.closing(MailServer()) as server:
        yield server
