// Package reactor carries an aerosol in a computed flow: a flow tube, a sampling inlet or a denuder.
//
// [New] lays a grid of well-mixed boxes over a flow. Vapours and particles enter at its inlets, are
// advected, diffuse and settle, deposit on its walls and bodies and leave at its outlets, while
// toolkit's processes run in every box. Amounts are per metre of depth. docs/flow-reactor.md is the manual.
package reactor
