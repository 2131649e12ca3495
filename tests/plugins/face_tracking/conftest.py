import pytest

from tests.faces import face_model


@pytest.fixture(scope="session", autouse=True)
def fetched():
    face_model()
