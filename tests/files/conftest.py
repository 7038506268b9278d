import pytest

import linviz


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and gives the scene that it opens as."""

    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return linviz.make_scene(tmp_path / name, **{"steps": 0, **options})

    return read
