//go:build !amd64

package lattice

import "github.com/motes/motes/kernels/team"

// OnCPU returns the kernel as it is.
func OnCPU[A any](kernel func(*team.Team, *A)) func(*team.Team, *A) { return kernel }

func vectorRow[S Stored, T Real](*Rates[T]) rowFunc[S, T] { return nil }
