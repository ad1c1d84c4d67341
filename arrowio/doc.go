// Package arrowio moves Arrow tables to and from files.
//
// [Write] and [Read] handle Parquet, Arrow IPC and CSV, with units, nulls and
// provenance. [ReadSMPS] reads measured size distributions, and [ReadSeries]
// reads time series into SI units.
//
// Text is read as instruments, people and spreadsheets save it. Where a file can
// be understood in two ways, the error names the [Option] that settles it.
package arrowio
