"""Particula's NumPy strategies, on its plain data containers, a box at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import particula as par
import particula_work as work
from boxes import PRESSURE, TEMPERATURE, Boxes
from particula.dynamics.dilution import get_dilution_step
from particula.dynamics.nucleation import particle_source
from particula.dynamics.nucleation.nucleation_strategies import InjectionComposition
from particula.dynamics.wall_loss.wall_loss_strategies import get_particle_resolved_wall_loss_step
from particula.gas.gas_data import GasData
from particula.particles.exhaustion import ExhaustionControls
from particula.particles.particle_data import ParticleData

Step = Callable[[Any, Any], None]


class Pure:
    """An activity of 1, which the Warp kernels take for all but water."""

    def partial_pressure(self, pure_vapor_pressure: Any, mass_concentration: Any) -> Any:
        return np.broadcast_to(pure_vapor_pressure, mass_concentration.shape)


class Model:
    """Boxes in NumPy arrays. Its processes agree on concentrations as counts in the box."""

    def __init__(self, start: Boxes, processes: tuple[str, ...], _device: str) -> None:
        self.start, self.random = start, np.random.default_rng(1)
        particles = ParticleData(
            masses=start.mass[None],
            concentration=start.number[None] * start.volume,
            charge=np.zeros((1, len(start.number))),
            density=start.column("density_kg_m3"),
            volume=np.array([start.volume]),
        )
        gas = GasData(
            name=[row["species"] for row in start.species],
            molar_mass=start.column("molar_mass_kg_mol"),
            concentration=start.gas[None],
            partitioning=np.ones(len(start.species), dtype=bool),
        )
        self.boxes = [(particles.copy(), gas.copy()) for _ in range(start.count)]
        self.calls: list[Step] = [getattr(self, name.replace("-", "_"))() for name in processes]

    def step(self) -> None:
        """Take one step."""
        self.run(1)

    def run(self, steps: int) -> None:
        """Take some steps, finishing each box while it is in the cache."""
        for particles, gas in self.boxes:
            for call in self.calls * steps:
                call(particles, gas)

    def totals(self) -> tuple[float, float]:
        """Return the boxes' mean number [m⁻³] and mass [kg/m³]."""
        volume = self.start.volume * self.start.count
        number = sum(p.concentration.sum() for p, _ in self.boxes)
        return number / volume, sum((p.concentration * p.total_mass).sum() for p, _ in self.boxes) / volume

    def condensation(self) -> Step:
        column = self.start.column
        strategy = par.dynamics.CondensationIsothermal(
            molar_mass=column("molar_mass_kg_mol"),
            diffusion_coefficient=column("diffusivity_m2_s"),
            accommodation_coefficient=column("accommodation")[0],
            activity_strategy=Pure(),
            surface_strategy=par.particles.SurfaceStrategyVolume(
                column("surface_tension_n_m"), column("density_kg_m3")
            ),
            vapor_pressure_strategy=list(
                map(par.gas.ConstantVaporPressureStrategy, column("vapour_pressure_pa"))
            ),
        )

        # Its own is a third form, neither the Warp kernels' nor the vapour's.
        strategy.mean_free_path = lambda **_: np.full(len(self.start.species), work.FREE_PATH)

        def step(particles: Any, gas: Any) -> None:
            for _ in range(4):  # As in its Warp kernels, and in our explicit integrator.
                strategy.step(particles, gas, TEMPERATURE, PRESSURE, work.TIME_STEP / 4)

        return step

    def coagulation(self) -> Step:
        strategy = par.dynamics.BrownianCoagulationStrategy("particle_resolved")
        strategy.random_generator = self.random
        return lambda particles, _: strategy.step(particles, TEMPERATURE, PRESSURE, work.TIME_STEP)

    def dilution(self) -> Step:
        def step(particles: Any, gas: Any) -> None:
            for data in (particles, gas):
                data.concentration = get_dilution_step(work.DILUTION, data.concentration, work.TIME_STEP)

        return step

    def wall_loss(self) -> Step:
        strategy = par.dynamics.SphericalWallLossStrategy(work.EDDY_COEFFICIENT, work.CHAMBER_RADIUS)

        def rate(radius: Any, density: Any) -> Any:
            return strategy.loss_coefficient_for_particles(radius, density, TEMPERATURE, PRESSURE)

        def step(particles: Any, _gas: Any) -> None:
            count = particles.concentration[0]
            lost = (
                get_particle_resolved_wall_loss_step(
                    particles.radii[0],
                    particles.effective_density[0],
                    count,
                    rate,
                    work.TIME_STEP,
                    self.random,
                )
                == 0
            )
            count[lost], particles.masses[0, lost] = 0, 0

        return step

    def nucleation(self) -> Step:
        composition, one = InjectionComposition(work.MOLECULES), np.ones(1)
        config = particle_source.ParticleSourceCommitConfig(
            1.0, 0.0, ExhaustionControls(), one, one, one * 1e-30
        )

        def step(particles: Any, gas: Any) -> None:
            gas.concentration[0] = self.start.gas
            rate = work.ACTIVATION * gas.concentration[:, 0] * work.AVOGADRO / gas.molar_mass[0]
            events = particle_source.PotentialEventData(rate * particles.volume, work.TIME_STEP)
            demand, diagnostics = particle_source.finalize_particle_source(events, composition, gas)
            particle_source.commit_particle_source(demand, diagnostics, particles, gas, config)

        return step
