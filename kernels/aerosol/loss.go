package aerosol

import (
	"math"

	"github.com/motes/motes/kernels/fast"
	"github.com/motes/motes/kernels/formulas"
	"github.com/motes/motes/kernels/team"
)

// DiluteArgs are the arguments of Dilute.
type DiluteArgs struct {
	Step
	Rates      []float64 // 1/s
	Prescribed []float64 // by box, if there is such forcing; it adds to them
}

// Dilute replaces air, with its particles and gases, by clean air.
//
//motes:kernel per=8
func Dilute(t *team.Team, a *DiluteArgs) { dilute(t, a) }

// DiluteNarrow is Dilute for small boxes.
//
//motes:kernel threads=8
func DiluteNarrow(t *team.Team, a *DiluteArgs) { dilute(t, a) }

func dilute(t *team.Team, a *DiluteArgs) {
	b := a.box(t.Job())
	exposure := a.Rates[own(t, len(a.Rates))] * b.seconds
	if len(a.Prescribed) > 0 {
		exposure += a.Prescribed[t.Job()] * b.seconds
	}
	if exposure == 0 {
		return
	}
	kept := math.Exp(-exposure)
	b.scale(t, kept)
	for s := range t.Each(len(b.gas)) {
		g := &b.gas[s]
		g.Concentration *= kept
		// The ledger knows the total, which saves reading every mass.
		g.Sink -= math.Expm1(-exposure) * max(0, g.Baseline+g.Source+g.Received-g.Sink)
	}
}

// WallModel selects the formula for a Wall.
type WallModel int

// The models.
const (
	BoxWall WallModel = iota
	SphereWall
	LayerWall
	MeasuredWall
)

// Wall says how fast particles deposit.
type Wall struct {
	Model               WallModel
	Size                [3]float64 // m: the sides, or the radius; for LayerWall, the wall and floor areas per volume
	Eddy, Field         float64
	Thickness, Exponent float64
	Factor              float64 // multiplies the measured curve
	Sample              bool    // whole slots go at random, in place of weights decaying
}

// DepositArgs are the arguments of the Deposit kernels.
type DepositArgs struct {
	Step
	Walls              []Wall
	LogDiameters, Rate []float64 // the measured curve
	Memos              []Memo    // by slot; empty where particles change in every step
	Own                Own
	Loss               LossHook // replaces the walls' model
}

// Memo remembers the share of a slot that survives a step. It holds until the particle collides
// or the air or step changes, so it saves most of the work, and never alters the result.
type Memo struct {
	Key      uint64 // a hash of all that the share depends on
	Survival float64
}

func hash(key uint64, x float64) uint64 {
	key = (key ^ math.Float64bits(x)) * 0x9E3779B97F4A7C15
	return key ^ key>>32
}

// Deposit3 loses particles to the walls.
//
//motes:kernel threads=128 per=8 blocks=6
func Deposit3(t *team.Team, a *DepositArgs) { deposit[[3]float64](t, a) }

// DepositNarrow is Deposit3 for small boxes.
//
//motes:kernel threads=8 blocks=16
func DepositNarrow(t *team.Team, a *DepositArgs) { deposit[[3]float64](t, a) }

// Deposit8 is Deposit3 for up to 8 species.
//
//motes:kernel blocks=3
func Deposit8(t *team.Team, a *DepositArgs) { deposit[[8]float64](t, a) }

// Deposit32 is Deposit3 for up to 32 species.
//
//motes:kernel blocks=3
func Deposit32(t *team.Team, a *DepositArgs) { deposit[[MaxSpecies]float64](t, a) }

func deposit[V Vector](t *team.Team, a *DepositArgs) {
	b := a.box(t.Job())
	wall, shape, species := a.Walls[own(t, len(a.Walls))], b.meta.Shape, len(b.species)
	stream := a.stream(&b, WallStream, 0)
	conditions, memos := hash(hash(hash(0, b.air.Temperature), b.air.Pressure), b.seconds), a.Memos
	if len(memos) > 0 {
		memos = memos[t.Job()*a.Slots:]
	}
	var user caller
	if a.Loss != nil {
		user = a.caller(t, &b, &a.Own)
	}
	charged := a.Loss != nil || wall.Field != 0
	var lost V
	for i := range depositVectors(t, len(b.Number), a, &b, &wall, &user, &stream, &shape, species, charged, conditions, memos, &lost).Rest() {
		var m V
		load(&b.Particles, i, species, &m)
		n := b.Number[i]
		ahead(&b.Particles, i, species, &m)
		if n == 0 {
			continue
		}
		x := weigh(&m, b.species)
		if charged {
			x.charge = b.Charge[i]
		}
		memo, key := Memo{}, uint64(1)
		if len(memos) > 0 {
			memo, key = memos[i], hash(hash(hash(conditions, x.mass), x.volume), x.charge)|1
		}
		if memo.Key != key {
			memo = Memo{key, decay(a.lossRate(&wall, &user, x, shape, b.air) * b.seconds)}
			if len(memos) > 0 {
				memos[i] = memo
			}
		}
		left := n * memo.Survival
		if wall.Sample {
			left = n * float64(flag(stream.Uniform(i)*n < left))
		}
		b.Number[i] = left
		if left < vanishing {
			b.free(i, species)
		}
		for s := range len(m) {
			lost[s] += (n - left) * m[s]
		}
	}
	if a.Loss != nil {
		a.convict(t, &b, user.verdict)
	}
	sumEach(t, &lost, species)
	if t.Leader() {
		b.meta.Draws[WallStream] += int(flag(wall.Sample))
		for s := range len(lost) {
			if s < species {
				b.gas[s].Sink += lost[s] * b.volume
			}
		}
	}
}

// decay returns exp(-x) for x ≥ 0, by its series for the small x of most steps.
func decay(x float64) float64 {
	if x > 0x1p-7 {
		return math.Exp(-x)
	}
	return 1 - x*(1-x*(1.0/2-x*(1.0/6-x*(1.0/24-x*(1.0/120-x*(1.0/720))))))
}

func weigh[V Vector](m *V, species []Species) (x body) {
	for s := range len(*m) {
		if s < len(species) {
			x.mass += (*m)[s]
			x.volume += (*m)[s] * species[s].Volume
		}
	}
	return x
}

// lossRate returns a particle's rate of deposition [1/s].
func (a *DepositArgs) lossRate(w *Wall, user *caller, x body, shape formulas.Shape, air formulas.Air) float64 {
	if a.Loss != nil {
		return user.bounded(a.Loss(shape.Particle(x.mass, x.volume, x.charge, air), user.box))
	}
	switch w.Model {
	case LayerWall:
		return formulas.LayerLoss(x.mass, shape.WallDiffusivity(x.volume, air), air.Temperature, w.Size[0], w.Size[1], w.Thickness, w.Exponent)
	case MeasuredWall:
		return w.Factor * Interpolate(a.LogDiameters, a.Rate, fast.Log(2*shape.MobilityRadius(x.volume, air)))
	}
	drift := formulas.NewDrift(shape.Particle(x.mass, x.volume, x.charge, air), air, w.Eddy, w.Field)
	if w.Model == SphereWall {
		return drift.SphereLoss(w.Size[0])
	}
	return drift.BoxLoss(w.Size[0], w.Size[1], w.Size[2])
}
