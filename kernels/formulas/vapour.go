package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// WaterVapourPressure returns the saturation pressure [Pa] over liquid water,
// supercooled too, at a temperature [K] (Buck 1981, with the 1996 coefficients).
func WaterVapourPressure(temperature float64) float64 {
	t := temperature - 273.15
	return 611.21 * math.Exp((18.678-t/234.5)*t/(257.14+t))
}

// IceVapourPressure is [WaterVapourPressure] over ice.
func IceVapourPressure(temperature float64) float64 {
	t := temperature - 273.15
	return 611.15 * math.Exp((23.036-t/333.7)*t/(279.82+t))
}

// Activity returns own/(own + rest), or 0 without any of the species. For an ideal
// solution (Raoult) the two are moles of the species and of all others. For water they
// are its volume and the sum of κ times volume over the solutes (Petters & Kreidenweis 2007).
func Activity(own, rest float64) float64 {
	return own * fast.Reciprocal(own+rest+1e-300)
}

// KelvinLength returns 2σM/(RTρ) [m] for a surface tension [N/m], and the molar
// mass [kg/mol] and density [kg/m³] of the species that condenses.
func KelvinLength(tension, molarMass, density, temperature float64) float64 {
	return 2 * tension * molarMass / (GasConstant * temperature * density)
}

// KelvinFactor returns how much curvature raises vapour pressure,
// given the [KelvinLength] over the radius (Thomson 1871). It stops at e¹⁰⁰.
func KelvinFactor(curvature float64) float64 {
	if curvature > 100 {
		curvature = 100
	}
	return fast.Exp(curvature)
}

// VapourFreePath returns 3D/c [m] for molecules of the given diffusivity [m²/s] and molar mass [kg/mol].
func VapourFreePath(diffusivity, molarMass, temperature float64) float64 {
	return 3 * diffusivity / ThermalSpeed(molarMass/Avogadro, temperature)
}

// HeatFreePath is the counterpart of [VapourFreePath] for the conduction of heat.
func HeatFreePath(air Air) float64 {
	return VapourFreePath(ThermalConductivity(air.Temperature)/(air.Density()*AirHeatCapacity), AirMolarMass, air.Temperature)
}

// TransitionFactor returns the flux to a sphere over its continuum value, at a
// Knudsen number (free path over radius) and an accommodation coefficient (Fuchs & Sutugin 1971).
func TransitionFactor(knudsen, accommodation float64) float64 {
	return 0.75 * accommodation * (1 + knudsen) * fast.Reciprocal(knudsen*(knudsen+1+0.283*accommodation)+0.75*accommodation)
}

// TransferCoefficient returns 4πrDF [m³/s]. Times the vapour's excess over its
// concentration at the surface [kg/m³], it gives the isothermal rate of growth [kg/s].
func TransferCoefficient(radius, diffusivity, transition float64) float64 {
	return 4 * math.Pi * radius * diffusivity * transition
}

// LatentResistance returns Mason's (1971) Z per vapour concentration at the surface [m³/kg].
// A latent heat [J/kg] slows growth and evaporation by 1 + Z F/Fh, where F and Fh
// are the transition factors for vapour and for heat.
func LatentResistance(latentHeat, diffusivity, molarMass, temperature float64) float64 {
	return diffusivity * latentHeat / (ThermalConductivity(temperature) * temperature) *
		max(0, latentHeat*molarMass/(GasConstant*temperature)-1)
}

// LatentFactor returns 1/(1 + Z F/Fh), given Z F and Fh; see [LatentResistance].
func LatentFactor(resistance, heatTransition float64) float64 {
	return heatTransition * fast.Reciprocal(heatTransition+resistance)
}

// KoehlerSaturation returns the saturation ratio at which a particle holds
// water times its dry volume. Curvature is the [KelvinLength] over the dry radius.
func KoehlerSaturation(water, kappa, curvature float64) float64 {
	kelvin := KelvinFactor(curvature * InverseRadius(4*math.Pi/3*(1+water)))
	if kappa == 0 {
		return kelvin
	}
	return Activity(water, kappa) * kelvin
}

// CriticalSaturation returns the peak of [KoehlerSaturation], above which the particle activates.
func CriticalSaturation(kappa, curvature float64) float64 {
	if kappa < 1e-12 {
		return KelvinFactor(curvature)
	}
	k := 3 * kappa / curvature
	// The slope is zero where w (w + κ) = k g⁴, with g³ = 1 + w. Newton's method finds g from above.
	g := 1 + math.Sqrt(k)
	for step := g; step > 1e-4*(g-1); g -= step {
		w := g*g*g - 1
		step = (w*(w+kappa) - k*g*g*g*g) / (g * g * (3*(2*w+kappa) - 4*k*g))
	}
	return KoehlerSaturation(g*g*g-1, kappa, curvature)
}
