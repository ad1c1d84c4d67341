"""Brownian coagulation of PartMC's urban plume aerosol for 24 h, at equal accuracy.

Each side first measures, over many seeds of a small run, the spread of total number
at its worst hour. Variance falls as 1/particles, which gives the size at which the
spread is SPREAD. That size is the one timed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from boxes import quantiles
from harness import Case, Timing, go, timed
from scipy.special import ndtri

SPREAD = 0.0043
PILOT_SLOTS, PILOT_SEEDS, TIMED_SEEDS = 4000, 200, 5
MODES = [(3.2e9, 2e-8, 0.161), (2.9e9, 1.16e-7, 0.217)]  # m⁻³, median diameter in m, log10 of the GSD
DENSITY, TEMPERATURE, PRESSURE, TIME_STEP, HOURS = 1800.0, 290.0, 1e5, 60, 24
PILOT_TIME_STEP = 600  # s, for PartMC, whose small runs spend their time on steps and not on particles
WAYS = {"flat weights": False, "flat, even start": True}

Run = Callable[[int, int], Timing]


def at_equal_accuracy(run: Run, pilot_run: Run) -> Timing:
    """Size and time a run, given by its particles and seed. The answer is the mean number at each hour."""
    pilot = np.array([pilot_run(PILOT_SLOTS, seed).answer for seed in range(1, PILOT_SEEDS + 1)])
    spread = (pilot.std(axis=0, ddof=1) / pilot.mean(axis=0)).max()
    slots = round(PILOT_SLOTS * (spread / SPREAD) ** 2)
    runs = [run(slots, seed) for seed in range(1, TIMED_SEEDS + 1)]
    return Timing(
        min(r.seconds for r in runs), np.mean([r.answer for r in runs], axis=0), f"{slots} particles"
    )


def ours(slots: int, seed: int) -> Timing:
    """Time one run of Motes, which samples the modes in its own way."""
    config = {"time_step": TIME_STEP, "seed": seed, "processes": [{"type": "brownian"}]}
    spec = {
        "Modes": [{"number": n, "diameter": d, "gsd": 10**s} for n, d, s in MODES],
        "Density": DENSITY,
        "Temperature": TEMPERATURE,
        "Pressure": PRESSURE,
        "Slots": slots,
        "Config": config | {"record": {"every": 3600}},
        "Seconds": HOURS * 3600,
    }
    return go("modes", spec, "cpu")


def modes() -> list[dict[str, Any]]:
    """Return the modes as PartMC reads them."""
    shared = {"mass_frac": [{"A": [1]}], "diam_type": "geometric", "mode_type": "log_normal"}
    return [
        {
            f"mode{i}": shared | {"num_conc": n, "geom_mean_diam": d, "log10_geom_std_dev": s}
            for i, (n, d, s) in enumerate(MODES)
        }
    ]


def theirs(even: bool, time_step: int, slots: int, seed: int) -> Timing:
    """Time one run of PartMC with flat weights, its fastest. Even quantiles can replace its random start."""
    import PyPartMC as pmc

    gas, species = pmc.GasData(("X",)), pmc.AeroData(({"A": [DENSITY, 0, 0.1, 0, 0, 0]},))
    never = [{"time": [0]}, {"rate": [0]}]
    scenario = pmc.Scenario(
        gas,
        species,
        {
            "temp_profile": [{"time": [0]}, {"temp": [TEMPERATURE]}],
            "pressure_profile": [{"time": [0]}, {"pressure": [PRESSURE]}],
            "height_profile": [{"time": [0]}, {"height": [1]}],
            "loss_function": "none",
        }
        | {name: [*never, {"X": [0]}] for name in ("gas_emissions", "gas_background")}
        | {name: [*never, {"dist": [modes()]}] for name in ("aero_emissions", "aero_background")},
    )
    air = pmc.EnvState(
        dict.fromkeys(["rel_humidity", "latitude", "longitude", "altitude", "start_time", "start_day"], 0)
    )
    scenario.init_env_state(air, 0)
    options = pmc.RunPartOpt(
        {"output_prefix": "", "do_coagulation": True, "coag_kernel": "brown"}
        | {"t_max": HOURS * 3600, "del_t": time_step, "rand_init": seed}
    )
    state = pmc.AeroState(species, slots, "flat")
    state.dist_sample(pmc.AeroDist(species, modes()))
    if even:
        weight, particle = state.num_concs[0], state.particle(0)
        for i in reversed(range(len(state))):
            state.remove_particle(i)
        for n, d, s in MODES:
            for diameter in d * 10 ** (s * ndtri(quantiles(round(n / weight)))):
                particle.set_vols([np.pi / 6 * diameter**3])
                particle.new_id()
                state.add_particle(particle)
    model = (scenario, air, species, state, gas, pmc.GasState(gas), options, pmc.CampCore(), pmc.Photolysis())
    numbers, steps = [state.total_num_conc], 3600 // time_step

    def day() -> None:
        for hour in range(HOURS):
            pmc.run_part_timeblock(*model, hour * steps + 1, (hour + 1) * steps, 0, 0, 0, 1)
            numbers.append(state.total_num_conc)

    return Timing(timed(day), numbers)


def cases(device: str) -> list[Case]:
    """The means may differ by four standard errors, and by 0.4 % for the two codes' slip coefficients."""
    rtol = 4 * SPREAD * (2 / TIMED_SEEDS) ** 0.5 + 0.004
    ways = {
        name: partial(
            at_equal_accuracy, partial(theirs, even, TIME_STEP), partial(theirs, even, PILOT_TIME_STEP)
        )
        for name, even in WAYS.items()
    }
    case = Case("urban", "partmc", 2, rtol, partial(at_equal_accuracy, ours, ours), ways, cores=1)
    return [case] if device == "cpu" else []
