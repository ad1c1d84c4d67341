"""A decaying shear wave, D2Q9 SRT in float32, against lbmpy's vectorised OpenMP kernels.

Only lbmpy's generated kernel is timed: the periodic copies between its steps are free.
Our time includes those, and the checks for a blow-up.
"""

import os
from functools import partial

import numpy as np
from harness import Case, Timing, fastest, go, timed

TAU = 0.8
SPEED = 0.03
WAVELENGTH = 128


def theirs(size: int, steps: int, pattern: str, nontemporal: bool) -> Timing:
    """Time one of lbmpy's streaming patterns. The answer is the wave's final amplitude."""
    import lbmpy
    import pystencils as ps
    from lbmpy.advanced_streaming import LBMPeriodicityHandling, get_timesteps, is_inplace
    from lbmpy.macroscopic_value_kernels import macroscopic_values_getter, macroscopic_values_setter

    stencil, parities, in_place = lbmpy.LBStencil("D2Q9"), get_timesteps(pattern), is_inplace(pattern)
    data = ps.create_data_handling((size, size), periodicity=True, default_layout="fzyx")
    src, dst = (
        data.add_array(name, values_per_cell=9, dtype=np.float32, alignment=64) for name in ("src", "dst")
    )
    velocity = data.add_array("velocity", values_per_cell=2, dtype=np.float32)
    wave = np.sin(2 * np.pi * (np.arange(size) + 0.5) / WAVELENGTH)

    plain = ps.CreateKernelConfig(default_dtype="float32", ghost_layers=1)
    tuned = ps.CreateKernelConfig(default_dtype="float32", ghost_layers=1, target=ps.Target.CurrentCPU)
    tuned.cpu.openmp.enable = len(os.sched_getaffinity(0)) > 1
    tuned.cpu.vectorize.enable = True
    tuned.cpu.vectorize.assume_inner_stride_one = True
    tuned.cpu.vectorize.use_nontemporal_stores = nontemporal
    fields = lbmpy.LBMOptimisation(symbolic_field=src, symbolic_temporary_field=dst, cse_global=True)
    kernels = []
    for parity in parities:
        physics = lbmpy.LBMConfig(
            stencil=stencil,
            method=lbmpy.Method.SRT,
            relaxation_rate=1 / TAU,
            streaming_pattern=pattern,
            timestep=parity,
        )
        rule = lbmpy.create_lb_update_rule(lbm_config=physics, lbm_optimisation=fields)
        kernels.append(ps.create_kernel(rule, tuned).compile())
    layout = {"streaming_pattern": pattern, "previous_timestep": parities[-1]}
    start = macroscopic_values_setter(rule.method, 1.0, velocity.center_vector, src, **layout)
    finish = macroscopic_values_getter(rule.method, None, velocity.center_vector, src, **layout)
    start, finish = (ps.create_kernel(assignments, plain).compile() for assignments in (start, finish))
    wrap = LBMPeriodicityHandling(stencil, data, "src", streaming_pattern=pattern)

    def run() -> Timing:
        for name in ("src", "dst", "velocity"):
            data.fill(name, 0.0, ghost_layers=True)
        data.cpu_arrays["velocity"][1:-1, 1:-1, 0] = SPEED * wave
        data.run_kernel(start)
        seconds = 0.0
        for step in range(steps):
            wrap(parities[(step - 1) % len(parities)])
            arrays = {name: data.cpu_arrays[name] for name in (["src"] if in_place else ["src", "dst"])}
            seconds += timed(partial(kernels[step % len(kernels)], **arrays))
            if not in_place:
                data.swap("src", "dst")
        data.run_kernel(finish)
        amplitude = 2 * np.mean(data.gather_array("velocity")[:, :, 0] * wave)
        return Timing(seconds, [float(amplitude)])

    return fastest(run)


def cases(device: str) -> list[Case]:
    """Only we start with the viscous stress, which changes the amplitude by under 1e-3."""
    patterns = [("pull", False), ("pull", True), ("aa", False), ("esotwist", False), ("esopull", False)]
    found = []
    for size, steps, target in [(2048, 120, 2), (256, 4800, 1)] if device == "cpu" else []:
        spec = {"Size": size, "Steps": steps, "Tau": TAU, "Speed": SPEED, "Wavelength": WAVELENGTH}
        ours = partial(go, "flow", spec, device)
        ways = {p + ", non-temporal" * n: partial(theirs, size, steps, p, n) for p, n in patterns}
        found.append(Case(f"d2q9-{size}", "lbmpy", target, 1e-3, ours, ways))
        found.append(Case(f"d2q9-{size}-one-core", "lbmpy", target, 1e-3, ours, ways, cores=1))
    return found
