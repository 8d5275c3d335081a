import pytest

from codegen import ROOT
from codegen.claims import proven_records, save_records
from live.agents import all_agents
from live.runner import Runner, claims

PASSED, FAILED = set(), set()


def pytest_addoption(parser):
    parser.addoption("--agent", action="append", choices=list(all_agents()), help="run only this agent")
    parser.addoption("--latest", action="store_true", help="run the latest versions, not the pinned ones")
    parser.addoption("--save", action="store_true", help="write the proven claims, for the support table")


def pytest_configure(config):
    if config.option.save and config.option.latest:
        raise pytest.UsageError("--save records the pinned versions, so it does not go with --latest")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if agent_of(item) in (config.option.agent or all_agents())]
    if config.option.markexpr == "core" and not config.option.agent:
        items[:] = [item for item in items if not all_agents()[agent_of(item)].is_slow]
    for item in items:
        # One worker for each agent, so that its control runs are shared.
        item.add_marker(pytest.mark.xdist_group(agent_of(item)))


def agent_of(item):
    return item.callspec.params["agent"]


@pytest.fixture(scope="session")
def runners():
    return {}


@pytest.fixture
def runner(agent, runners, request, tmp_path_factory):
    if agent not in runners:
        runners[agent] = Runner(all_agents()[agent], tmp_path_factory.mktemp(agent), request.config.option.latest)
    return runners[agent]


def pytest_runtest_logreport(report):
    if report.when == "call":
        (PASSED if report.passed else FAILED).update(value for name, value in report.user_properties if name == "claim")


def pytest_sessionfinish(session):
    if session.config.option.save and not hasattr(session.config, "workerinput"):
        current = {claim.record for claim in claims()}
        save_records(ROOT, (proven_records(ROOT) | PASSED) & current - FAILED)
