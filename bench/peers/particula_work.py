"""The aerosol that Motes and Particula both step, chosen so that their formulas agree.

- Every slot is one particle, since Particula's coagulation ignores weights.
- The species have one density, since its Kelvin factor takes the particle's mean.
- Each vapour has air's mean free path, which its Warp kernels take for all of them.
- Activities are 1, there is no latent heat, and nothing is charged.
- Nucleation comes first and sees a prescribed gas, since its Warp kernels
  refuse a step unless that makes an exact whole number of particles.

Each process changes number by about SHARE a step, and condensation mass by about 1 %.
"""

import math
from dataclasses import dataclass

import numpy as np
from boxes import PRESSURE, TEMPERATURE, Boxes, quantiles
from scipy.special import ndtri

PROCESSES = ("nucleation", "condensation", "coagulation", "dilution", "wall-loss")
TIME_STEP = 64.0  # s
SHARE = 2.0**-9
CROWDING = 2.0**35  # slots per m³
DILUTION = SHARE / TIME_STEP  # 1/s
CHAMBER_RADIUS, EDDY_COEFFICIENT = 0.5, 0.1  # m, 1/s
MOLECULES = (600, 0, 0)  # in a new particle, which is 5 nm across
AVOGADRO, GAS_CONSTANT, AIR_MOLAR_MASS = 6.02214076e23, 8.31446261815324, 0.0289644
VISCOSITY = 1.716e-5 * (TEMPERATURE / 273.15) ** 1.5 * (273.15 + 110.4) / (TEMPERATURE + 110.4)
FREE_PATH = VISCOSITY / PRESSURE * math.sqrt(math.pi * GAS_CONSTANT * TEMPERATURE / (2 * AIR_MOLAR_MASS))
SPECIES = [
    {
        "species": name,
        "density_kg_m3": 1500.0,
        "molar_mass_kg_mol": molar_mass,
        "diffusivity_m2_s": FREE_PATH
        * math.sqrt(8 * GAS_CONSTANT * TEMPERATURE / (math.pi * molar_mass))
        / 3,
        "vapour_pressure_pa": pressure,
        "surface_tension_n_m": 0.04,
        "accommodation": 0.02,
    }
    for name, molar_mass, pressure in [("A", 0.15, 1e-9), ("B", 0.2, 1e-7), ("C", 0.25, 1e-6)]
]
# With the first vapour at 2⁵⁴ molecules per m³, the count of new particles is exact.
GAS = np.array([2.0**54 / AVOGADRO * 0.15, 3e-9, 3e-9])  # kg/m³
ACTIVATION = SHARE * CROWDING / TIME_STEP / 2.0**54  # 1/s


@dataclass(frozen=True)
class Work:
    """Some processes, run on equal boxes for a first step and then the steps that are timed."""

    processes: tuple[str, ...]
    boxes: int
    slots: int
    steps: int

    def start(self) -> Boxes:
        """Return a lognormal mode (100 nm, GSD 1.5), with a sixteenth of the slots free for nucleation."""
        active = self.slots - self.slots // 16 * ("nucleation" in self.processes)
        normal = ndtri(quantiles(active))
        number, mass = np.zeros(self.slots), np.zeros((self.slots, len(SPECIES)))
        number[:active] = CROWDING / self.slots
        mass[:active] = np.outer(1500 * np.pi / 6 * (1e-7 * 1.5**normal) ** 3, [0.5, 0.3, 0.2])
        return Boxes(self.boxes, self.slots / CROWDING, SPECIES, GAS, number, mass)

    def changes(self, start: Boxes, number: float, mass: float) -> list[float]:
        """Return the answer: the change in the mean number [m⁻³], or in mass [kg/m³], or in both."""
        totals = [number - start.number.sum(), mass - start.number @ start.mass.sum(axis=1)]
        if len(self.processes) > 1:
            return totals
        return [totals[int(self.processes == ("condensation",))]]
