import pytest


@pytest.fixture(scope="session")
def data(note_data):
    return note_data / "protovoices"


@pytest.fixture(scope="session")
def experts(data):
    paths = sorted((data / "evaluation").glob("*.analysis.json"))
    assert len(paths) == 14
    return paths
