package formulas

import (
	"math"

	"github.com/motes/motes/kernels/fast"
)

// Particle is what the rate of a process depends on.
type Particle struct {
	Mass     float64 // kg
	Charge   float64 // elementary charges
	Radius   float64 // m; of an agglomerate, its collision radius
	Mobility float64 // s/kg, speed per force
}

// NewSphere returns a sphere of positive mass [kg] and volume [m³].
func NewSphere(mass, volume, charge float64, air Air) Particle {
	radius := SphereRadius(volume)
	return Particle{Mass: mass, Charge: charge, Radius: radius, Mobility: Mobility(radius, air)}
}

// SphereVolume returns the volume [m³] of a sphere of the given radius [m].
func SphereVolume(radius float64) float64 { return 4 * math.Pi / 3 * radius * radius * radius }

// SphereRadius returns the radius [m] of a sphere of positive volume [m³].
func SphereRadius(volume float64) float64 {
	inverse := InverseRadius(volume)
	return 3 / (4 * math.Pi) * volume * inverse * inverse
}

// InverseRadius returns 1/SphereRadius(volume). It needs no division, and is
// several times faster than math.Cbrt: a guess from the exponent's bits, good
// to 4 %, takes two steps of fourth order.
func InverseRadius(volume float64) float64 {
	x := 3 / (4 * math.Pi) * volume
	y := math.Float64frombits(uint64(0x553ef0ff-uint32(math.Float64bits(x)>>32)/3) << 32)
	e := 1 - x*y*(y*y)
	y += y * e * (1.0/3 + e*(2.0/9+e*(14.0/81)))
	e = 1 - x*y*(y*y)
	return y + y*e*(1.0/3+e*(2.0/9+e*(14.0/81)))
}

// SlipCorrection returns the Cunningham factor for a sphere of the given radius [m]
// in a gas of the given mean free path [m] (Davies 1945):
//
//	Cc = 1 + Kn (1.257 + 0.4 exp(-1.1/Kn)),  Kn = meanFreePath/radius.
func SlipCorrection(radius, meanFreePath float64) float64 {
	return 1 + meanFreePath*fast.Reciprocal(radius)*(1.257+0.4*fast.Exp(-1.1*fast.Reciprocal(meanFreePath)*radius))
}

// Mobility returns Cc/(6πμr) [s/kg] for a sphere of the given radius [m].
func Mobility(radius float64, air Air) float64 {
	return SlipCorrection(radius, air.MeanFreePath) * fast.Reciprocal(6*math.Pi*air.Viscosity*radius)
}

// Diffusivity returns kTB [m²/s] (Einstein 1905).
func (p Particle) Diffusivity(air Air) float64 { return Boltzmann * air.Temperature * p.Mobility }

// RelaxationTime returns mB [s].
func (p Particle) RelaxationTime() float64 { return p.Mass * p.Mobility }

// StokesVelocity returns the settling speed [m/s] in creeping flow, without buoyancy.
func (p Particle) StokesVelocity() float64 { return p.RelaxationTime() * Gravity }

// SettlingVelocity returns the terminal speed [m/s]: Stokes's up to a Reynolds
// number of 0.01, and beyond it with the drag of Schiller & Naumann (1933),
// 1 + 0.15 Re^0.687, phased in by 1 - 0.01/Re so that the speed is continuous.
// It holds to Re = 800, a water drop of 1.4 mm radius.
func (p Particle) SettlingVelocity(air Air) float64 {
	speed := p.StokesVelocity()
	if 2*AirMolarMass/GasConstant*p.Radius*speed*air.Pressure <= creeping*air.Viscosity*air.Temperature {
		return speed
	}
	return speed * slowing(2*p.Radius*speed*air.Density()/air.Viscosity)
}

const creeping = 0.01

// slowing returns the true speed over Stokes's, given the Reynolds number of the latter.
func slowing(stokes float64) float64 {
	re := stokes
	for change := re; change > 1e-9*re; re -= change { // Newton's method, from above.
		drag := 0.15 * fast.Exp(0.687*fast.Log(re))
		change = (re + drag*(re-creeping) - stokes) / (1 + drag*(1.687-0.687*creeping/re))
	}
	return re / stokes
}

// Entropy returns -x ln x, and 0 at 0: one species' term in the mixing entropy
// of Riemer & West (2013), for its mass fraction x.
func Entropy(x float64) float64 {
	if x <= 0 || x >= 1 {
		return 0
	}
	return -x * fast.Log(x)
}
