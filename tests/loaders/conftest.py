import gzip

import pytest

from rsfp_loaders import read_release
from rsfp_loaders.inspection import inspect_file
from rsfp_loaders.recognition import recognise


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes under a name that says nothing about the format."""

    def write(content, packed=False):
        path = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(gzip.compress(content) if packed else content)
        return path

    return write


@pytest.fixture
def read(save):
    return lambda *contents, known=None: read_release([save(content) for content in contents], known)


@pytest.fixture
def inspect(save):
    return lambda content: inspect_file(recognise(save(content)))
