"""What was measured. Times are in seconds."""

import math
from dataclasses import dataclass, field

from .cases import Case

# Every peer but Numba, whose loops the user must write.
FRAMEWORKS = ("torch", "numpy", "onnxruntime", "tensorflow", "jax")


@dataclass
class Timings:
    """One case in one process."""

    correct: bool
    ours: float = math.inf
    floor: float = math.inf
    peers: dict[str, float] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # forms that failed or disagreed, and why

    def best_of(self, libraries: tuple[str, ...]) -> float:
        """The time of the fastest form of these libraries, which is infinite if none ran."""
        return min((time for peer, time in self.peers.items() if peer.split()[0] in libraries), default=math.inf)


@dataclass
class Row:
    """One case. Its figures all come from the environment in which our ratio is the lowest."""

    case: Case
    threads: int
    correct: bool
    ours: float
    peer: str
    peer_seconds: float
    ratio: float
    over_floor: float
    environments: dict[str, Timings]

    def ratio_against(self, libraries: tuple[str, ...]) -> float:
        return min(timings.best_of(libraries) / timings.ours for timings in self.environments.values())

    @staticmethod
    def of(case: Case, threads: int, environments: dict[str, Timings]) -> "Row | None":
        """None if no peer can run the case."""
        contested = [timings for timings in environments.values() if timings.peers]
        if not contested:
            return None
        closest = min(contested, key=lambda timings: min(timings.peers.values()) / timings.ours)
        peer, seconds = min(closest.peers.items(), key=lambda item: item[1])
        correct = all(timings.correct for timings in environments.values())
        ours = closest.ours
        return Row(case, threads, correct, ours, peer, seconds, seconds / ours, ours / closest.floor, environments)
