// Package ensemble runs one model many times: over a sweep of its parameters, or to fit them to measurements.
//
// A [Scenario] holds all that a run needs, and is also the JSON file of "motes run" and "motes sweep".
// [Run] runs its [Sweep] as boxes, thousands to a launch, and returns one tidy table, which [Bands]
// sums up. [Fit] finds the parameters that best explain scans. docs/ensembles.md is the manual.
package ensemble
