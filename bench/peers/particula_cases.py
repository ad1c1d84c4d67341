"""Each aerosol process, and the whole step, against Particula."""

import importlib
from dataclasses import replace
from functools import partial
from itertools import product

import particula_work as work
from boxes import TEMPERATURE
from harness import Case, Timing, fastest, pin, timed
from particula_work import PROCESSES, Work

# Boxes, slots and timed steps. Several of Particula's kernels give a whole box to one thread.
SHAPES = {"cpu": [(1, 1 << 17, 10), (64, 1024, 5)], "cuda": [(1024, 1024, 5), (1, 1 << 20, 2)]}


def ours(job: Work, variant: str, device: str) -> Timing:
    """Time Motes.

    Condensation takes Particula's four Euler substeps, or in the variant "default" our
    implicit integrator. In the variant "changing" the air warms very slightly, so that
    wall loss cannot reuse the last step's rates.
    """
    integrator = "implicit" if variant == "default" else "explicit"
    start = job.start()
    gas = {f"gas_{row['species']}_kg_m3": [c] for row, c in zip(work.SPECIES, work.GAS, strict=True)}
    processes: dict[str, list[dict[str, object]]] = {
        "nucleation": [
            {"type": "forcing", "series": {"time_s": [0]} | gas},
            {"type": "nucleation", "precursor": "A", "activation": work.ACTIVATION}
            | {"molecules": {"A": work.MOLECULES[0]}, "whole": True, "before_condensation": True},
        ],
        "condensation": [{"type": "condensation", "integrator": integrator, "activity": "pure"}],
        "coagulation": [{"type": "brownian"}],
        "dilution": [{"type": "dilution", "rate": work.DILUTION}],
        "wall-loss": [
            {"type": "wall_loss", "radius": work.CHAMBER_RADIUS, "eddy_coefficient": work.EDDY_COEFFICIENT}
        ],
    }
    if variant == "changing":
        series = {"time_s": [0, 1000], "temperature_k": [TEMPERATURE, TEMPERATURE + 0.01]}
        processes["wall-loss"].append({"type": "forcing", "series": series})
    config = {
        "time_step": work.TIME_STEP,
        "processes": [p for name in job.processes for p in processes[name]],
    }
    timing = start.step(config, job.steps, device)
    return replace(timing, answer=job.changes(start, *timing.answer))


def theirs(job: Work, backend: str, device: str) -> Timing:
    """Time one of Particula's backends, after a small box has compiled its kernels."""
    model, start = importlib.import_module(f"particula_{backend}").Model, job.start()
    model(replace(job, boxes=1, slots=1024).start(), job.processes, device).step()

    def run() -> Timing:
        boxes = model(start, job.processes, device)
        timed(partial(boxes.run, 1))
        seconds = timed(partial(boxes.run, job.steps))
        return Timing(seconds, job.changes(start, *boxes.totals()))

    return fastest(run)


def tolerance(job: Work, variant: str) -> float:
    """Return how far the answers may differ: by sampling noise, by the integrators' error, or by rounding."""
    if {"coagulation", "wall-loss"} & set(job.processes):
        events = work.SHARE * job.boxes * job.slots * (job.steps + 1)
        # We hold a prescribed gas through the step. Particula's falls by 9 %, so it condenses 4 % less.
        held = 0.05 if "nucleation" in job.processes else 0
        return float(4 * (2 / events) ** 0.5 + held)
    return 0.02 if variant == "default" else 1e-5


def ours_on_one_core(job: Work, variant: str) -> Timing:
    pin(1)
    return ours(job, variant, "cpu")


def cases(device: str) -> list[Case]:
    """Particula has every core, and is timed once for all our variants of a piece of work."""
    backends, target = (("numpy", "warp"), 5) if device == "cpu" else (("warp",), 10)
    variants = {"condensation": ["", "default"], "wall-loss": ["", "changing"]}
    found = []
    for (boxes, slots, steps), name in product(SHAPES[device], [*PROCESSES, "step"]):
        longer = 20 if name == "dilution" else 1  # A few of its steps are too short to time.
        job = Work(PROCESSES if name == "step" else (name,), boxes, slots, steps * longer)
        ways = {backend: partial(theirs, job, backend, device) for backend in backends}
        for variant in variants.get(name, [""]):
            label, rtol = f"{variant}-{name}-{boxes}x{slots}".lstrip("-"), tolerance(job, variant)
            found.append(Case(label, "particula", target, rtol, partial(ours, job, variant, device), ways))
            if device == "cpu":
                alone = partial(ours_on_one_core, job, variant)
                found.append(replace(found[-1], name=f"{label}-one-core", ours=alone))
    return found
