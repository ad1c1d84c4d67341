package lattice

// Rates holds what a collision needs besides the shear rate 1/tau.
//
// Every operator is a diagonal relaxation of the moments of Lallemand & Luo
// (2000): SRT gives all of them the shear rate, TRT gives the odd ones another,
// and MRT gives each its own.
type Rates[T Real] struct {
	Bulk, Ghost, Flux T // Rates of the energy, its square and its flux.
	Rest, Slope       T // The density that carries momentum is Rest + Slope * (sum of the populations).
	KX, KY            T // Force density.

	// With an eddy viscosity the shear rate s differs from cell to cell. Bulk and
	// Ghost then gain Follow * s, and Flux becomes (Flux + FluxUp s) / (1 + FluxDown s).
	Smagorinsky              T // 18 sqrt(2) C^2.
	Follow, FluxUp, FluxDown T
}

// Collide turns the arrivals f, shifted or not, into the populations after
// collision: G = F + S - R (F - E + S/2), with Guo's (2002) source S.
//
// The vector code and the CUDA are both generated from this function. The flags
// only leave out work that would change nothing.
func Collide[T Real](f *[9]T, r *Rates[T], shear T, compressible, forced, eddy bool) {
	// Sums and differences of opposite pairs give the moments.
	sx, sy, sp, sm := f[1]+f[3], f[2]+f[4], f[5]+f[7], f[6]+f[8]
	axial, diagonal, normal, cross := sx+sy, sp+sm, sx-sy, sp-sm
	volume := T(1)
	if compressible {
		volume = reciprocal(fma(r.Slope, f[0]+axial+diagonal, r.Rest))
	}
	energy, ghost := fma(-2, f[0], fma(4, diagonal, axial)), f[0]-axial // The ghost is a third of its moment.
	ax, ay, dp, dm := f[1]-f[3], f[2]-f[4], f[5]-f[7], f[6]-f[8]
	dx, dy := dp-dm, dp+dm
	jx, jy, qx, qy := ax+dx, ay+dy, fma(2, dx, -ax), fma(2, dy, -ay)

	// Take away the equilibrium's share, which is quadratic in the momentum, and add half the source's.
	if forced {
		jx, jy = fma(0.5, r.KX, jx), fma(0.5, r.KY, jy)
	}
	ux, uy := jx*volume, jy*volume
	kinetic := fma(jx, ux, jy*uy)
	normal, cross = fma(-jx, ux, fma(jy, uy, normal)), fma(-jx, uy, cross)
	energy, ghost = fma(-3, kinetic, energy), ghost+kinetic
	var work, pushNormal, pushCross T
	if forced {
		work, pushNormal, pushCross = fma(ux, r.KX, uy*r.KY), fma(ux, r.KX, -uy*r.KY), fma(ux, r.KY, uy*r.KX)
		energy, ghost = fma(3, work, energy), ghost-work
		normal, cross = normal+pushNormal, fma(0.5, pushCross, cross)
	}

	bulkRate, ghostRate, fluxRate := r.Bulk, r.Ghost, r.Flux
	if eddy {
		stress := sqrt(fma(energy*(1.0/18), energy, fma(0.5*normal, normal, 2*cross*cross)))
		shear = 2 * shear * reciprocal(1+sqrt(fma(r.Smagorinsky*shear*shear, stress*volume, 1)))
		bulkRate, ghostRate = fma(r.Follow, shear, bulkRate), fma(r.Follow, shear, ghostRate)
		fluxRate = fma(r.FluxUp, shear, fluxRate) * reciprocal(fma(r.FluxDown, shear, 1))
	}

	// Each moment's change, over the squared norm of its polynomial, goes back to the populations: first the odd ones.
	sixth, twelfth, alongP, alongM := fluxRate*(1.0/6), fluxRate*(1.0/12), qy+qx, qy-qx
	f[1], f[3], f[2], f[4] = fma(sixth, qx, f[1]), fma(-sixth, qx, f[3]), fma(sixth, qy, f[2]), fma(-sixth, qy, f[4])
	f[5], f[7], f[6], f[8] = fma(-twelfth, alongP, f[5]), fma(twelfth, alongP, f[7]), fma(-twelfth, alongM, f[6]), fma(twelfth, alongM, f[8])
	if forced {
		kx, ky, kp, km := r.KX*(1.0/3), r.KY*(1.0/3), (r.KY+r.KX)*(1.0/12), (r.KY-r.KX)*(1.0/12)
		f[1], f[3], f[2], f[4], f[5], f[7], f[6], f[8] = f[1]+kx, f[3]-kx, f[2]+ky, f[4]-ky, f[5]+kp, f[7]-kp, f[6]+km, f[8]-km
	}
	ghost, shear = ghost*(ghostRate*(1.0/12)), -0.25*shear
	onAxial, onDiagonal := fma(bulkRate*(1.0/36), energy, ghost+ghost), fma(-(bulkRate*(1.0/18)), energy, -ghost)
	if forced {
		onAxial, onDiagonal = fma(1.0/6, work, onAxial), fma(1.0/6, work, onDiagonal)
	}
	onX, onY := fma(shear, normal, onAxial), fma(-shear, normal, onAxial)
	onP, onM := fma(shear, cross, onDiagonal), fma(-shear, cross, onDiagonal)
	if forced {
		onX, onY = fma(0.5, pushNormal, onX), fma(-0.5, pushNormal, onY)
		onP, onM = fma(0.25, pushCross, onP), fma(-0.25, pushCross, onM)
	}
	f[0] = fma(-4, onAxial+onDiagonal, f[0])
	f[1], f[3], f[2], f[4] = f[1]+onX, f[3]+onX, f[2]+onY, f[4]+onY
	f[5], f[7], f[6], f[8] = f[5]+onP, f[7]+onP, f[6]+onM, f[8]+onM
}

// collide is [Collide] with all that the rates ask for.
func collide[T Real](f *[9]T, r *Rates[T], shear T) {
	if r.Forced() || r.Eddy() {
		Collide(f, r, shear, true, r.Forced(), r.Eddy())
	} else { // A GPU then gets code with no branches.
		Collide(f, r, shear, true, false, false)
	}
}

// Forced reports whether there is a body force.
func (r *Rates[T]) Forced() bool { return r.KX != 0 || r.KY != 0 }

// Eddy reports whether there is an eddy viscosity.
func (r *Rates[T]) Eddy() bool { return r.Smagorinsky != 0 }

// Plain reports whether the collision is the cheapest: incompressible, with neither of those.
func (r *Rates[T]) Plain() bool { return r.Slope == 0 && !r.Forced() && !r.Eddy() }

// Moments are a cell's velocity and the sum of its populations, which is the
// density, less 1 if they are shifted.
type Moments struct{ Sum, UX, UY float64 }

func (r *Rates[T]) inertia(sum float64) float64 { return float64(r.Rest) + float64(r.Slope)*sum }

// Moments reads the populations of a cell after collision.
func (r *Rates[T]) Moments(g *[9]T) Moments {
	sum := float64(g[0] + ((g[1] + g[3]) + (g[2] + g[4])) + ((g[5] + g[7]) + (g[6] + g[8])))
	dp, dm := g[5]-g[7], g[6]-g[8]
	volume := 1.0
	if r.Slope != 0 {
		volume /= r.inertia(sum)
	}
	return Moments{sum, float64(g[1]-g[3]+(dp-dm)-r.KX/2) * volume, float64(g[2]-g[4]+(dp+dm)-r.KY/2) * volume}
}

// Equilibrium returns E_q, shifted if m.Sum is.
func (r *Rates[T]) Equilibrium(q int32, m Moments) float64 {
	cu := float64(CX[q])*m.UX + float64(CY[q])*m.UY
	return Weight[q] * (m.Sum + r.inertia(m.Sum)*(3*cu+4.5*cu*cu-1.5*(m.UX*m.UX+m.UY*m.UY)))
}
