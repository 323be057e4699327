"""Requests made from /openapi.json, well formed and not, never get a 500."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from intently import Intently
from intently.web.openapi import describe_api
from tests.support import API_KEY, SAMPLE_CORPUS, search_and_clicks, serving

EXAMPLES = 12  # of each mode
# An erasure runs `learn`, and new topics make a new classifier.
SLOW = {"DELETE /v1/profiles/{user}": 1, "POST /v1/topics": 3}
OPERATIONS = [
    f"{method.upper()} {path}"
    for path, methods in describe_api()["paths"].items()
    for method in methods
]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    with Intently(folder) as intently:
        intently.index(SAMPLE_CORPUS)
        intently.record(search_and_clicks("s", "jaguar", "ab", "b", user="0"))
    with serving(folder) as server:
        yield server.url, schemathesis.openapi.from_dict(server.api.get("/openapi.json").json())


@pytest.mark.parametrize("operation", OPERATIONS)
def test_no_request_breaks_the_server_or_the_ranking(api, operation):
    url, schema = api
    method, path = operation.split()
    found, modes = schema[path][method], list(schemathesis.GenerationMode)
    takes_input = found.body or found.query or found.path_parameters
    for mode in modes if takes_input and method != "DELETE" else modes[:1]:

        @given(found.as_strategy(generation_mode=mode))
        @settings(
            max_examples=SLOW.get(operation, EXAMPLES),
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def ask(case):
            reply = case.call(url, headers={"Authorization": f"Bearer {API_KEY}"})
            assert reply.status_code < 500, reply.text
            # Falling back must not hide a crash.
            assert '"degraded":"' not in reply.text

        ask()
