package own

import "github.com/motes/motes/kernels/aerosol"

// Box is what a function knows of the box that it is called for:
//
//	Air        formulas.Air  Temperature, Pressure, Viscosity and MeanFreePath
//	Time       float64       s, at the start of the step
//	Seconds    float64       the length of the step
//	Gas        [4]float64    kg/m³ of each of the [Species]
//	Parameter  [4]float64    the [Parameters]
//	Random     float64       uniform in [0, 1), drawn for each slot of an [Update]; 0 elsewhere
type Box = aerosol.Conditions

// Slot is what an [Update] may change:
//
//	Number  float64     particles per m³
//	Charge  float64     a whole number of elementary charges
//	Mass    [4]float64  kg in one particle, of each of the [Species]
type Slot = aerosol.Slot
