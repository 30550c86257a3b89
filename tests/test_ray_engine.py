"""How tasks and GPUs are shared out, on a stand-in for Ray. test_corpus.py runs the real one."""

import sys
import threading
from types import SimpleNamespace

import pytest

from layoutcli import Resources
from layoutcli.models import session
from layoutcli.runners.ray_engine import RayEngine
from tests.support.command import wait_for


class Cluster:
    """A task is its own answer. "slow" finishes only after "f" has."""

    def __init__(self, gpus):
        self.gpus, self.actors, self.finished = gpus, [], []
        self.last_is_done = threading.Event()

    def is_initialized(self):
        return True

    def cluster_resources(self):
        return {"CPU": 4, "GPU": self.gpus}

    def remote(self, **needs):
        def actor(_, telemetry_switch):
            self.actors.append((needs["num_gpus"], telemetry_switch))
            return SimpleNamespace(run=SimpleNamespace(remote=lambda task: task))

        return lambda code: SimpleNamespace(remote=actor if isinstance(code, type) else code)

    def wait(self, answers, timeout):
        is_done = answers != ["slow"] or self.last_is_done.wait(timeout)
        return answers if is_done else [], []

    def get(self, answer):
        self.finished.append(answer)
        if answer == "f":
            self.last_is_done.set()
        return answer

    def kill(self, actor):
        self.finished.append("killed")


def engine_on(monkeypatch, gpus=0, device="auto", workers=4):
    monkeypatch.setitem(sys.modules, "ray", cluster := Cluster(gpus))
    for name in ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"):
        monkeypatch.setenv(name, "0")
    engine = RayEngine(Resources(engine="ray"), device)
    engine.grow(workers, 1)
    return engine, cluster


def test_a_slow_page_holds_up_only_its_own_actor(monkeypatch):
    engine, cluster = engine_on(monkeypatch, workers=2)
    tasks = ["slow", *"abcdef"]
    answers = [engine.submit(task) for task in tasks]
    assert [answer.result() for answer in answers] == tasks
    assert cluster.finished == [*"abcdef", "slow"]


def test_closing_does_not_wait_for_a_slow_page(monkeypatch):
    engine, cluster = engine_on(monkeypatch, workers=1)
    answer = engine.submit("slow")
    wait_for(answer.running)
    engine.close()
    assert (str(answer.exception()), cluster.finished) == ("the run was stopped", ["killed"])


@pytest.mark.parametrize(
    ("gpus", "installed", "device", "reserved"),
    [(2, "cuda", "auto", [1, 1]), (2, "cpu", "auto", [0] * 4), (0, "cuda", "auto", [0] * 4),
     (2, "cuda", "cpu", [0] * 4)],
)  # fmt: skip
def test_an_actor_reserves_the_gpu_that_it_will_use(monkeypatch, gpus, installed, device, reserved):
    monkeypatch.setattr(session, "devices", lambda: {installed: ""})
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")  # the user's own choice reaches the nodes
    _, cluster = engine_on(monkeypatch, gpus, device)
    assert cluster.actors == [(count, "0") for count in reserved]
