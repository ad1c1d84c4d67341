// The twin of march: several steps in one pass over memory.
//
// A warp walks up a strip 64 cells wide, two to a lane. A row that it reads goes
// through the first collision; that completes the arrivals of the row below for
// the second, and so on. What is still on its way waits in registers, and crosses
// between lanes by shuffle. Each step after the first spoils a cell at both sides,
// so the warp writes the middle 56.
#pragma once

#include "lattice/lattice.cuh"

namespace motes::lattice {

// Two is a lane's pair of cells.
template <class V>
struct alignas(2 * sizeof(V)) Two {
  V left, right;
};

// Word is a type that moves a Two<S> in one instruction.
template <class S> struct Word { using type = Two<S>; };
template <> struct Word<uint16> { using type = uint32; };
template <> struct Word<float> { using type = uint64; };

// stream moves a lane's pair of populations sideways by c_x.
template <class T>
DEVICE Two<T> stream(Two<T> g, int cx) {
  if (cx > 0) return {__shfl_up_sync(~0u, g.right, 1), g.left};
  if (cx < 0) return {g.right, __shfl_down_sync(~0u, g.left, 1)};
  return g;
}

template <bool general, class S, class T>
DEVICE void marchStrip(Team* t, Args<S, T>* a) {
  constexpr int steps = 5, edge = steps - 1, width = 64 - 2 * edge;  // MarchSteps, and a quarter of MarchWidth.
  constexpr int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  auto& g = a->Grid;
  const Rect r = a->Rects[t->Job()];
  const int first = r.X + threadIdx.x / 32 * width, end = go::min(first + width, r.X + r.W);
  if (first >= end) return;
  const int x = first - edge + threadIdx.x % 32 * 2;
  const bool writes = x >= first && x < end;
  const bool forced = general && (g.Rates.KX != 0 || g.Rates.KY != 0), eddy = general && g.Rates.Smagorinsky != 0;
  const Two<T> shear = {g.Shear[8 + x], g.Shear[8 + x + 1]};  // Frame.

  using Pair = typename Word<S>::type;
  const int64 plane = g.Now[1] - g.Now[0];
  const S* from = g.Data.data + g.Now[0] + (r.Y - edge) * g.Pitch + x;
  S* to = g.Data.data + g.Next[0] + (r.Y - 2 * edge) * g.Pitch + x;
  Two<S> read[9];
  auto fetch = [&] {
#pragma unroll
    for (int q = 0; q < 9; q++) {
      const S* p = from + q * plane - cy[q] * g.Pitch - cx[q];
      read[q] = cx[q] == 0 ? go::cast<Two<S>>(*(const Pair*)p) : Two<S>{p[0], p[1]};
    }
    from += g.Pitch;
  };

  // Reading a row early, and doing two rows a turn, pay only where there are registers to spare.
  constexpr bool early = sizeof(T) == 4;
  constexpr int unrolled = general || sizeof(S) == 2 ? 1 : 2;
  if (early) fetch();

  // What has set out for the next row of each step, and for the row after that.
  Two<T> next[edge][9] = {}, later[edge][9] = {};
#pragma unroll unrolled
  for (int row = -2 * edge; row < r.H; row++, to += g.Pitch) {
    if (!early) fetch();
    Array<T, 9> left, right;
#pragma unroll
    for (int q = 0; q < 9; q++) left[q] = Load<S, T>(read[q].left), right[q] = Load<S, T>(read[q].right);
    if (early) fetch();
#pragma unroll
    for (int step = 0; step < steps; step++) {
      Collide<T>(&left, &g.Rates, shear.left, true, forced, eddy);
      Collide<T>(&right, &g.Rates, shear.right, true, forced, eddy);
#pragma unroll
      for (int q = 0; q < 9; q++) {
        const Two<S> stored = {Store<S, T>(left[q]), Store<S, T>(right[q])};
        if (step == edge) {
          if (writes && row >= 0) *(Pair*)(to + q * plane) = go::cast<Pair>(stored);
          continue;
        }
        Two<T> moving = stream<T>({Load<S, T>(stored.left), Load<S, T>(stored.right)}, cx[q]), held;
        if (cy[q] > 0) held = later[step][q], later[step][q] = moving, moving = held;
        if (cy[q] >= 0) held = next[step][q], next[step][q] = moving, moving = held;
        left[q] = moving.left, right[q] = moving.right;
      }
    }
  }
}

template <class S, class T>
DEVICE void march(Team* t, Args<S, T>* a, bool general) {
  general ? marchStrip<true>(t, a) : marchStrip<false>(t, a);
}

}  // namespace motes::lattice
