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

#ifndef AHEAD
#define AHEAD 0
#define UNROLL 2
#define EARLY 1
#endif
#ifndef STORE
#define STORE __stcg
#endif
template <class V>
struct Two {
  V left, right;
};

// Word is what holds two populations, for moving them in one instruction.
template <int bytes> struct Word { using type = uint32; };
template <> struct Word<4> { using type = float2; };
template <> struct Word<8> { using type = double2; };

// plane returns p + q * stride. As one opaque instruction it keeps 18 addresses out of the registers.
template <class S>
DEVICE S* plane(S* p, int q, int stride) {
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(p) : "r"(stride), "r"(q * int(sizeof(S))));
  return p;
}

// stream moves a lane's pair of populations sideways by c_x.
template <class T>
DEVICE Two<T> stream(Two<T> g, int cx) {
  if (cx > 0) return {__shfl_up_sync(~0u, g.right, 1), g.left};
  if (cx < 0) return {g.right, __shfl_down_sync(~0u, g.left, 1)};
  return g;
}

template <class S, class T>
DEVICE void march(Team* t, Args<S, T>* a, bool general) {
  constexpr int steps = 5, edge = steps - 1, width = 64 - 2 * edge;  // MarchSteps, and a quarter of MarchWidth.
  constexpr int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  auto& g = a->Grid;
  const Rect r = a->Rects[t->Job()];
  const int first = r.X + threadIdx.x / 32 * width, end = min(first + width, r.X + r.W);
  if (first >= end) return;
  const int x = first - edge + threadIdx.x % 32 * 2;
  const bool writes = x >= first && x < end;
  const bool forced = general && (g.Rates.KX != 0 || g.Rates.KY != 0), eddy = general && g.Rates.Smagorinsky != 0;
  const Two<T> shear = {g.Shear[8 + x], g.Shear[8 + x + 1]};  // Frame.

  using Pair = typename Word<sizeof(S)>::type;
  const int stride = g.Now[1] - g.Now[0];
  const S* from = g.Data.data + g.Now[0] + (r.Y - edge) * g.Pitch + x;
  S* to = g.Data.data + g.Next[0] + (r.Y - 2 * edge) * g.Pitch + x;
  const int lane = threadIdx.x % 32, pq = min(lane / 3, 8);
  const int64 soon = int64(pq) * stride + (AHEAD - ((0x64 >> pq & 1) - (0x190 >> pq & 1))) * g.Pitch - 2 * lane + (lane % 3 == 2 ? 63 : lane % 3 * 32);
  Two<S> read[9];
  auto fetch = [&] {
#pragma unroll
    for (int q = 0; q < 9; q++) {
      const S* p = plane(from - cy[q] * g.Pitch, q, stride) - cx[q];
      read[q] = cx[q] == 0 ? go::cast<Two<S>>(__ldg((const Pair*)p)) : Two<S>{__ldg(p), __ldg(p + 1)};
    }
    if (AHEAD) asm volatile("prefetch.global.L2 [%0];" ::"l"(from + soon));
    from += g.Pitch;
  };
  if (EARLY) fetch();

  // What has set out for the next row of each step, and for the row after that.
  Two<T> next[edge][9] = {}, later[edge][9] = {};
constexpr int un = UNROLL;
#pragma unroll un
  for (int row = -2 * edge; row < r.H; row++, to += g.Pitch) {
    if (!EARLY) fetch();
    Array<T, 9> left, right;
#pragma unroll
    for (int q = 0; q < 9; q++) left[q] = Load<S, T>(read[q].left), right[q] = Load<S, T>(read[q].right);
    if (EARLY) fetch();
#pragma unroll
    for (int step = 0; step < steps; step++) {
      Collide<T>(&left, &g.Rates, shear.left, true, forced, eddy);
      Collide<T>(&right, &g.Rates, shear.right, true, forced, eddy);
#pragma unroll
      for (int q = 0; q < 9; q++) {
        const Two<S> stored = {Store<S, T>(left[q]), Store<S, T>(right[q])};
        if (step == edge) {
          if (writes && row >= 0) STORE((Pair*)plane(to, q, stride), go::cast<Pair>(stored));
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

}  // namespace motes::lattice
