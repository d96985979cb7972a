import pytest

collect_ignore = ["checked"]  # its goldens are no modules of tests


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """The tests share their builds, and leave the user's cache alone."""
    folder = tmp_path_factory.mktemp("the cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AICPU_CACHE_DIR", str(folder))
        yield folder
