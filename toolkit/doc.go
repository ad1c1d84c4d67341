// Package toolkit simulates aerosols particle by particle, in one box or thousands, on a GPU or the CPU.
//
// Build a [State] with [FromScan], [FromModes] or [FromTables], [Open] a device, and
// [Device.Upload] the state together with its processes. [Simulation.Run] steps it and
// records diagnostics, and [Simulation.Save] hands it on to [Load] and [Device.Resume].
//
// Every number is in SI units, times too: they are seconds. Tables are Arrow records that need no Release.
package toolkit
