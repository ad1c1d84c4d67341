// Package hook is how a user's functions reach the toolkit, which must not link the translator.
package hook

// Function is a user's Go function.
type Function interface {
	// Value returns the function itself, for the CPU to call.
	Value() any
	// Build compiles a kernel for a GPU with the hooks bound, and gives its PTX to load.
	Build(kernel any, hooks Set, load func(ptx []byte) error) error
}

// Set holds functions by the name of the hook's type that they are bound to.
type Set map[string][]Function

// The roles of a function, as checkpoints name them.
const (
	Coagulation    = "coagulation kernel"
	Loss           = "loss rate"
	VapourPressure = "vapour pressure"
	Nucleation     = "nucleation rate"
	Update         = "update"
)
