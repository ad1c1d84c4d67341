"""Boxes of particles that both sides start from, and our way of stepping them."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from harness import Timing, go
from numpy.typing import NDArray
from pyarrow import feather

Floats = NDArray[np.float64]
TEMPERATURE, PRESSURE = 298.15, 101325.0


@dataclass(frozen=True)
class Boxes:
    """Some equal boxes, given by one of them."""

    count: int
    volume: float  # m³
    species: Sequence[Mapping[str, object]]  # rows of toolkit's species table
    gas: Floats  # kg/m³, by species
    number: Floats  # m⁻³, by slot
    mass: Floats  # kg, by slot and species

    def column(self, name: str) -> Floats:
        """Return one property of every species."""
        return np.array([row[name] for row in self.species], dtype=np.float64)

    def step(self, config: Mapping[str, object], steps: int, device: str) -> Timing:
        """Time that many steps after a first one. The answer is the boxes' mean number and mass."""
        ids, names, slots = np.arange(self.count), [row["species"] for row in self.species], len(self.number)
        tables = {
            "species": pa.Table.from_pylist(self.species),
            "environment": pa.Table.from_pylist(
                [
                    {
                        "box": b,
                        "temperature_k": TEMPERATURE,
                        "pressure_pa": PRESSURE,
                        "volume_m3": self.volume,
                    }
                    for b in range(self.count)
                ]
            ),
            "gas": pa.table(
                {
                    "box": ids.repeat(len(names)),
                    "species": names * self.count,
                    "concentration_kg_m3": np.tile(self.gas, self.count),
                    "partitioning": np.tile(self.gas > 0, self.count),
                }
            ),
            "particles": pa.table(
                {"box": ids.repeat(slots), "number_m3": np.tile(self.number, self.count)}
                | {"charge_e": np.zeros(slots * self.count)}
                | {f"mass_{name}_kg": np.tile(self.mass[:, s], self.count) for s, name in enumerate(names)}
            ),
        }
        with tempfile.TemporaryDirectory() as folder:
            for name, table in tables.items():
                feather.write_feather(table, f"{folder}/{name}.arrow", compression="uncompressed")
            return go("tables", {"Folder": folder, "Config": config, "Steps": steps}, device)


def quantiles(count: int) -> Floats:
    """Return evenly spaced probabilities, in a fixed random order."""
    return (np.random.default_rng(1).permutation(count) + 0.5) / count
