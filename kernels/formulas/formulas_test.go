package formulas_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/kernels/formulas"
)

var room = formulas.NewAir(298.15, 101325)

func sphere(radius, density, charge float64, air formulas.Air) formulas.Particle {
	volume := formulas.SphereVolume(radius)
	return formulas.NewSphere(density*volume, volume, charge, air)
}

// evaluate computes one row of the table of published values.
func evaluate(t *testing.T, quantity, inputs string) float64 {
	lists := map[string][]float64{"M": {formulas.AirMolarMass}}
	for pair := range strings.SplitSeq(inputs, ";") {
		name, values, _ := strings.Cut(pair, "=")
		lists[name] = nil
		for text := range strings.SplitSeq(values, "|") {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil {
				t.Fatal(err)
			}
			lists[name] = append(lists[name], x)
		}
	}
	in := map[string]float64{"rho": 1000}
	for name, values := range lists {
		in[name] = values[0]
	}
	air := formulas.NewAir(in["T"], in["p"])
	p := sphere(in["r"], in["rho"], 0, air)
	drift := formulas.Drift{Diffusion: math.Sqrt(in["ke"] * in["D"]), Settling: in["vs"]}
	if in["r"] > 0 { // These rows take Stokes's law at every size.
		drift = formulas.NewDrift(p, air, in["ke"], 0)
		drift.Settling = p.StokesVelocity()
	}
	activity := func(own int, amount func(s int) float64) float64 {
		rest := 0.0
		for s := range lists["m"] {
			if s != own {
				rest += amount(s)
			}
		}
		return formulas.Activity(amount(own), rest)
	}
	switch quantity {
	case "viscosity":
		return air.Viscosity
	case "mean_free_path":
		if in["mu"] > 0 {
			air.Viscosity = in["mu"]
		}
		return formulas.MeanFreePath(air.Viscosity, in["T"], in["p"], in["M"])
	case "slip":
		return formulas.SlipCorrection(in["r"], in["lambda"])
	case "relaxation_time":
		return p.RelaxationTime()
	case "particle_diffusivity":
		return p.Diffusivity(air)
	case "psat_water":
		return formulas.WaterVapourPressure(in["T"])
	case "psat_ice":
		return formulas.IceVapourPressure(in["T"])
	case "activity_kappa":
		lists["kappa"][int(in["water"])] = 1
		return activity(int(in["water"]), func(s int) float64 { return lists["kappa"][s] * lists["m"][s] / lists["rho"][s] })
	case "activity_ideal":
		return activity(int(in["species"]), func(s int) float64 { return lists["m"][s] / lists["M"][s] })
	case "transfer_coefficient":
		return formulas.TransferCoefficient(in["r"], in["Dv"], in["F"])
	case "isothermal_rate":
		return in["G"] * formulas.MassConcentration(in["dp"], in["M"], in["T"])
	case "kernel_brownian":
		return formulas.BrownianKernel(sphere(in["r1"], in["rho"], 0, air), sphere(in["r2"], in["rho"], 0, air), air)
	case "coulomb_phi":
		return formulas.CoulombPotential(in["q1"], in["q2"], in["r1"]+in["r2"], in["T"])
	case "eta_free":
		return formulas.FreeMolecularEnhancement(in["phi"])
	case "eta_continuum":
		return formulas.ContinuumEnhancement(in["phi"])
	case "hard_sphere_H":
		return formulas.HardSphereRate(in["X"])
	case "debye1":
		return formulas.Debye(in["x"])
	case "wall_sphere", "wall_sphere_transport":
		return drift.SphereLoss(in["Rc"])
	case "wall_box", "wall_box_transport":
		return drift.BoxLoss(in["Lx"], in["Ly"], in["Lz"])
	}
	t.Fatalf("no formula for %s", quantity)
	return 0
}

func TestPublishedValues(t *testing.T) {
	for _, row := range testkit.ReferenceRows(t, "reference/aerosol-values.csv") {
		testkit.Near(t, row["quantity"]+" "+row["inputs"], evaluate(t, row["quantity"], row["inputs"]), row.Float("expected"), row.Float("rtol"))
	}
}

// No figure is published for these; the values come from an independent evaluation of the same formulas.
func TestCheckValues(t *testing.T) {
	plus, minus := sphere(50e-9, 1000, 1, room), sphere(50e-9, 1000, -1, room)
	small, large := sphere(1e-6, 1000, 0, room), sphere(5e-6, 1000, 0, room)
	drift := formulas.NewDrift(plus, room, 0.1, 1000)
	for name, c := range map[string][2]float64{
		"Kelvin":           {formulas.KelvinFactor(formulas.KelvinLength(0.072, 0.018015, 1000, 298.15) / 100e-9), 1.0105197},
		"opposite charges": {formulas.ChargedKernel(plus, minus, room), 1.997139e-15},
		"like charges":     {formulas.ChargedKernel(plus, plus, room), 1.065538e-15},
		"sedimentation":    {formulas.SedimentationKernel(small, large, room), 3.264632e-13},
		"shear":            {formulas.ShearKernel(small, large, 0.01, room.Viscosity/1.2), 7.145727e-15},
		"charged, sphere":  {drift.SphereLoss(1), 8.111580e-5},
		"charged, box":     {drift.BoxLoss(1, 2, 3), 9.914076e-5},
		"other sign":       {formulas.NewDrift(minus, room, 0.1, 1000).BoxLoss(1, 2, 3), 9.914076e-5},
	} {
		testkit.Near(t, name, c[0], c[1], 1e-6)
	}
}

func TestAnalyticLimits(t *testing.T) {
	path := formulas.VapourFreePath(1e-5, 0.098, 298.15)
	transfer := func(r float64) float64 {
		return formulas.TransferCoefficient(r, 1e-5, formulas.TransitionFactor(path/r, 0.3))
	}
	testkit.Near(t, "continuum transfer", transfer(1), 4*math.Pi*1e-5, 1e-5)
	testkit.Near(t, "kinetic transfer", transfer(1e-12), 0.3*math.Pi*1e-24*formulas.ThermalSpeed(0.098/formulas.Avogadro, 298.15), 1e-5)

	for _, q := range []float64{-1, 0, 1} {
		big := formulas.NewAir(298.15, 1e8)
		a, b := sphere(1e-7, 1e-3, 1, big), sphere(2e-7, 1e-3, q, big)
		phi := formulas.CoulombPotential(1, q, 3e-7, 298.15)
		testkit.Near(t, "continuum charged kernel", formulas.ChargedKernel(a, b, big),
			4*math.Pi*3e-7*(a.Diffusivity(big)+b.Diffusivity(big))*formulas.ContinuumEnhancement(phi), 1e-3)
		thin := formulas.NewAir(298.15, 1e-2)
		a, b = sphere(1e-7, 1000, 1, thin), sphere(2e-7, 1000, q, thin)
		testkit.Near(t, "free-molecular charged kernel", formulas.ChargedKernel(a, b, thin),
			9e-14*math.Sqrt(8*math.Pi*formulas.Boltzmann*298.15*(1/a.Mass+1/b.Mass))*formulas.FreeMolecularEnhancement(phi), 1e-3)
	}

	still := formulas.Drift{Settling: 1e-3}
	testkit.Near(t, "still sphere", still.SphereLoss(2), 3e-3/8, 1e-15)
	testkit.Near(t, "still box", still.BoxLoss(1, 2, 4), 1e-3/4, 1e-15)
	// Stokes's law overestimates by 3, 21 and 68 % (Schiller & Naumann 1933).
	for radius, excess := range map[float64]float64{20e-6: 1.03, 50e-6: 1.21, 100e-6: 1.68} {
		drop := sphere(radius, 1000, 0, room)
		testkit.Near(t, "Stokes over true speed", drop.StokesVelocity()/drop.SettlingVelocity(room), excess, 0.005)
	}
}

func logUniform(t *rapid.T, name string, lo, hi float64) float64 {
	return math.Exp(rapid.Float64Range(math.Log(lo), math.Log(hi)).Draw(t, name))
}

func TestIdentities(t *testing.T) {
	near := func(t *rapid.T, what string, got, want, rtol float64) {
		if !(math.Abs(got-want) <= rtol*math.Abs(want)) {
			t.Fatalf("%s = %g, want %g", what, got, want)
		}
	}
	testkit.Property(t, func(t *rapid.T) {
		volume := logUniform(t, "volume", 1e-40, 1)
		near(t, "radius", formulas.SphereRadius(volume), math.Cbrt(volume*3/(4*math.Pi)), 2e-15)

		a, b := sphere(logUniform(t, "a", 1e-9, 1e-5), 1000, 0, room), sphere(logUniform(t, "b", 1e-9, 1e-5), 1000, 0, room)
		near(t, "neutral charged kernel", formulas.ChargedKernel(a, b, room), formulas.BrownianKernel(b, a, room), 0.055)

		x := rapid.Float64Range(-30, 30).Draw(t, "x")
		near(t, "Debye", formulas.Debye(x), quad.Fixed(func(s float64) float64 {
			return formulas.ContinuumEnhancement(-s * x)
		}, 0, 1, 100, nil, 0), 1e-13)

		// A sphere loses what its surface collects, at z/(1 - exp(-πz/2u)) for the local drift z.
		d := formulas.Drift{Diffusion: 1, Settling: logUniform(t, "settling", 1e-6, 10), Electric: logUniform(t, "electric", 1e-6, 10)}
		near(t, "sphere", d.SphereLoss(3), quad.Fixed(func(cosine float64) float64 {
			return formulas.ContinuumEnhancement(math.Pi/2*(d.Electric+d.Settling*cosine)) / math.Pi
		}, -1, 1, 100, nil, 0), 1e-7)

		kappa, curvature := logUniform(t, "kappa", 1e-4, 1.3), logUniform(t, "curvature", 1e-3, 0.2)
		peak := 0.0
		for water := 1e-3; water < 1e7; water *= 1.002 {
			peak = max(peak, formulas.KoehlerSaturation(water, kappa, curvature))
		}
		near(t, "critical supersaturation", formulas.CriticalSaturation(kappa, curvature)-1, peak-1, 1e-4)
	})
}

func ExampleBrownianKernel() {
	air := formulas.NewAir(298, 101325)
	volume := formulas.SphereVolume(0.5e-6)
	p := formulas.NewSphere(1000*volume, volume, 0, air)
	fmt.Printf("%.2g m³/s\n", formulas.BrownianKernel(p, p, air))
	// Output: 6.8e-16 m³/s
}
