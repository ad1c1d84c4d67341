// Package kernels holds, in its folders, all that runs on a device. It is itself
// only their source, from which a kernel is rebuilt around a user's functions.
package kernels

import "embed"

// Source holds the packages that the aerosol kernels are made of.
//
//go:embed aerosol/*.go fast formulas random team
var Source embed.FS
