// Package flow simulates two-dimensional flows by the lattice-Boltzmann method, on a GPU or the CPU.
//
// Describe the flow in a [Config], start it with [New], and advance it with
// [Simulation.Run]. Forces on bodies and readings of sensors are recorded at every
// step. [Simulation.Download] and [Load] give a [Checkpoint], which has the fields as
// Arrow tables and can be resumed. docs/flow.md is the manual.
package flow
