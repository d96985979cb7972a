"""The cost of a call on 8 elements, beside PyTorch's fastest form of it."""

import dataclasses

from . import cases, with_aicpu, with_torch
from .problem import Problem
from .report import duration
from .timing import median_seconds

if __name__ == "__main__":
    with_torch.set_threads(1)  # waking its workers would only slow it
    print(f"{'case':<26}{'PyTorch':>10}{'aicpu on arrays':>20}{'aicpu on tensors':>20}")
    for case in cases.select(regex="tiny"):
        for fresh in (True, False):
            problem = Problem(dataclasses.replace(case, on_views=fresh))
            calls = [with_aicpu.call(problem, wrap) for wrap in (lambda array: array, with_torch.as_tensor)]
            calls += [call for _, call in problem.forms(with_torch)]
            rounds = [[median_seconds(call) for call in calls] for _ in range(3)]
            times = [min(samples) for samples in zip(*rounds, strict=True)]
            peer = min(times[2:])
            ours = "".join(f"{duration(time):>13}{peer / time:>6.2f}x" for time in times[:2])
            print(f"{case.name + ('' if fresh else ', out='):<26}{duration(peer):>10}{ours}")
