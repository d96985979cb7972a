import importlib.util

import pytest

pytest.register_assert_rewrite(f"{__package__}.outcomes")

collect_ignore_glob = [] if importlib.util.find_spec("torch") else ["*.py"]


@pytest.fixture(autouse=True)
def seeded_and_disabled():
    import torch

    import aicpu.torch

    torch.manual_seed(0)
    with aicpu.torch.disable():
        yield
