"""Times Maniple's assignment beside SciPy's and lap's, and checks that all find the same optimum.

Usage: assignment.py LIBRARY [ROW...], where LIBRARY is the packed shared library. Prints `NAME RATIO` lines, with
detail on stderr. Maniple is timed from positions through the C ABI; the peers are given a ready cost matrix.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import lap  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment  # type: ignore[import-untyped]

Array = NDArray[Any]
HERE = Path(__file__).resolve().parent
SPACING = 1.5
# The standard deviation of where a unit stands in its old formation, in metres.
NOISE = 0.15
FORBIDDEN = 255
# Each time is the least of this many.
TRIES = 5


@dataclass
class Case:
    """One problem. The fields are in the order of the shim's struct."""

    units: Array
    slots: Array
    roles: Array | None = None
    fits: Array | None = None
    weights: Array | None = None
    held: Array | None = None
    old_prices: Array | None = None
    answer: Array = field(init=False)
    prices: Array | None = None

    def __post_init__(self) -> None:
        self.answer = np.zeros(len(self.units), np.int32)

    def matrix(self) -> Array:
        """Each unit's cost in each slot, with the default bonuses. Forbidden pairs are infinite."""
        moved = self.units - self.units.mean(0) + self.slots.mean(0)
        costs: Array = ((moved[:, None] - self.slots[None]) ** 2).sum(2)
        if self.weights is not None:
            costs -= (3 * SPACING) ** 2 * self.weights
        if self.held is not None:
            costs[np.arange(len(costs)), self.held] -= (SPACING / 4) ** 2
        if self.fits is not None:
            fits = self.fits[self.roles]
            costs = np.where(fits == FORBIDDEN, np.inf, costs - (2 * SPACING) ** 2 * fits)
        return costs


class PackedCase(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_uint32 * 3), ("spacing", ctypes.c_float), ("arrays", ctypes.c_void_p * 9))


class Maniple:
    def __init__(self, library: Path, folder: Path) -> None:
        shim = folder / "shim.so"
        build = [os.environ.get("CC", "cc"), "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
        files = [f"-I{HERE.parents[1] / 'include'}", str(HERE / "assignment_shim.c"), str(library)]
        subprocess.run([*build, *files, f"-Wl,-rpath,{library.parent}", "-o", str(shim)], check=True)
        self.solve = ctypes.CDLL(str(shim)).solve

    def runner(self, cases: list[Case]) -> Callable[[int], None]:
        """A function that solves all the cases a given number of times."""
        packed = (PackedCase * len(cases))()
        for to, case in zip(packed, cases, strict=True):
            to.counts[:] = len(case.units), len(case.slots), 0 if case.fits is None else len(case.fits)
            to.spacing = SPACING
            arrays = [getattr(case, name) for name in Case.__dataclass_fields__]
            to.arrays[:] = [None if array is None else array.ctypes.data for array in arrays]

        def run(rounds: int) -> None:
            if code := self.solve(packed, ctypes.c_size_t(len(cases)), ctypes.c_size_t(rounds)):
                sys.exit(f"maniple_assign failed with code {code}")

        return run


def level(forward: Array, right: Array) -> Array:
    points: Array = np.stack([forward, right, np.zeros(len(forward))], 1) * SPACING
    points -= points.mean(0)
    return points


def box(count: int) -> Array:
    rank, file = np.divmod(np.arange(count), round(count**0.5))
    return level(-rank, file)


def wedge(count: int) -> Array:
    """A tip, and two arms at right angles."""
    index = np.arange(count)
    along = (index + 1) // 2 * 0.5**0.5
    return level(-along, along * (-1) ** index)


def stand(rng: np.random.Generator, places: Array) -> Array:
    """Units near `places`, in no particular order."""
    noisy: Array = places + rng.normal(0, NOISE, places.shape) * [1, 1, 0]
    rng.shuffle(noisy)
    return noisy


def crowd(rng: np.random.Generator, count: int) -> Array:
    """Units scattered over four times the area of their box, a little way behind it."""
    points: Array = level(*rng.uniform(-1, 1, (2, count)) * count**0.5) - [20, 0, 0]
    return points


def gather(rng: np.random.Generator, count: int) -> Case:
    return Case(crowd(rng, count), box(count))


def line_to_wedge(rng: np.random.Generator, count: int) -> Case:
    return Case(stand(rng, level(np.zeros(count), np.arange(count))), wedge(count))


def wheel(rng: np.random.Generator, count: int) -> Case:
    angle = np.radians(rng.uniform(20, 70))
    turn = np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
    return Case(stand(rng, box(count)), box(count) @ turn)


SCENES = (gather, line_to_wedge, wheel)


def with_roles(scene: Callable[[np.random.Generator, int], Case], rng: np.random.Generator, count: int) -> Case:
    """A tenth more slots, heavier toward the front. The roles need the front 40%, the back 40%, and nothing."""
    spare = round(count * 1.1)
    case = scene(rng, spare)
    depth = np.arange(spare) / spare
    fits = np.where([depth < 0.4, depth >= 0.6, depth >= 0], 0, FORBIDDEN).astype(np.uint8)
    roles = rng.permutation(np.arange(count, dtype=np.uint32) % 3)
    return Case(case.units[:count], case.slots, roles, fits, (2 - depth).astype(np.float32))


def least_times(runs: list[Callable[[int], None]]) -> list[float]:
    """The CPU seconds of one round of each. They take turns, so that a busy spell slows all alike."""

    def seconds(run: Callable[[int], None], rounds: int) -> float:
        start = time.thread_time()
        run(rounds)
        return (time.thread_time() - start) / rounds

    first = [seconds(run, 1) for run in runs]
    rounds = [1 + int(0.01 / once) for once in first]
    tries = [[seconds(run, count) for run, count in zip(runs, rounds, strict=True)] for _ in range(TRIES - 1)]
    return [min(times) for times in zip(first, *tries, strict=True)]


def call_each(solver: Callable[[Array], object], matrices: list[Array], rounds: int) -> None:
    for matrix in matrices * rounds:
        solver(matrix)


def squared_off(matrix: Array) -> Array:
    """The matrix as lapjv needs it: square and finite."""
    finite = np.where(np.isinf(matrix), 1e9, matrix)
    return np.vstack([finite, np.zeros((matrix.shape[1] - len(matrix), matrix.shape[1]))])


def check(case: Case, matrix: Array) -> None:
    """Exits unless the answer is a full assignment that costs what SciPy's does, within the stated tolerance."""
    ours, best = matrix[np.arange(len(matrix)), case.answer].sum(), matrix[linear_sum_assignment(matrix)].sum()
    tolerance = 1e-6 * len(matrix) * np.abs(matrix[np.isfinite(matrix)]).max()
    if case.answer.min() < 0 or len(set(case.answer)) < len(matrix) or not ours - best <= tolerance:
        sys.exit(f"not the optimum: {ours} for {best}")


def against_peers(maniple: Maniple, name: str, cases: list[Case]) -> float:
    matrices = [case.matrix() for case in cases]
    peers = [partial(call_each, linear_sum_assignment, matrices)]
    peers.append(partial(call_each, partial(lap.lapjv, return_cost=False), [squared_off(m) for m in matrices]))
    ours, scipy, lapjv = (1e6 * each / len(cases) for each in least_times([maniple.runner(cases), *peers]))
    for case, matrix in zip(cases, matrices, strict=True):
        check(case, matrix)
    print(f"  {name}: Maniple {ours:.2f} us, SciPy {scipy:.1f} us, lapjv {lapjv:.1f} us", file=sys.stderr)
    return min(scipy, lapjv) / ours


def against_repair(maniple: Maniple, name: str, cases: list[Case]) -> float:
    solved = [replace(case, prices=np.zeros(len(case.slots), np.float32)) for case in cases]
    full = maniple.runner(solved)
    full(1)
    # Units are in random order, so the first one's death is a random one.
    repairs = [replace(case, units=case.units[1:], held=case.answer[1:], old_prices=case.prices) for case in solved]
    repairs = [replace(case, prices=np.zeros(len(case.slots), np.float32)) for case in repairs]
    whole, repair = (1e6 * each / len(cases) for each in least_times([full, maniple.runner(repairs)]))
    for case in repairs:
        check(case, case.matrix())
    print(f"  {name}: full solve {whole:.1f} us, repair {repair:.1f} us", file=sys.stderr)
    return whole / repair


# The comparison, the size, and the inputs for each scene: enough that branch predictors cannot learn them.
ROWS = {
    "assign_16": (against_peers, 16, 256),
    "assign_64": (against_peers, 64, 32),
    "assign_256": (against_peers, 256, 6),
    "assign_1024": (against_peers, 1024, 2),
    "assign_roles_256": (against_peers, 256, 6),
    "repair_256": (against_repair, 256, 16),
}


def main() -> None:
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_file() or not set(sys.argv[2:]) <= set(ROWS):
        sys.exit(f"{__doc__}\nRows: {' '.join(ROWS)}")
    with tempfile.TemporaryDirectory() as folder:
        maniple = Maniple(Path(sys.argv[1]).resolve(), Path(folder))
        for row in sys.argv[2:] or ROWS:
            compare, count, inputs = ROWS[row]
            ratios = []
            for scene in SCENES:
                rng = np.random.default_rng(count)
                cases = [with_roles(scene, rng, count) if "roles" in row else scene(rng, count) for _ in range(inputs)]
                ratios.append(compare(maniple, f"{row} {scene.__name__}", cases))
            print(f"{row} {geometric_mean(ratios):.2f}", flush=True)


if __name__ == "__main__":
    main()
