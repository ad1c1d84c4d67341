package ensemble

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
)

// The search is a trust-region method for a noisy model, in the unit cube of the ranges. Each round runs a
// stencil of candidates together, so wide that the model's noise matters little. gonum then minimises the
// sum of squares of the parabolas through them, which is smooth and costs next to nothing.

// trial is the model at one place.
type trial struct {
	place           []float64
	model, residual []float64   // by point
	bySeed          [][]float64 // residuals
}

func (t trial) rms() float64 { return rms(t.residual) }

// noise returns what the model's own sampling adds to the sum of squares. Left
// in, it would draw the fit towards quiet models, such as those with few collisions.
func (t trial) noise() (sum float64) {
	for _, seed := range t.bySeed {
		sum += math.Pow(floats.Distance(seed, t.residual, 2), 2) / pairs(len(t.bySeed))
	}
	return sum
}

// riseFrom returns by how much the sum of squares exceeds another's, and how much of that the seeds could explain.
func (t trial) riseFrom(other trial) (rise, doubt float64) {
	bySeed := make([]float64, len(t.bySeed))
	for seed := range bySeed {
		bySeed[seed] = floats.Dot(t.bySeed[seed], t.residual) - floats.Dot(other.bySeed[seed], other.residual)
	}
	mean, deviation := stat.MeanStdDev(bySeed, nil)
	const errors = 2.5
	return mean - t.noise() + other.noise(), errors * 2 * stat.StdErr(deviation, float64(len(bySeed)))
}

// pairs turns a sum of n squared deviations into the variance of their mean.
func pairs(n int) float64 { return float64(max(1, n*(n-1))) }

func rms(xs []float64) float64 { return floats.Norm(xs, 2) / math.Sqrt(float64(len(xs))) }

// An evaluator runs places together. A rough evaluation may be noisier.
type evaluator func(places [][]float64, rough bool) ([]trial, error)

// stencil is a centre and, for each parameter, two more trials along its axis.
type stencil struct {
	centre trial
	arms   [][2]trial
	width  []float64 // the distance between trials
}

const (
	surveyed   = 12   // places for each parameter, among which the search starts
	contrast   = 0.04 // how much the residuals should change across an arm
	maxRounds  = 60
	settleTime = 3 // rounds within the stencil after which only noise is being followed
)

func newStencil(evaluate evaluator, centre, width []float64) (*stencil, error) {
	places := [][]float64{centre}
	for j, h := range width {
		offsets := []float64{-h, h}
		if centre[j]-h < 0 {
			offsets[0] = 2 * h
		} else if centre[j]+h > 1 {
			offsets[1] = -2 * h
		}
		for _, offset := range offsets {
			places = append(places, slices.Clone(centre))
			places[len(places)-1][j] += offset
		}
	}
	trials, err := evaluate(places, false)
	if err != nil {
		return nil, err
	}
	s := &stencil{centre: trials[0], width: width}
	for pair := range slices.Chunk(trials[1:], 2) {
		s.arms = append(s.arms, [2]trial(pair))
	}
	return s, nil
}

// parabolas returns the coefficients of z and z² for the residuals that pick chooses, with a
// row for each point and a column for each parameter. Offsets z are in units of the width.
func (s *stencil) parabolas(pick func(trial) []float64) (slope, bend *mat.Dense) {
	centre := pick(s.centre)
	slope, bend = mat.NewDense(len(centre), len(s.arms), nil), mat.NewDense(len(centre), len(s.arms), nil)
	for j, arm := range s.arms {
		a, b := (arm[0].place[j]-s.centre.place[j])/s.width[j], (arm[1].place[j]-s.centre.place[j])/s.width[j]
		atA, atB := pick(arm[0]), pick(arm[1])
		for i, r := range centre {
			toA, toB := (atA[i]-r)/a, (atB[i]-r)/b
			slope.Set(i, j, (toA*b-toB*a)/(b-a))
			bend.Set(i, j, (toB-toA)/(b-a))
		}
	}
	return slope, bend
}

func meanResidual(t trial) []float64 { return t.residual }

// strays returns how each seed's slopes and residuals differ from their means.
func (s *stencil) strays() (slopes []*mat.Dense, residuals [][]float64) {
	mean, _ := s.parabolas(meanResidual)
	for seed, own := range s.centre.bySeed {
		slope, _ := s.parabolas(func(t trial) []float64 { return t.bySeed[seed] })
		slope.Sub(slope, mean)
		slopes, residuals = append(slopes, slope), append(residuals, floats.SubTo(make([]float64, len(own)), own, s.centre.residual))
	}
	return slopes, residuals
}

// noiseSlope returns the gradient of the centre's noise.
func (s *stencil) noiseSlope() []float64 {
	sum := make([]float64, len(s.arms))
	slopes, residuals := s.strays()
	for seed, slope := range slopes {
		for i, r := range residuals[seed] {
			floats.AddScaled(sum, 2*r/pairs(len(slopes)), slope.RawRowView(i))
		}
	}
	return sum
}

// step returns the best place within a radius, counted in widths, and how many widths away it is.
func (s *stencil) step(radius float64) (place []float64, length float64) {
	slope, bend := s.parabolas(meanResidual)
	n, p := slope.Dims()
	noise := s.noiseSlope()
	// The bend is mostly noise beyond the stencil, so it levels off there. A little damping holds still what has no effect.
	const damping = 1e-9
	scale := floats.Dot(s.centre.residual, s.centre.residual) + 1e-6*contrast*contrast*float64(n)
	mid, half, start := make([]float64, p), make([]float64, p), make([]float64, p)
	for j, u := range s.centre.place { // z = mid + half sin(x) keeps within the bounds.
		low, high := max(-radius, -u/s.width[j]), min(radius, (1-u)/s.width[j])
		mid[j], half[j] = (low+high)/2, (high-low)/2
		start[j] = math.Asin(min(0.999, max(-0.999, -mid[j]/half[j])))
	}
	z, square, residual := make([]float64, p), make([]float64, p), make([]float64, n)
	cost := func(x []float64) float64 {
		for j := range z {
			z[j] = mid[j] + half[j]*math.Sin(x[j])
			square[j] = z[j] * z[j] / (1 + z[j]*z[j]/16)
		}
		for i, r := range s.centre.residual {
			residual[i] = r + floats.Dot(slope.RawRowView(i), z) + floats.Dot(bend.RawRowView(i), square)
		}
		return (floats.Dot(residual, residual)-floats.Dot(noise, z))/scale + damping*floats.Dot(z, z)
	}
	gradient := func(to, x []float64) {
		cost(x)
		var along, bent mat.VecDense
		along.MulVec(slope.T(), mat.NewVecDense(n, residual))
		bent.MulVec(bend.T(), mat.NewVecDense(n, residual))
		for j := range to {
			level := 1 + z[j]*z[j]/16
			to[j] = 2 * ((along.AtVec(j)-noise[j]/2+bent.AtVec(j)*2*z[j]/(level*level))/scale + damping*z[j]) * half[j] * math.Cos(x[j])
		}
	}
	// A line search that rounding defeats is an error, but leaves the best place so far.
	result, _ := optimize.Minimize(optimize.Problem{Func: cost, Grad: gradient}, start, &optimize.Settings{MajorIterations: 200}, &optimize.BFGS{})
	if result == nil || !(result.F <= cost(start)) {
		return s.centre.place, 0
	}
	cost(result.X)
	place = make([]float64, p)
	for j, u := range s.centre.place {
		if place[j] = u + z[j]*s.width[j]; min(place[j], 1-place[j]) < 1e-3*s.width[j] {
			place[j] = math.Round(place[j])
		}
	}
	return place, floats.Norm(z, math.Inf(1))
}

// resized returns the widths at which each arm would show the wanted contrast, and whether the present ones are near enough.
func (s *stencil) resized(widest float64) (width []float64, near bool) {
	near = true
	for j, arm := range s.arms {
		change := 0.0
		for _, t := range arm {
			distance := floats.Distance(t.residual, s.centre.residual, 2) / math.Sqrt(float64(len(t.residual)))
			change = max(change, distance*s.width[j]/math.Abs(t.place[j]-s.centre.place[j]))
		}
		// The seeds' own scatter would be there at any width.
		noise := math.Sqrt(s.centre.noise() / float64(len(s.centre.residual)))
		width = append(width, min(widest, max(1e-9, s.width[j]*min(4, max(contrast, 10*noise)/change))))
		near = near && width[j] > s.width[j]/2 && width[j] < 2*s.width[j]
	}
	return width, near
}

// search returns the stencil round the least sum of squares.
func search(evaluate evaluator, parameters int, progress func(round int, best trial)) (*stencil, error) {
	cube, places := hypercube(surveyed*parameters, parameters, 0), make([][]float64, surveyed*parameters)
	for i := range places {
		places[i] = cube.RawRowView(i)
	}
	survey, err := evaluate(places, true)
	if err != nil {
		return nil, err
	}
	first := slices.MinFunc(survey, func(a, b trial) int { return cmp.Compare(a.rms(), b.rms()) })
	at, err := newStencil(evaluate, first.place, slices.Repeat([]float64{0.05}, parameters))
	radius, widest, settled := 4.0, 0.15, 0
	for round := 1; round <= maxRounds && err == nil; round++ {
		progress(round, at.centre)
		place, length := at.step(radius)
		width, near := at.resized(widest)
		if near && (length < 0.02 || settled >= settleTime) {
			return at, nil
		}
		var next *stencil
		if next, err = newStencil(evaluate, place, width); err != nil {
			break
		}
		switch rise, doubt := next.centre.riseFrom(at.centre); {
		case rise < -doubt || rise < 0 && length > 1:
			at, radius = next, max(radius, 2*length)
		case length > 1:
			radius = max(1, length/3)
		case rise <= doubt: // Within the stencil, the parabolas know better than a comparison of two noisy sums.
			if at = next; near {
				settled++
			}
		default: // The stencil is too wide for parabolas.
			radius, widest, settled = 1, slices.Max(at.width)/2, settled+1
			width, _ = at.resized(widest)
			at, err = newStencil(evaluate, at.centre.place, width)
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("no best values were found in %d rounds; narrow the ranges, free fewer parameters or use more slots", maxRounds))
}
