package flow

// Config describes a flow. Its JSON form has the same fields, in snake_case.
// A field left at zero takes its default.
//
// With a CellSize, every quantity is in SI units. Without one, lengths are in
// cells and times in steps. The origin is the lower left corner of the domain.
type Config struct {
	Lattice Lattice `json:"lattice,omitzero"`
	NX      int     `json:"nx" want:"positive"` // Cells across.
	NY      int     `json:"ny" want:"positive"` // Cells up.

	CellSize     float64 `json:"cell_size,omitzero" want:"positive"`     // m
	LatticeSpeed float64 `json:"lattice_speed,omitzero" want:"positive"` // Speed in cells a step, which sets the time step; 0.05, or less in a viscous flow.
	Density      float64 `json:"density,omitzero" want:"positive"`       // Of the fluid at rest; 1.

	// The reference length D and speed U, for the Reynolds number, the force coefficients and time in D/U.
	Length float64 `json:"length,omitzero" want:"positive"`
	Speed  float64 `json:"speed,omitzero" want:"positive"`

	// Give one of these three.
	Reynolds  float64 `json:"reynolds,omitzero" want:"positive"`
	Viscosity float64 `json:"viscosity,omitzero" want:"positive"` // Kinematic.
	Tau       float64 `json:"tau,omitzero" want:"positive"`       // Relaxation time in steps, above 1/2.

	Collision   Collision   `json:"collision,omitzero"`             // TRT, or MRT where that would be unstable.
	Magic       float64     `json:"magic,omitzero" want:"positive"` // Of TRT; 3/16.
	Rates       Rates       `json:"rates,omitzero"`                 // Of MRT.
	Smagorinsky float64     `json:"smagorinsky,omitzero"`           // The constant C, usually 0.1 to 0.17.
	Equilibrium Equilibrium `json:"equilibrium,omitzero"`
	Force       Vector      `json:"force,omitzero"`    // Per unit mass.
	Velocity    Vector      `json:"velocity,omitzero"` // At the start.

	Left   Edge `json:"left,omitzero"`
	Right  Edge `json:"right,omitzero"`
	Bottom Edge `json:"bottom,omitzero"`
	Top    Edge `json:"top,omitzero"`

	// Ramp is the time over which inlets and moving walls come up to speed. With an inlet
	// and fluid at rest, the default is 10 steps for each cell of the domain's longer side.
	Ramp        float64 `json:"ramp,omitzero" want:"positive"`
	SuddenStart bool    `json:"sudden_start,omitzero"` // No ramp.

	Bodies      []Body    `json:"bodies,omitzero"`
	Sensors     []Sensor  `json:"sensors,omitzero"`
	RecordEvery int       `json:"record_every,omitzero" want:"positive"` // Steps between rows of forces and readings; 1.
	Patches     []Patch   `json:"patches,omitzero"`
	Explosion   Explosion `json:"explosion,omitzero"`

	Precision Precision `json:"precision,omitzero"`
	Unshifted bool      `json:"unshifted,omitzero"` // Store whole populations, not their departures from rest.
	Streaming Streaming `json:"streaming,omitzero"`
	BlockSize int       `json:"block_size,omitzero" want:"positive"` // GPU threads in a block of the one-step kernel; 256.
	OneStep   bool      `json:"one_step,omitzero"`                   // Take one step per pass over memory: slower, with the same result.
}

// Vector is a position, velocity or acceleration.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rates are MRT's relaxation rates, between 0 and 2. The defaults are those of Lallemand & Luo (2000).
type Rates struct {
	Energy        float64 `json:"energy,omitzero" want:"positive"`         // 1.64
	EnergySquared float64 `json:"energy_squared,omitzero" want:"positive"` // 1.54
	Flux          float64 `json:"flux,omitzero" want:"positive"`           // 1.9
}

// Edge is a side of the domain, half a cell beyond the last cell centres.
type Edge struct {
	Kind EdgeKind `json:"kind,omitzero"`
	// Speed is an inlet's mean speed into the domain, or a moving wall's along +x or +y.
	// The default is the reference speed.
	Speed    float64 `json:"speed,omitzero" want:"nonzero"`
	Profile  Profile `json:"profile,omitzero"`  // Of an inlet.
	Pressure float64 `json:"pressure,omitzero"` // At an outlet, above that of the fluid at rest.
	// Absorber is the width of a layer before a left or right outlet, in which a
	// rising viscosity damps eddies and sound.
	Absorber float64 `json:"absorber,omitzero"`
}

// Body is a solid: a circle, or a polygon if it has Vertices.
type Body struct {
	Name     string   `json:"name,omitzero"`       // "body1", "body2", ...
	X        float64  `json:"x" unless:"vertices"` // A circle's centre, or the origin of the vertices.
	Y        float64  `json:"y" unless:"vertices"`
	Radius   float64  `json:"radius,omitzero" want:"positive"`
	Hollow   bool     `json:"hollow,omitzero"` // The fluid is inside the circle.
	Spin     float64  `json:"spin,omitzero"`   // Of a circle: radians per unit time, anticlockwise.
	Vertices []Vector `json:"vertices,omitzero"`
}

// Sensor reads the flow at a point, or with a Radius its mean over a disc.
// A point on a body's surface is extrapolated from the fluid along the normal.
type Sensor struct {
	Name   string  `json:"name,omitzero"` // "sensor1", "sensor2", ...
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius,omitzero"`
}

// Patch is a rectangle with cells and steps half the size of those round it.
// Its edges move to the nearest edges of those cells.
type Patch struct {
	Name    string  `json:"name,omitzero"` // "patch1", "patch2", ...
	X       float64 `json:"x"`             // The lower left corner, from the domain's origin.
	Y       float64 `json:"y"`
	Width   float64 `json:"width" want:"positive"`
	Height  float64 `json:"height" want:"positive"`
	Patches []Patch `json:"patches,omitzero"` // Within this one.
}

// Each of these types has a few named values, of which the first is the default.
type (
	// Lattice is a set of velocities.
	Lattice string
	// Collision is an operator with two, one or multiple relaxation times.
	Collision string
	// Equilibrium says whether momentum is carried by a constant density (He & Luo 1997) or the local one.
	Equilibrium string
	// EdgeKind is a boundary condition.
	EdgeKind string
	// Profile is the shape of an inlet's velocity.
	Profile string
	// Explosion is how coarse cells hand populations to a patch: to second order, or by copying.
	Explosion string
	// Precision is how populations are stored. Float16 computes in float32.
	Precision string
	// Streaming is how populations move. InPlace needs half the memory.
	Streaming string
)

// The values of those types.
const (
	D2Q9 Lattice = "D2Q9"

	TRT Collision = "trt"
	SRT Collision = "srt"
	MRT Collision = "mrt"

	Incompressible Equilibrium = "incompressible"
	Standard       Equilibrium = "standard"

	Periodic   EdgeKind = "periodic"
	Wall       EdgeKind = "wall"
	MovingWall EdgeKind = "moving-wall"
	FreeSlip   EdgeKind = "free-slip"
	Inlet      EdgeKind = "inlet"
	Outlet     EdgeKind = "outlet"

	Flat      Profile = "flat"
	Parabolic Profile = "parabolic"

	Ray     Explosion = "ray"
	Uniform Explosion = "uniform"

	Float32 Precision = "float32"
	Float64 Precision = "float64"
	Float16 Precision = "float16"

	TwoBuffer Streaming = "two-buffer"
	InPlace   Streaming = "in-place"
)

// choices lists them for messages and defaults.
var choices = []any{
	D2Q9, TRT, SRT, MRT, Incompressible, Standard, Periodic, Wall, MovingWall, FreeSlip, Inlet, Outlet,
	Flat, Parabolic, Ray, Uniform, Float32, Float64, Float16, TwoBuffer, InPlace,
}

// SchaeferTurek returns the cylinder in a channel of Schäfer & Turek (1996), with
// that many cells (a multiple of 10) across the cylinder. Their case 2D-1 has a
// Reynolds number of 20, and 2D-2 one of 100. The units are those of the lattice.
func SchaeferTurek(reynolds float64, cells int) Config {
	d, u := float64(cells), 0.04
	return Config{
		NX: 22 * cells, NY: 41 * cells / 10, Length: d, Speed: u, Reynolds: reynolds, Ramp: 20 * d / u,
		Left: Edge{Kind: Inlet, Profile: Parabolic}, Right: Edge{Kind: Outlet}, Bottom: Edge{Kind: Wall}, Top: Edge{Kind: Wall},
		Bodies: []Body{{Name: "cylinder", X: 2 * d, Y: 2 * d, Radius: d / 2}},
	}
}
