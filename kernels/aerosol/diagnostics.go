package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// ReferenceDiameter [m] scales diameters before their logarithms are summed.
const ReferenceDiameter = 1e-7

// Totals are sums over a box's particles, per m³. Diameters are mobility diameters.
type Totals struct {
	Number, Log, LogSquare float64 // Σ n, Σ n ln d and Σ n ln² d
	Surface, Volume, Mass  float64
	PM1, PM25              float64 // the mass that settles no faster than water spheres of 1 and 2.5 µm
	Entropy                float64 // Σ n m H
	Charge                 float64
	Active                 int
	Box                    Box
}

// Budget is a snapshot of one species in one box.
type Budget struct {
	Gas
	Condensed float64 // kg/m³
}

// MeasureArgs are the arguments of the Measure kernels.
type MeasureArgs struct {
	Step
	Totals  []Totals
	Budgets []Budget
}

// Measure3 takes each box's totals and budgets.
//
//motes:kernel per=8 blocks=2
func Measure3(t *team.Team, a *MeasureArgs) { measure[[3]float64](t, a) }

// MeasureNarrow is Measure3 for small boxes.
//
//motes:kernel threads=8 blocks=16
func MeasureNarrow(t *team.Team, a *MeasureArgs) { measure[[3]float64](t, a) }

// Measure8 is Measure3 for up to 8 species.
//
//motes:kernel threads=128 per=8 blocks=5
func Measure8(t *team.Team, a *MeasureArgs) { measure[[8]float64](t, a) }

// Measure32 is Measure3 for up to 32 species.
//
//motes:kernel threads=128 per=8 blocks=5
func Measure32(t *team.Team, a *MeasureArgs) { measure[[MaxSpecies]float64](t, a) }

func measure[V Vector](t *team.Team, a *MeasureArgs) {
	b := a.box(t.Job())
	shape, species := b.meta.Shape, len(b.species)
	fine, coarse := waterRelaxation(1e-6, b.air), waterRelaxation(2.5e-6, b.air)
	var x Totals
	var condensed V
	for i := range measureVectors(t, len(b.Number), &b, &shape, species, fine, coarse, &x, &condensed).Rest() {
		var m V
		load(&b.Particles, i, species, &m)
		n, charge := b.Number[i], b.Charge[i]
		ahead(&b.Particles, i, species, &m)
		fast.Ahead(b.Charge, i)
		if fast.Reread(); n == 0 { // So the loads start together, and none waits for n.
			continue
		}
		p := weigh(&m, b.species)
		radius := shape.MobilityRadius(p.volume, b.air)
		log := fast.Log(2 / ReferenceDiameter * radius)
		x.Active++
		x.Number, x.Log, x.LogSquare = x.Number+n, x.Log+n*log, x.LogSquare+n*log*log
		x.Surface, x.Volume, x.Charge = x.Surface+n*4*math.Pi*radius*radius, x.Volume+n*p.volume, x.Charge+n*charge
		x.Entropy += n * p.mass * entropy(&m, p.mass)
		relaxation := p.mass * formulas.Mobility(radius, b.air)
		x.PM1 += n * p.mass * float64(flag(relaxation <= fine))
		x.PM25 += n * p.mass * float64(flag(relaxation <= coarse))
		for s := range len(m) {
			condensed[s] += n * m[s]
		}
	}
	sumEach(t, &condensed, species)
	p, q := t.Sum4([4]float64{x.Number, x.Log, x.LogSquare, x.Surface}), t.Sum4([4]float64{x.Volume, x.PM1, x.PM25, x.Entropy})
	r := t.Sum4([4]float64{x.Charge, float64(x.Active)})
	x = Totals{
		Number: p[0], Log: p[1], LogSquare: p[2], Surface: p[3], Volume: q[0], Mass: total(&condensed),
		PM1: q[1], PM25: q[2], Entropy: q[3], Charge: r[0], Active: int(r[1]),
	}
	if !t.Leader() {
		return
	}
	x.Box = *b.meta
	a.Totals[t.Job()] = x
	for s := range len(condensed) {
		if s < species {
			a.Budgets[t.Job()*species+s] = Budget{b.gas[s], condensed[s]}
		}
	}
}

// entropy returns the mixing entropy of a particle, given the sum of its masses.
func entropy[V Vector](m *V, mass float64) (h float64) {
	for s := range len(*m) {
		if (*m)[s] < mass {
			h += formulas.Entropy((*m)[s] * fast.Reciprocal(mass))
		}
	}
	return h
}

func waterRelaxation(diameter float64, air formulas.Air) float64 {
	return 1000 * formulas.SphereVolume(diameter/2) * formulas.Mobility(diameter/2, air)
}

// OpenLedgers makes each species' present total its baseline.
//
//motes:kernel
func OpenLedgers(t *team.Team, a *Step) {
	b := a.box(t.Job())
	for s := range b.gas {
		if condensed := b.condensed(t, s); t.Leader() {
			b.gas[s].Baseline = b.volume * (b.gas[s].Concentration + condensed)
		}
	}
}

// Bin holds what lies between two edges, in units of 1/BinUnit of the box's total.
// Integers add in any order with the same result.
type Bin struct{ Number, Surface, Mass int }

// BinUnit is the whole of a box.
const BinUnit = 1 << 61

// HistogramArgs are the arguments of Histogram.
type HistogramArgs struct {
	Step
	Totals []Totals  // as just measured
	Edges  []float64 // diameters [m], or supersaturations
	Water  Species   // with a MolarMass, particles are binned by the supersaturation that activates them
	Bins   []Bin     // zeroed, by box
}

// Histogram bins each box's particles.
//
//motes:kernel
func Histogram(t *team.Team, a *HistogramArgs) {
	b := a.box(t.Job())
	shape, all, count := b.meta.Shape, &a.Totals[t.Job()], len(a.Edges)-1
	bins := a.Bins[t.Job()*count : (t.Job()+1)*count]
	perNumber, perArea, perMass := BinUnit/all.Number, 4*math.Pi*BinUnit/all.Surface, BinUnit/all.Mass
	held, run := Bin{}, 0 // Neighbouring slots often share a bin, which saves atomic additions.
	for i := range t.Each(len(b.Number)) {
		n := b.Number[i]
		if n == 0 {
			continue
		}
		mass, volume := b.Size(i, b.species)
		radius := shape.MobilityRadius(volume, b.air)
		x := 2 * radius
		if a.Water.MolarMass > 0 {
			x = b.criticalSupersaturation(i, &a.Water)
		}
		if k := rank(a.Edges, x); k != run {
			held.addTo(t, bins, run-1)
			held, run = Bin{}, k
		}
		held = Bin{held.Number + int(n*perNumber), held.Surface + int(n*radius*radius*perArea), held.Mass + int(n*mass*perMass)}
	}
	held.addTo(t, bins, run-1)
}

func (b *Bin) addTo(t *team.Team, bins []Bin, k int) {
	if k >= 0 && k < len(bins) {
		t.Add(&bins[k].Number, b.Number)
		t.Add(&bins[k].Surface, b.Surface)
		t.Add(&bins[k].Mass, b.Mass)
	}
}

// Dry returns the volume [m³] of a particle in slot i without its water, and its hygroscopicity κ.
func (p *Particles) Dry(i int, species []Species) (volume, kappa float64) {
	for s := range species {
		if m := p.Mass[s*p.Stride+i]; species[s].Phase == Other {
			volume, kappa = volume+m*species[s].Volume, kappa+m*species[s].Solute
		}
	}
	return volume, kappa / volume
}

// Curvature returns this species' Kelvin length over the radius of a sphere of the given volume [m³].
func (s *Species) Curvature(volume, temperature float64) float64 {
	return formulas.KelvinLength(s.Tension, s.MolarMass, 1/s.Volume, temperature) * formulas.InverseRadius(volume)
}

func (b *box) criticalSupersaturation(i int, water *Species) float64 {
	volume, kappa := b.Dry(i, b.species)
	if volume == 0 { // Pure water grows once the air beats its Kelvin factor.
		_, volume = b.Size(i, b.species)
		kappa = 0
	}
	return formulas.CriticalSaturation(kappa, water.Curvature(volume, b.air.Temperature)) - 1
}
