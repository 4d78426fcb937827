import os
from pathlib import Path

import pytest

# The Hugging Face libraries read these when they are imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"

pytest_plugins = ["tiny_models"]


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("HF_SRL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HF_SRL_DATA does not name a folder of public corpora")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests' converted models and prepared datasets out of the user's cache."""
    os.environ["HF_SRL_CACHE"] = str(tmp_path_factory.mktemp("cache"))
