package lattice

import "github.com/motes/motes/kernels/team"

// Kernel is a function to launch.
type Kernel[S Stored, T Real] = func(*team.Team, *Args[S, T])

// Kernels are the entry points for one way of storing populations.
type Kernels[S Stored, T Real] struct {
	Sweep, Serve    Kernel[S, T]
	Tile, TileAny   Kernel[S, T] // For a plain collision, and for any.
	March, MarchAny Kernel[S, T] // For one with neither force nor eddy viscosity, and for any.
}

// The kernels for 64-, 32- and 16-bit storage.
var (
	Kernels64 = Kernels[float64, float64]{sweep64, serve64, tile64, tileAny64, march64, marchAny64}
	Kernels32 = Kernels[float32, float32]{sweep32, serve32, tile32, tileAny32, march32, marchAny32}
	Kernels16 = Kernels[Half, float32]{sweep16, serve16, tile16, tileAny16, march16, marchAny16}
)

//motes:kernel threads=1024 fuse=0
func sweep64(t *team.Team, a *Args[float64, float64]) { sweep(t, a) }

//motes:kernel fuse=0
func serve64(t *team.Team, a *Args[float64, float64]) { serve(t, a) }

//motes:kernel threads=320 blocks=2 fuse=0
func tile64(t *team.Team, a *Args[float64, float64]) { tile(t, a, false) }

//motes:kernel threads=320 blocks=2 fuse=0
func tileAny64(t *team.Team, a *Args[float64, float64]) { tile(t, a, true) }

//motes:kernel threads=128 fuse=0
func march64(t *team.Team, a *Args[float64, float64]) { march(t, a, false) }

//motes:kernel threads=128 fuse=0
func marchAny64(t *team.Team, a *Args[float64, float64]) { march(t, a, true) }

//motes:kernel threads=1024 fuse=0
func sweep32(t *team.Team, a *Args[float32, float32]) { sweep(t, a) }

//motes:kernel fuse=0
func serve32(t *team.Team, a *Args[float32, float32]) { serve(t, a) }

//motes:kernel threads=320 blocks=2 fuse=0
func tile32(t *team.Team, a *Args[float32, float32]) { tile(t, a, false) }

//motes:kernel threads=320 blocks=2 fuse=0
func tileAny32(t *team.Team, a *Args[float32, float32]) { tile(t, a, true) }

//motes:kernel threads=128 fuse=0
func march32(t *team.Team, a *Args[float32, float32]) { march(t, a, false) }

//motes:kernel threads=128 fuse=0
func marchAny32(t *team.Team, a *Args[float32, float32]) { march(t, a, true) }

//motes:kernel threads=1024 fuse=0
func sweep16(t *team.Team, a *Args[Half, float32]) { sweep(t, a) }

//motes:kernel fuse=0
func serve16(t *team.Team, a *Args[Half, float32]) { serve(t, a) }

//motes:kernel threads=320 blocks=2 fuse=0
func tile16(t *team.Team, a *Args[Half, float32]) { tile(t, a, false) }

//motes:kernel threads=320 blocks=2 fuse=0
func tileAny16(t *team.Team, a *Args[Half, float32]) { tile(t, a, true) }

//motes:kernel threads=128 fuse=0
func march16(t *team.Team, a *Args[Half, float32]) { march(t, a, false) }

//motes:kernel threads=128 fuse=0
func marchAny16(t *team.Team, a *Args[Half, float32]) { march(t, a, true) }
