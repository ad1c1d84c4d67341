//go:build !amd64

package lattice

func vectorRow[S Stored, T Real](*Rates[T]) rowFunc[S, T] { return nil }
