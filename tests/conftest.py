import os
import tempfile

# Set before anything imports the hub's client: no test may reach the network or the user's caches.
REAL_ENVIRONMENT = dict(os.environ)
_HOME = tempfile.TemporaryDirectory(prefix="layout-tests-")
for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_", "LAYOUT_"))]:
    del os.environ[name]
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HOME": _HOME.name, "LAYOUT_CACHE": _HOME.name + "/layout"}

import pytest  # noqa: E402

from layoutcli import Detector  # noqa: E402


@pytest.fixture(scope="session")
def detector():
    with Detector("wren", resize="bilinear", text=True, threads=1) as loaded:
        yield loaded


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
