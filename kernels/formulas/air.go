// Package formulas holds the pointwise physics of aerosols, in SI units.
//
// Each function runs unchanged on the CPU and, translated, on a GPU. None checks
// its arguments: outside the stated domain the result means nothing. "S&P" is
// Seinfeld & Pandis, Atmospheric Chemistry and Physics, 3rd ed. (2016).
package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Physical constants.
const (
	Boltzmann        = 1.380649e-23                   // J/K
	Avogadro         = 6.02214076e23                  // 1/mol
	GasConstant      = Boltzmann * Avogadro           // J/(mol K)
	ElementaryCharge = 1.602176634e-19                // C
	Permittivity     = 1.000530569 * 8.8541878128e-12 // F/m, of air
	Gravity          = 9.80665                        // m/s²
	AirMolarMass     = 0.0289644                      // kg/mol
	AirHeatCapacity  = 1005                           // J/(kg K), at constant pressure
)

// Air is the state of the carrier gas. Like [Particle] it has four fields, the most that Go keeps in registers.
type Air struct {
	Temperature  float64 // K
	Pressure     float64 // Pa
	Viscosity    float64 // Pa s
	MeanFreePath float64 // m
}

// NewAir returns dry air at a positive temperature [K] and pressure [Pa].
func NewAir(temperature, pressure float64) Air {
	viscosity := Viscosity(temperature)
	return Air{
		Temperature:  temperature,
		Pressure:     pressure,
		Viscosity:    viscosity,
		MeanFreePath: MeanFreePath(viscosity, temperature, pressure, AirMolarMass),
	}
}

// Density returns the air's [kg/m³].
func (a Air) Density() float64 { return MassConcentration(a.Pressure, AirMolarMass, a.Temperature) }

// Viscosity returns the dynamic viscosity of air [Pa s] at a temperature [K] (Sutherland 1893).
func Viscosity(temperature float64) float64 {
	x := temperature * (1 / 273.15)
	return 1.716e-5 * (273.15 + 110.4) * x * math.Sqrt(x) / (temperature + 110.4)
}

// MeanFreePath returns (μ/p) sqrt(πRT/2M) [m] for a gas of the given
// viscosity [Pa s], temperature [K], pressure [Pa] and molar mass [kg/mol] (S&P ch. 9).
func MeanFreePath(viscosity, temperature, pressure, molarMass float64) float64 {
	return viscosity / pressure * math.Sqrt(math.Pi/2*GasConstant/molarMass*temperature)
}

// ThermalConductivity returns that of air [W/(m K)] at a temperature [K] (S&P ch. 17).
func ThermalConductivity(temperature float64) float64 {
	return 1e-3 * (4.39 + 0.071*temperature)
}

// MassConcentration returns the kg/m³ of an ideal gas with the given
// partial pressure [Pa], molar mass [kg/mol] and temperature [K].
func MassConcentration(pressure, molarMass, temperature float64) float64 {
	return pressure * molarMass / (GasConstant * temperature)
}

// ThermalSpeed returns the mean speed [m/s] of a molecule or particle of the given mass [kg].
func ThermalSpeed(mass, temperature float64) float64 {
	return math.Sqrt(8 * Boltzmann / math.Pi * temperature * fast.Reciprocal(mass))
}
