package ensemble

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// linear is the model near its best fit, along the directions that the data determine.
type linear struct {
	*stencil
	slope *mat.Dense // points × parameters, per width
	// How each seed's slopes and residuals stray from the mean.
	slopes    []*mat.Dense
	residuals [][]float64
	// basis turns coordinates in which the curvature is the identity into parameters; nil if nothing is determined.
	basis *mat.Dense
	blind [][]float64 // the other directions
}

func newLinear(at *stencil) *linear {
	l := &linear{stencil: at}
	l.slope, _ = at.parabolas(meanResidual)
	_, p := l.slope.Dims()
	// Noise in the slopes passes for information. The seeds' scatter says how much.
	curvature, noise := mat.NewSymDense(p, nil), mat.NewSymDense(p, nil)
	l.slopes, l.residuals = at.strays()
	for _, slope := range l.slopes {
		noise.SymRankK(noise, 1/pairs(len(l.slopes)), slope.T())
	}
	curvature.ScaleSym(-1, noise)
	curvature.SymRankK(curvature, 1, l.slope.T())

	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(curvature, true)
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	var basis []float64
	for k, value := range values {
		if v := mat.Col(nil, k, &vectors); value > max(1e-7*values[p-1], 1e-20, mat.Inner(vectors.ColView(k), noise, vectors.ColView(k))/4) {
			basis = append(basis, floats.ScaleTo(v, 1/math.Sqrt(value), v)...)
		} else {
			l.blind = append(l.blind, v)
		}
	}
	if basis != nil {
		l.basis = mat.DenseCopyOf(mat.NewDense(len(basis)/p, p, basis).T())
	}
	return l
}

// shift returns how far the best fit moves, but for its sign, if the residuals move by so much.
func (l *linear) shift(slope mat.Matrix, residual []float64) *mat.VecDense {
	var pull, inner, shift mat.VecDense
	pull.MulVec(slope.T(), mat.NewVecDense(len(residual), residual))
	inner.MulVec(l.basis.T(), &pull)
	shift.MulVec(l.basis, &inner)
	return &shift
}

// pressesOn reports whether the data pull parameter j beyond the bound that it is on, by more than the scans' and seeds' noise could.
func (l *linear) pressesOn(j int, scans []span) bool {
	if l.basis == nil {
		return false
	}
	residual, slope := l.centre.residual, mat.Col(nil, j, l.slope)
	var curable mat.VecDense // The misfit that wider ranges would remove is not noise.
	curable.MulVec(l.slope, l.shift(l.slope, residual))
	noise := floats.SubTo(make([]float64, len(residual)), residual, curable.RawVector().Data)
	var ofScans, ofSeeds float64
	for _, scan := range scans {
		ofScans += math.Pow(floats.Dot(slope[scan.from:scan.to], noise[scan.from:scan.to]), 2)
	}
	for seed, stray := range l.slopes {
		ofSeeds += math.Pow(floats.Dot(slope, l.residuals[seed])+floats.Dot(mat.Col(nil, j, stray), residual), 2) / pairs(len(l.slopes))
	}
	doubt := func(variance float64, freedom int) float64 {
		return math.Sqrt(variance) * distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile((1+confidence)/2)
	}
	outward := (1 - 2*l.centre.place[j]) * floats.Dot(slope, residual)
	return outward > math.Hypot(doubt(ofScans, len(scans)-len(l.width)), doubt(ofSeeds, len(l.slopes)-1))
}

// covariance returns that of the parameters, in the unit cube. It adds up the errors of the scans, of the scan that the
// model starts from (if there is a persistence) and of the model's own sampling.
func covariance(at *stencil, points []point, persistence []float64) *mat.SymDense {
	l, p := newLinear(at), len(at.width)
	total, doubt := mat.NewSymDense(p, nil), make([]float64, p)
	if l.basis != nil {
		scans := scansOf(points)
		add := func(part *mat.SymDense, freedom float64) {
			total.AddSym(total, part)
			for j := range doubt {
				doubt[j] += part.At(j, j) * part.At(j, j) / freedom
			}
		}
		add(l.ofScans(scans), float64(len(scans)-p))
		if persistence != nil {
			add(l.ofStart(points, scans, persistence), float64(len(scans)-1)*2/3) // Neighbouring differences share a scan.
		}
		add(l.ofSeeds(), float64(len(l.slopes)-1))
	}
	scale, q := slices.Clone(at.width), (1+confidence)/2
	for j := range scale {
		if doubt[j] > 0 { // Student's factor, for the degrees of freedom of Welch and Satterthwaite.
			scale[j] *= distuv.StudentsT{Sigma: 1, Nu: total.At(j, j) * total.At(j, j) / doubt[j]}.Quantile(q) / distuv.UnitNormal.Quantile(q)
		}
	}
	for i := range p {
		for j := i; j < p; j++ {
			total.SetSym(i, j, total.At(i, j)*scale[i]*scale[j])
		}
	}
	for _, v := range l.blind { // Anywhere along it, from one side of the cube to the other, is as good.
		floats.Mul(v, at.width)
		total.SymRankOne(total, math.Pow(floats.Norm(v, math.Inf(1)), -2), mat.NewVecDense(p, v))
	}
	for j := range p { // Keeps it positive definite.
		total.SetSym(j, j, total.At(j, j)*(1+1e-9)+1e-24)
	}
	return total
}

// ofScans is the jackknife that leaves out one scan at a time, so that it asks nothing of the errors within a
// scan. If neighbouring scans pull the same way, it is widened as for a first-order autoregression.
func (l *linear) ofScans(scans []span) *mat.SymDense {
	p, k := l.basis.Dims()
	shifts := mat.NewDense(len(scans), p, nil)
	for g, scan := range scans {
		var own, rest mat.Dense
		var pull, inner, shift mat.VecDense
		own.Mul(l.slope.Slice(scan.from, scan.to, 0, p), l.basis)
		rest.Mul(own.T(), &own)
		rest.Scale(-1/max(1, mat.Norm(&rest, 2)/0.99), &rest) // Without the scan, a hundredth of the curvature is left at least.
		for j := range k {
			rest.Set(j, j, rest.At(j, j)+1)
		}
		pull.MulVec(own.T(), mat.NewVecDense(scan.len(), l.centre.residual[scan.from:scan.to]))
		_ = inner.SolveVec(&rest, &pull) // It cannot be singular.
		shift.MulVec(l.basis, &inner)
		shifts.SetRow(g, shift.RawVector().Data)
	}
	n := float64(len(scans))
	for j := range p {
		series := mat.Col(nil, j, shifts)
		floats.AddConst(-stat.Mean(series, nil), series)
		if square := floats.Dot(series, series); square > 0 {
			rho := min(0.9, max(0, floats.Dot(series[1:], series[:len(series)-1])/square))
			floats.Scale(math.Sqrt((1+rho)/(1-rho)), series)
		}
		shifts.SetCol(j, series)
	}
	part := mat.NewSymDense(p, nil)
	part.SymOuterK((n-1)/n, shifts.T())
	return part
}

// ofStart takes the differences between neighbouring scans as samples of one scan's
// error, and asks what each would do if it were the starting scan's, and so in every residual.
func (l *linear) ofStart(points []point, scans []span, persistence []float64) *mat.SymDense {
	part, residual := mat.NewSymDense(len(l.width), nil), make([]float64, len(points))
	for g := 1; g < len(scans); g++ {
		before, change := map[int]float64{}, map[int]float64{}
		for i := scans[g-1].from; i < scans[g-1].to; i++ {
			before[points[i].series] = l.centre.residual[i]
		}
		for i := scans[g].from; i < scans[g].to; i++ {
			if r, ok := before[points[i].series]; ok {
				change[points[i].series] = l.centre.residual[i] - r
			}
		}
		for i, p := range points {
			residual[i] = change[p.series] * persistence[i]
		}
		part.SymRankOne(part, 0.5/float64(len(scans)-1), l.shift(l.slope, residual))
	}
	return part
}

// ofSeeds is the scatter of the fits that each seed would give alone, over their number.
func (l *linear) ofSeeds() *mat.SymDense {
	part := mat.NewSymDense(len(l.width), nil)
	for seed, slope := range l.slopes {
		shift := l.shift(l.slope, l.residuals[seed])
		shift.AddVec(shift, l.shift(slope, l.centre.residual))
		part.SymRankOne(part, 1/pairs(len(l.slopes)), shift)
	}
	return part
}
