"""onnxruntime sessions: the device, the threads and a cache of optimised graphs."""

import hashlib
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime

from layoutcli.errors import ModelError, first_line
from layoutcli.files import replacing
from layoutcli.models.cache import cache_folder, mark_used, prune
from layoutcli.models.card import Weights
from layoutcli.models.external_data import external_files
from layoutcli.models.graph import Graph, Port

CPU = "CPUExecutionProvider"
# TF32 is on by default, and multiplies with ten bits of mantissa: boxes would differ from the CPU's.
PROVIDER_OPTIONS = {"CUDAExecutionProvider": {"use_tf32": "0"}}
GRAPHS_KEPT = 8
AUTOMATIC = ("cuda", "cpu")  # other providers are slow to start or change results: name them
Level = onnxruntime.GraphOptimizationLevel
Session = Any  # onnxruntime has no type annotations

onnxruntime.set_default_logger_severity(4)  # its errors reach us as exceptions
onnxruntime.disable_telemetry_events()  # for Windows, which ignores the environment's switch


def devices() -> dict[str, str]:
    """The installed providers, by the names that `--device` takes."""
    installed = onnxruntime.get_available_providers()
    names = {name.removesuffix("ExecutionProvider").lower(): name for name in installed}
    names.pop("azure", None)  # a client for remote endpoints, not a device
    return names


def runtime_cause(error: Exception) -> str:
    """onnxruntime's message, without its codes and source locations."""
    text = re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ : ", "", " ".join(str(error).split()))
    return re.sub(r"/\S+\.(cc|h):\d+ .*?\) ", "", text)[:300] or first_line(error)


def _create(
    data: Path | bytes, provider: str, threads: int, level: Any, save_to: Path | None = None
) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.graph_optimization_level = level
    options.log_severity_level = 4
    # Between pages this process renders and refines: idle threads must not hold the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if save_to:
        options.optimized_model_filepath = str(save_to)
    source = data if isinstance(data, bytes) else str(data)
    providers = [(name, PROVIDER_OPTIONS.get(name, {})) for name in dict.fromkeys((provider, CPU))]
    return onnxruntime.InferenceSession(source, options, providers, enable_fallback=False)


def _optimised_path(sha256: str) -> Path:
    """An optimised graph suits only this onnxruntime and this kind of processor."""
    processor = platform.machine()
    try:
        with open("/proc/cpuinfo") as lines:
            features = (line for line in lines if line.startswith(("flags", "Features")))
            processor += next(features, "")
    except OSError:
        processor += platform.node()
    key = hashlib.sha256(f"{sha256} {onnxruntime.__version__} {processor}".encode()).hexdigest()
    return cache_folder() / "graphs" / f"{key[:32]}.onnx"


def cached_cpu_session(network: Callable[[], Path | bytes], key: str, threads: int) -> Session:
    """`network` is called only if the cache has no graph for this key."""
    cached = _optimised_path(key)
    mark_used(cached)
    with suppress(Exception):  # absent or damaged: it is made again
        return _create(cached, CPU, threads, Level.ORT_DISABLE_ALL)
    data = network()
    # A read-only or full cache must not stop the run.
    with suppress(Exception), replacing(cached) as temporary:
        prune(cached.parent, GRAPHS_KEPT - 1)
        return _create(data, CPU, threads, Level.ORT_ENABLE_ALL, temporary)
    return _create(data, CPU, threads, Level.ORT_ENABLE_ALL)


def _session_on(weights: Weights, provider: str, threads: int) -> Session:
    data = weights.data
    # Bytes never reach the disk: the caller may keep them encrypted there.
    if provider == CPU and isinstance(data, Path) and not external_files(data):
        return cached_cpu_session(lambda: data, weights.sha256, threads)
    if provider.startswith("CUDA") and hasattr(onnxruntime, "preload_dlls"):
        onnxruntime.preload_dlls()
    session = _create(data, provider, threads, Level.ORT_ENABLE_ALL)
    if provider not in session.get_providers():  # onnxruntime went back to the CPU by itself
        raise RuntimeError(f"{provider} did not start")
    return session


def open_session(weights: Weights, device: str, threads: int) -> tuple[Session, str]:
    """A session, and the device that it really runs on."""
    installed = devices()
    if device != "auto" and device not in installed:
        raise ModelError(
            f"--device {device}: not available; this onnxruntime has {', '.join(installed)}"
        )
    for name in [name for name in AUTOMATIC if name in installed] if device == "auto" else [device]:
        try:
            return _session_on(weights, installed[name], threads), name
        except Exception as error:  # its exceptions have no common base
            cause = runtime_cause(error)
    raise ModelError(f"{weights.name}: cannot be loaded on {name}: {cause}")


def cpu_session(path: Path, threads: int) -> Session:
    """For a network that has no card, and is no layout detector."""
    return _create(path, CPU, threads, Level.ORT_ENABLE_ALL)


def _port(node: Any) -> Port:
    dtype = node.type.removeprefix("tensor(").removesuffix(")")
    shape = tuple("?" if length is None else length for length in node.shape)
    return Port(node.name, {"float": "float32", "double": "float64"}.get(dtype, dtype), shape)


def graph_of(session: Session) -> Graph:
    inputs = {node.name: _port(node) for node in session.get_inputs()}
    outputs = {node.name: _port(node) for node in session.get_outputs()}
    return Graph(inputs, outputs, dict(session.get_modelmeta().custom_metadata_map))


def read_graph(path: Path) -> Graph:
    external_files(path)  # says what is missing better than onnxruntime does
    try:
        return graph_of(_create(path, CPU, 1, Level.ORT_DISABLE_ALL))
    except Exception as error:
        raise ModelError(f"{path}: cannot be loaded: {runtime_cause(error)}") from error


def save_folded(path: Path, target: Path) -> None:
    """A portable copy, with constants and batch norms folded into the convolutions."""
    _create(path, CPU, 1, Level.ORT_ENABLE_BASIC, target)
