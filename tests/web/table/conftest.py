import pytest
from seats import Server


@pytest.fixture
def serve():
    servers = []
    yield lambda *arguments, **more: servers.append(Server(*arguments, **more)) or servers[-1]
    for server in servers:
        server.stop()
