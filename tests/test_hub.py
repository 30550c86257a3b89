"""The real download code, against a small hub on loopback that serves wren's weights."""

import hashlib
import json
import subprocess
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from layoutcli.models.card_file import card_text
from layoutcli.models.catalog import find_card
from tests.conftest import REAL_ENVIRONMENT
from tests.support.command import LAYOUT, REPORT, layout

WREN = find_card("wren")
WEIGHTS = WREN.origin.file.read_bytes()
DETECT = ("detect", REPORT, "--resize", "bilinear", "--pages", "1")


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        if self.server.status is None:
            self.server.closing.wait(120)
            return
        if faults := self.server.faults.get(self.command):
            self.send_error(faults.pop())
            return False
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header(
            "Content-Length", str(len(self.server.body) if self.server.status == 200 else 0)
        )
        self.end_headers()
        return self.server.status == 200

    def do_GET(self):
        if self.do_HEAD():
            self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status, server.body, server.closing = (
            [],
            200,
            WEIGHTS,
            threading.Event(),
        )
        server.env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_OFFLINE": "0",
                      "HF_HOME": str(tmp_path / "hf"), "NO_PROXY": "127.0.0.1"}  # fmt: skip
        server.faults = {}  # by method, the statuses to give first
        origin = replace(WREN.origin, file=Path("model.onnx"), repo="ours/wren", revision="a" * 40)
        Path("hub.toml").write_text(card_text(replace(WREN, origin=origin)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_pull_outlasts_a_busy_hub_and_then_no_network_is_used(hub):
    hub.faults = {"HEAD": [429, 503], "GET": [503]}
    assert layout("models", "pull", "hub.toml", env=hub.env).stdout.endswith(": ok\n")
    assert ("GET", f"/ours/wren/resolve/{'a' * 40}/model.onnx") in hub.requests
    hub.requests.clear()
    done = layout(*DETECT, "--model", "hub.toml", env=hub.env)
    assert (json.loads(done.stdout)["settings"]["model_sha256"], done.stderr) == (
        WREN.origin.sha256,
        "",
    )
    assert hub.requests == []


def test_a_corrupt_file_is_refused_and_pull_mends_it(hub):
    hub.body = WEIGHTS[::-1]
    assert "sha256" in layout(*DETECT, "--model", "hub.toml", env=hub.env, code=3).stderr
    hub.body = WEIGHTS
    layout("models", "pull", "hub.toml", env=hub.env)


@pytest.mark.parametrize(
    ("status", "cause"), [(403, "403"), (None, "no answer from the hub in 2 s")]
)
def test_the_default_falls_back_and_says_so(hub, status, cause):
    hub.status = status
    done = layout(*DETECT, env=hub.env)
    (line,) = done.stderr.splitlines()
    assert all(part in line for part in (cause, "wren runs", "--model"))
    assert json.loads(done.stdout)["settings"]["model"] == "wren"
    ((_, only_request),) = hub.requests
    assert "heron-onnx/resolve/40bde044036bb181c130ddf6c51792187268748f/model.onnx" in only_request


@pytest.mark.skipif(find_spec("socksio"), reason="SOCKS proxies work here")
def test_a_socks_proxy_names_what_is_missing(hub):
    proxy = {"ALL_PROXY": f"socks5://127.0.0.1:{hub.server_port}"}
    proxy |= {name.lower(): value for name, value in proxy.items()}
    done = layout("models", "pull", "hub.toml", env=hub.env | proxy, code=3)
    assert "pip install socksio" in done.stderr


def test_a_named_model_never_falls_back(hub):
    hub.status = 403
    assert layout(*DETECT, "--model", "heron", env=hub.env, code=3).stdout == ""


def test_offline_mode_and_a_missing_filter_ask_nothing(hub):
    assert "HF_HUB_OFFLINE" in layout(*DETECT, env=hub.env | {"HF_HUB_OFFLINE": "1"}).stderr
    layout("detect", REPORT, env=hub.env, code=2)
    listed = json.loads(layout("models", "list", "--format", "json", env=hub.env).stdout)
    assert {m["name"]: m["status"] for m in listed}.items() >= {
        "heron": "not cached",
        "wren": "built in",
    }.items()
    assert hub.requests == []


@pytest.mark.parametrize("name", ["heron", "pp-doclayout-v3", "pp-doclayout-plus-l"])
def test_published_weights_when_they_are_cached(name):
    def run(*arguments):
        env = REAL_ENVIRONMENT | {"HF_HUB_OFFLINE": "1"}
        return subprocess.run(
            [*LAYOUT, "models", *arguments], env=env, capture_output=True, text=True
        )

    if not any(
        m["name"] == name and m["path"] for m in json.loads(run("list", "--format", "json").stdout)
    ):
        pytest.skip(f"{name} is not in the Hugging Face cache")
    done = run("verify", name)
    assert done.returncode == 0, done.stdout + done.stderr
