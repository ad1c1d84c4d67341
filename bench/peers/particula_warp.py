"""Particula's Warp kernels, on the path that its resident scheduler takes.

Each call is validated and given its buffers once. A step only enqueues the prepared
calls, and on a GPU replays them as a CUDA graph.
"""

import dataclasses
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import particula_work as work
import warp as wp
from boxes import PRESSURE, TEMPERATURE, Boxes
from particula.gpu import WarpGasData, WarpParticleData
from particula.gpu.kernels import coagulation, condensation, dilution, exhaustion, nucleation, wall_loss
from particula.gpu.kernels.thermodynamics import ThermodynamicsConfig

Step = Callable[[], object]
wp.config.enable_backward = False  # Gradients only slow the compiler down.
wp.config.log_level = logging.WARNING


class Model:
    """Boxes on a Warp device. Its processes agree on concentrations in m⁻³."""

    def __init__(self, start: Boxes, processes: tuple[str, ...], device: str) -> None:
        wp.set_device(device)
        self.start, self.nucleating = start, None
        boxes, species = start.count, len(start.species)
        self.particles, self.gas = WarpParticleData(), WarpGasData()
        self.particles.masses = floats(np.tile(start.mass, (boxes, 1, 1)))
        self.particles.concentration = floats(np.tile(start.number, (boxes, 1)))
        self.particles.charge = wp.zeros_like(self.particles.concentration)
        self.particles.density = floats(start.column("density_kg_m3"))
        self.particles.volume = floats(np.full(boxes, start.volume))
        self.gas.molar_mass = floats(start.column("molar_mass_kg_mol"))
        self.gas.concentration = floats(np.tile(start.gas, (boxes, 1)))
        self.gas.vapor_pressure = wp.zeros_like(self.gas.concentration)
        self.gas.partitioning = wp.ones((boxes, species), dtype=wp.int32)
        self.calls: list[Step] = [getattr(self, name.replace("-", "_"))() for name in processes]
        self.graph: Any = None

    def step(self) -> None:
        """Enqueue one step, compiling what it needs."""
        for call in self.calls:
            call()

    def run(self, steps: int) -> None:
        """Take some steps, and wait for them. On a GPU the first call captures the graph."""
        if self.graph is None and wp.get_device().is_cuda:
            with wp.ScopedCapture(force_module_load=False) as capture:
                self.step()
            self.graph = capture.graph
        step = self.step if self.graph is None else partial(wp.capture_launch, self.graph)
        for _ in range(steps):
            step()
        wp.synchronize_device()

    def totals(self) -> tuple[float, float]:
        """Return the boxes' mean number [m⁻³] and mass [kg/m³], unless nucleation refused its last step."""
        if self.nucleating is not None:
            nucleation._observe_prepared_nucleation_call(self.nucleating)
        number = self.particles.concentration.numpy() / self.start.count
        return number.sum(), (number * self.particles.masses.numpy().sum(axis=2)).sum()

    def streams(self, seed: int) -> Any:
        return wp.array(np.random.default_rng(seed).integers(2**32, size=self.start.count, dtype=np.uint32))

    def condensation(self) -> Step:
        column, species = self.start.column, len(self.start.species)
        constant = ThermodynamicsConfig(
            modes=wp.zeros(species, dtype=wp.int32),
            parameters=floats(np.outer(column("vapour_pressure_pa"), [1, 0, 0, 0])),
            molar_mass_reference=wp.clone(self.gas.molar_mass),
        )
        call = condensation._prepare_condensation_step_gpu(
            *(self.particles, self.gas, TEMPERATURE, PRESSURE, work.TIME_STEP),
            surface_tension=floats(column("surface_tension_n_m")),
            mass_accommodation=floats(column("accommodation")),
            diffusion_coefficient_vapor=floats(column("diffusivity_m2_s")),
            thermodynamics=constant,
        )
        return partial(condensation._enqueue_prepared_condensation_call, call)

    def coagulation(self) -> Step:
        call = coagulation._prepare_coagulation_step_gpu(
            *(self.particles, TEMPERATURE, PRESSURE, work.TIME_STEP),
            max_collisions=len(self.start.number) // 32,  # By default it drops those past 256.
            rng_states=self.streams(1),
        )
        return partial(coagulation._enqueue_prepared_coagulation_call, call)

    def dilution(self) -> Step:
        call = dilution._prepare_dilution_step_gpu(self.particles, self.gas, work.DILUTION, work.TIME_STEP)
        return partial(dilution._enqueue_prepared_dilution_call, call)

    def wall_loss(self) -> Step:
        call = wall_loss._prepare_wall_loss_step_gpu(
            *(self.particles, TEMPERATURE, PRESSURE, work.TIME_STEP),
            config=wall_loss.NeutralWallLossConfig("spherical", work.EDDY_COEFFICIENT, work.CHAMBER_RADIUS),
            rng_states=self.streams(2),
        )
        return partial(wall_loss._enqueue_prepared_wall_loss_call, call)

    def nucleation(self) -> Step:
        law = nucleation.NucleationConfig(
            "activation", work.ACTIVATION, 1, 0, work.MOLECULES, 5e-9, 0, 1e30, 1, 1e3
        )
        self.nucleating = nucleation._prepare_nucleation_step_gpu(
            *(self.particles, self.gas, law, work.TIME_STEP),
            scratch=self.buffers(nucleation.NucleationScratchBuffers),
            finalized_demand=self.buffers(nucleation.NucleationFinalizedDemandBuffers),
            diagnostics=self.buffers(nucleation.NucleationDiagnosticBuffers),
            exhaustion_controls=nucleation.NucleationExhaustionControls(False, False),
            exhaustion_buffers=self.buffers(nucleation.NucleationExhaustionBuffers),
            temperature=TEMPERATURE,
        )
        prescribed = wp.clone(self.gas.concentration)

        def step() -> None:
            wp.copy(self.gas.concentration, prescribed)
            nucleation._enqueue_prepared_nucleation_call(self.nucleating)

        return step

    def buffers(self, record: Any) -> Any:
        """Allocate one of nucleation's records of buffers, whose names tell their shapes and types."""
        boxes, (slots, species) = self.start.count, self.start.mass.shape
        by_slot = ("_indices", "replacement_concentration", "replacement_charge", "source_radii")
        shapes = {"replacement_masses": (boxes, slots, species), "precursor_mass_change": (boxes, species)}

        def allocate(name: str) -> Any:
            if name == "resampling_buffers":
                return self.buffers(exhaustion.ResamplingBuffers)
            shape = shapes.get(name, (boxes, slots) if name.endswith(by_slot) else (boxes,))
            whole = name.endswith(("_counts", "_indices", "_codes", "_status", "_required"))
            return wp.zeros(shape, dtype=wp.int32) if whole else wp.ones(shape, dtype=wp.float64)

        return record(*(allocate(field.name) for field in dataclasses.fields(record)))


def floats(values: object) -> Any:
    return wp.array(values, dtype=wp.float64)
