"""The same supervised workers, as Ray actors."""

import logging
import os
import signal
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from layoutcli.errors import LayoutError, ModelError, first_line, missing_extra
from layoutcli.models import ORT_TELEMETRY_SWITCH, catalog
from layoutcli.runners.engine import Engine
from layoutcli.runners.resources import Resources, usable_cpus
from layoutcli.runners.supervisor import TICK, Supervisor
from layoutcli.runners.tasks import Detect, Load, Task

RETRIES = 5  # of a task whose actor was lost, with its node or alone


class PageActor:
    """Ray restarts a lost actor but cannot interrupt a hung one, so the work is in a child."""

    def __init__(self, resources: Resources, telemetry_switch: str) -> None:
        os.environ[ORT_TELEMETRY_SWITCH] = telemetry_switch  # as on the driver
        self._supervisor = Supervisor(resources)
        self._found: tuple[Load, Load] | None = None

    def _on_this_node(self, load: Load) -> Load:
        """The driver's very weights: from this node's package or hub cache, or a shared path."""
        if self._found is None or self._found[0] != load:
            chosen = load.weights
            if isinstance(chosen.data, Path) and chosen.data.is_file():
                here = catalog.checked(chosen.name, chosen.card, chosen.data)
            else:
                card = catalog.find_card(chosen.card.name) if chosen.card.built_in else chosen.card
                here = catalog.fetch(chosen.name, card, lambda _: None)
            if here.sha256 != chosen.sha256:
                raise ModelError(f"{chosen.name}: a node has other weights than the driver")
            self._found = load, replace(load, weights=here)
        return self._found[1]

    def run(self, task: Task[Any]) -> Any:
        try:
            if isinstance(task, Load):
                task = self._on_this_node(task)
            elif isinstance(task, Detect) and task.load:
                task = replace(task, load=self._on_this_node(task.load))
            return self._supervisor.run(task)
        except LayoutError as error:  # raised, it would arrive wrapped in a traceback
            return error


def _has_cuda(telemetry_switch: str) -> bool:
    """Runs on a node: the driver's onnxruntime may be another build."""
    os.environ[ORT_TELEMETRY_SWITCH] = telemetry_switch
    from layoutcli.models.session import devices

    return "cuda" in devices()


def _answer(ray: Any, reference: Any) -> Any:
    try:
        answer = ray.get(reference)
    except ray.exceptions.RayError as lost:
        raise LayoutError(f"Ray gave up on a worker: {first_line(lost)}") from lost
    if isinstance(answer, LayoutError):
        raise answer
    return answer


@dataclass
class _RemoteSupervisor:
    ray: Any
    actor: Any
    is_closed: bool = False

    def run(self, task: Task[Any]) -> Any:
        reference = self.actor.run.remote(task)
        while not self.ray.wait([reference], timeout=TICK)[0]:
            if self.is_closed:  # killing the actor would end the wait too, but Ray then complains
                raise LayoutError("the run was stopped")
        return _answer(self.ray, reference)

    def close(self) -> None:
        self.is_closed = True


def _start_ray(ray: Any, resources: Resources) -> None:
    cpus = max(usable_cpus(), (resources.workers or 1) * (resources.threads or 1))
    private = {"num_cpus": cpus, "include_dashboard": False, "object_store_memory": 200 * 2**20}
    handler = signal.getsignal(signal.SIGTERM)  # ray.init replaces it
    try:
        ray.init(
            resources.address or "local",
            logging_level=logging.CRITICAL,
            log_to_driver=False,
            **({} if resources.address else private),
        )
    except Exception as error:
        where = resources.address or "this machine"
        raise LayoutError(f"Ray at {where}: {first_line(error)}") from error
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


class RayEngine(Engine):
    def __init__(self, resources: Resources, device: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        if resources.address is None:  # a private Ray listens on loopback only
            os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        try:
            import ray
        except ImportError as error:
            raise missing_extra("--engine ray", "ray") from error
        self._ray: Any = ray
        self._telemetry_switch = os.environ.get(ORT_TELEMETRY_SWITCH, "1")
        self._owns_ray = not ray.is_initialized()
        if self._owns_ray:
            _start_ray(ray, resources)
        self._gpus = int(self._will_use_gpus() if device == "auto" else device != "cpu")
        super().__init__(resources)

    def _count(self, resource: str) -> int:
        return int(self._ray.cluster_resources().get(resource, 0))

    def _will_use_gpus(self) -> bool:
        """Then each actor must reserve one, or all would load the model onto the first."""
        ask = self._ray.remote(num_cpus=0)(_has_cuda)
        return bool(self._count("GPU") and _answer(self._ray, ask.remote(self._telemetry_switch)))

    def cpus(self) -> int:
        return max(1, self._count("CPU"))

    def _new_worker(self, threads: int) -> _RemoteSupervisor:
        actor = self._ray.remote(
            num_cpus=threads, num_gpus=self._gpus, max_restarts=-1, max_task_retries=RETRIES
        )(PageActor)
        return _RemoteSupervisor(self._ray, actor.remote(self._resources, self._telemetry_switch))

    def grow(self, workers: int, threads: int) -> None:
        # An actor that the cluster has no room for would hold its first task for ever.
        room = self._count("GPU") if self._gpus else self.cpus() // threads
        if not room and self._gpus:
            raise ModelError("the Ray cluster has no GPU")
        if not room:
            raise LayoutError(f"--threads {threads}: the Ray cluster has only {self.cpus()} CPUs")
        super().grow(max(len(self._workers), min(workers, room)), threads)

    def close(self) -> None:
        super().close()
        if self._owns_ray:
            self._ray.shutdown()
        else:
            for worker in self._workers:
                self._ray.kill(worker.actor)
