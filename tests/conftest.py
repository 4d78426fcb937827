import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# The Hugging Face libraries read these when they are imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
# Converted models and prepared datasets stay out of the user's cache.
_CACHE = TemporaryDirectory(prefix="hf-srl-tests-")
os.environ["HF_SRL_CACHE"] = str(Path(_CACHE.name, "hf_srl"))
os.environ["HF_DATASETS_CACHE"] = str(Path(_CACHE.name, "datasets"))

pytest_plugins = ["tiny_models", "loopback_hub"]


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("HF_SRL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HF_SRL_DATA does not name a folder of public corpora")
    return Path(folder)


def pytest_unconfigure():
    _CACHE.cleanup()
