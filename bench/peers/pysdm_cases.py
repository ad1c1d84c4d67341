"""Golovin's additive kernel for an hour, as in Shima et al. (2009), Fig. 2, against PySDM."""

import os
from functools import partial

import numpy as np
from boxes import Boxes, quantiles
from harness import Case, Timing, timed

SLOTS = 1 << 17
STEPS = 3599  # of 1 s, after a first
COEFFICIENT = 1500.0  # 1/s
NUMBER = 2.0**23  # m⁻³
MEAN_MASS = 1000 * 4 / 3 * np.pi * 30.531e-6**3  # kg


def droplets() -> Boxes:
    """Return equally weighted droplets with exponentially distributed masses."""
    water = {"species": "H2O", "density_kg_m3": 1000.0, "molar_mass_kg_mol": 0.018015}
    mass = -MEAN_MASS * np.log1p(-quantiles(SLOTS))
    return Boxes(1, 1e6, [water], np.zeros(1), np.full(SLOTS, NUMBER / SLOTS), mass[:, None])


def ours() -> Timing:
    """Time Motes. The answer is the final number and mass."""
    config = {"time_step": 1, "processes": [{"type": "additive_kernel", "coefficient": COEFFICIENT}]}
    return droplets().step(config, STEPS, "cpu")


def theirs(croupier: str) -> Timing:
    """Time PySDM's Numba backend without adaptive steps, with one of its ways of shuffling."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # Or importing it would start its GPU backend.
    from PySDM import Formulae, Particulator
    from PySDM.backends import Numba
    from PySDM.dynamics import Coalescence
    from PySDM.dynamics.collisions.collision_kernels import Golovin
    from PySDM.environments import Box

    start = droplets()
    box = Particulator(
        SLOTS,
        environment=Box(dt=1, dv=start.volume, backend=Numba(Formulae(seed=1))),
        attributes={"multiplicity": start.number * start.volume, "water mass": start.mass[:, 0]},
        dynamics=[Coalescence(collision_kernel=Golovin(b=COEFFICIENT), adaptive=False, croupier=croupier)],
    )
    box.advance(1)  # Compiles, so it is not held to the limit.
    seconds = timed(partial(box.advance, STEPS))
    number = box.attributes["multiplicity"].to_ndarray() / start.volume
    return Timing(seconds, [number.sum(), number @ box.attributes["water mass"].to_ndarray()])


def cases(device: str) -> list[Case]:
    """One run's number has a spread of 0.35 %, so two may differ by 2 % at four standard deviations."""
    ways = {f"{croupier} shuffle": partial(theirs, croupier) for croupier in ("local", "global")}
    return [Case("golovin", "pysdm", 2, 0.02, ours, ways, cores=1)] if device == "cpu" else []
