// The twins of this package's primitives.
#pragma once

namespace motes::fast {

// The hardware's 20 bits, refined to third order, without the branch for numbers that are not normal.
DEVICE double Reciprocal(double x) {
#ifdef __CUDACC_RTC__
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double e = ::fma(-x, y, 1.0);
  return ::fma(y, ::fma(e, e, e), y);
#else
  return 1 / x;
#endif
}

DEVICE void Reread() { asm volatile("" ::: "memory"); }

DEVICE void Ahead(Slice<double> column, int64 i) {
#ifdef __CUDACC_RTC__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(&column[i] + Team::size())));
#endif
}

}  // namespace motes::fast
