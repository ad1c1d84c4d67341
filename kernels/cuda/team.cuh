// The GPU's version of package team.
//
// A team is a row of the grid: gridDim.x blocks of whole warps. Several blocks
// meet at a barrier in global memory, which needs a cooperative launch.
// A NARROW team is a quarter of a warp: a row of a block of 8 by 4 threads.
#pragma once

#include "go.cuh"

#ifndef NARROW
#define NARROW false
#endif

namespace motes {

// Launch mirrors launchHeader in internal/device.
struct Launch {
  uint64* boards;    // Two boards of four words for each block.
  uint32* arrivals;  // A counter for each team, on a cache line of its own.
  uint32 jobs, seats;
  uint32 tile;  // Keys that fit in shared memory: a power of two.
};

#ifdef __CUDACC_RTC__
// Two boards of four words for each warp, the keys being sorted, and the Common value.
// Narrow teams have only the last.
DEVICE uint64* sharedWords() {
  extern __shared__ __align__(16) uint64 words[];
  return words;
}
#endif

class Team {
 public:
  DEVICE explicit Team(const Launch& launch) : launch(launch), job(seat()) {}
  DEVICE bool working() const { return job < launch.jobs; }
  DEVICE void next() {
    job += launch.seats;
    if (working()) Barrier();  // The last job is done with the seat's scratch memory.
  }
  DEVICE static uint32 rank() { return NARROW ? threadIdx.x : blockIdx.x * blockDim.x + threadIdx.x; }
  DEVICE static uint32 size() { return NARROW ? 8 : gridDim.x * blockDim.x; }

  DEVICE int64 Job() const { return job; }
  DEVICE int64 Seat() const { return seat(); }
  DEVICE bool Leader() const { return rank() == 0; }

  // gather waits for the members in this block.
  DEVICE static void gather() { NARROW ? __syncwarp(quarter()) : __syncthreads(); }

  DEVICE void Barrier() const {
    gather();
    if (!NARROW && gridDim.x > 1) meet();
  }

  template <class T>
  DEVICE T* Common(T*) const {
    return NARROW ? (T*)sharedWords() + threadIdx.y : (T*)__builtin_assume_aligned(sharedWords() + 256 + launch.tile, 16);
  }

  DEVICE double Sum(double x) { return reduce(one(x), 0.0, Plus())[0]; }
  DEVICE int64 Count(int64 n) { return reduce(one(n), 0LL, Plus())[0]; }
  DEVICE double Max(double x) { return reduce(one(x), go::Inf(-1), Greater())[0]; }
  DEVICE int32 MaxInt32(int32 n) { return reduce(one(n), -2147483647 - 1, Greater())[0]; }
  DEVICE Array<double, 4> Sum4(Array<double, 4> x) { return reduce(x, 0.0, Plus()); }
  DEVICE Array<int32, 8> Max8(Array<int32, 8> n) { return reduce(n, -2147483647 - 1, Greater()); }
  DEVICE void Add(int64* total, int64 n) const { atomicAdd((uint64*)total, uint64(n)); }

  // Each warp sums a stretch of the values, learns the sum before it, and scans it.
  DEVICE int64 Scan(Slice<int64> values) {
    Barrier();
    const int64 stretch = (values.len + size() - 1) / size() * 32;
    const int64 first = rank() / 32 * stretch, end = go::min(first + stretch, values.len);
    int64 sum = 0;
#pragma unroll 4
    for (int64 i = first + lane(); i < end; i += 32) sum += values[i];
    const int64* warps = post(one(sum), Plus());
    int64 before = 0, total = 0;
    for (uint32 w = 0; w < blockDim.x / 32; w++) {
      if (w == threadIdx.x / 32) before = total;
      total += warps[w];
    }
    if (gridDim.x > 1) {
      const int64* blocks = publish(one(total));
      before += collect<1>(blocks, blockIdx.x, 0LL, Plus())[0];
      total = collect<1>(blocks, gridDim.x, 0LL, Plus())[0];
    }
    for (int64 i = first + lane(); i - lane() < end; i += 32) {
      const int64 own = i < end ? values[i] : 0;
      int64 through = own;
#pragma unroll
      for (uint32 distance = 1; distance < 32; distance *= 2) {
        const int64 other = __shfl_up_sync(everyLane, through, distance);
        if (lane() >= distance) through += other;
      }
      if (i < end) values[i] = before + through - own;
      before += __shfl_sync(everyLane, through, 31);
    }
    Barrier();
    return total;
  }

  // A bitonic sort in which every exchange is ascending, so that keys past the end
  // can stand for infinity. Exchanges within a tile are made in shared memory.
  DEVICE void Sort(Slice<int64> keys) const {
    Barrier();
    const uint64 n = keys.len;
    for (uint64 run = launch.tile;; run *= 2) {
#pragma unroll 1
      for (uint64 gap = run / 2; gap >= launch.tile; gap /= 2) {
        exchange<uint64>(keys.data, n, run, gap, rank(), size());
        Barrier();
      }
#pragma unroll 1
      for (uint64 first = uint64(blockIdx.x) * launch.tile; first < n; first += uint64(gridDim.x) * launch.tile) {
        sortTile(keys.data + first, go::min<uint64>(n - first, launch.tile), run > launch.tile);
      }
      Barrier();
      if (run >= n) return;
    }
  }

 private:
  enum : uint32 { everyLane = 0xFFFFFFFF };

  struct Plus {
    template <class T> DEVICE T operator()(T a, T b) const { return a + b; }
  };
  struct Greater {
    template <class T> DEVICE T operator()(T a, T b) const { return go::max(a, b); }
  };

  const Launch& launch;
  uint32 job;
  uint32 turn = 0;  // Bit 0 picks the shared board and bit 1 the global: with two of each, one barrier is enough.

  DEVICE static uint32 lane() { return threadIdx.x % 32; }
  DEVICE static uint32 quarter() { return 0xFFu << 8 * threadIdx.y; }

  DEVICE static uint32 seat() {
    const uint32 row = blockIdx.z * gridDim.y + blockIdx.y;
    return NARROW ? 4 * row + threadIdx.y : row;
  }

  // meet waits for the team's other blocks. Their arrivals add up to 2^31, so the top bit flips at the last.
  DEVICE void meet() const {
    if (threadIdx.x == 0) {
      uint32* counter = launch.arrivals + 32 * seat();
      __threadfence();
      const uint32 before = atomicAdd(counter, blockIdx.x == 0 ? 0x80000000 - (gridDim.x - 1) : 1);
      while (int32(before ^ *(volatile uint32*)counter) >= 0) __nanosleep(20);
      __threadfence();
    }
    __syncthreads();
  }

  // reduceWarp leaves the warp's k-th result in the k-th group of 32/N lanes. While a lane
  // has several values it hands half of them on, so N results take few more shuffles than one.
  template <class T, int64 N, class Op>
  DEVICE static T reduceWarp(Array<T, N> x, Op op) {
#pragma unroll
    for (uint32 half = N / 2, distance = 16; distance > 0; half /= 2, distance /= 2) {
      const bool upper = lane() & distance;
      if (half == 0) x[0] = op(x[0], __shfl_xor_sync(everyLane, x[0], distance));
#pragma unroll
      for (uint32 k = 0; k < N / 2; k++) {
        if (k < half) x[k] = op(upper ? x[k + half] : x[k], __shfl_xor_sync(everyLane, upper ? x[k] : x[k + half], distance));
      }
    }
    return x[0];
  }

  // post returns the N results of each warp in the block.
  template <class T, int64 N, class Op>
  DEVICE const T* post(Array<T, N> x, Op op) {
    turn ^= 1;
    T* board = (T*)(sharedWords() + 128 * (turn & 1));
    const T result = reduceWarp(x, op);
    if (lane() % (32 / N) == 0) board[threadIdx.x / 32 * N + lane() / (32 / N)] = result;
    __syncthreads();
    return board;
  }

  // publish returns the x of each block in the team. It follows a barrier of the block.
  template <class T, int64 N>
  DEVICE const T* publish(Array<T, N> x) {
    turn ^= 2;
    Array<T, N>* board = (Array<T, N>*)(launch.boards + 4 * (2 * seat() + turn / 2) * gridDim.x);
    if (threadIdx.x == 0) board[blockIdx.x] = x;
    meet();
    return (const T*)board;
  }

  // Every warp reads the whole board, N lanes to each warp's results, and folds it alike.
  template <class T, int64 N, class Op>
  DEVICE Array<T, N> reduceBlock(Array<T, N> x, T neutral, Op op) {
    const T* board = post(x, op);
    const uint32 posted = blockDim.x / 32 * N;
    T y = lane() < posted ? board[lane()] : neutral;
#pragma unroll 1
    for (uint32 i = lane() + 32; i < posted; i += 32) y = op(y, board[i]);
#pragma unroll
    for (uint32 distance = N; distance < 32; distance *= 2) {
      if (distance < posted) y = op(y, __shfl_xor_sync(everyLane, y, distance));
    }
#pragma unroll
    for (uint32 k = 0; k < N; k++) x[k] = __shfl_sync(everyLane, y, k);
    return x;
  }

  // collect reduces the first n of what blocks have published, in the same order in every block.
  template <int64 N, class T, class Op>
  DEVICE Array<T, N> collect(const volatile T* blocks, uint32 n, T neutral, Op op) {
    Array<T, N> x;
#pragma unroll
    for (uint32 k = 0; k < N; k++) x[k] = neutral;
#pragma unroll 1
    for (uint32 b = threadIdx.x; b < n; b += blockDim.x) {
#pragma unroll
      for (uint32 k = 0; k < N; k++) x[k] = op(x[k], T(blocks[b * N + k]));
    }
    return reduceBlock(x, neutral, op);
  }

  template <class T, int64 N, class Op>
  DEVICE Array<T, N> reduce(Array<T, N> x, T neutral, Op op) {
    if (NARROW) {
#pragma unroll
      for (uint32 distance = 4; distance > 0; distance /= 2) {
#pragma unroll
        for (uint32 k = 0; k < N; k++) x[k] = op(x[k], __shfl_xor_sync(quarter(), x[k], distance));
      }
      return gather(), x;
    }
    x = reduceBlock(x, neutral, op);
    return gridDim.x > 1 ? collect<N>(publish(x), gridDim.x, neutral, op) : x;
  }

  template <class T>
  DEVICE static Array<T, 1> one(T x) { return {{x}}; }

  // exchange is one stage in the merging of runs of the given length. The first stage
  // pairs each key with its mirror image, and the others with the key a gap further on.
  template <class Index>
  DEVICE static void exchange(int64* keys, Index n, Index run, Index gap, Index first, Index stride) {
    const Index partner = 2 * gap == run ? run - 1 : gap;
#pragma unroll 1
    for (Index pair = first;; pair += stride) {
      const Index i = 2 * pair - (pair & (gap - 1)), j = i ^ partner;
      if (i >= n) return;
      if (j < n) {
        const int64 a = keys[i], b = keys[j];
        if (a > b) keys[i] = b, keys[j] = a;
      }
    }
  }

  // sortTile sorts n keys, or if merging makes only the last stages of a longer merge.
  DEVICE void sortTile(int64* keys, uint32 n, bool merging) const {
    int64* tile = (int64*)sharedWords() + 256;
    for (uint32 i = threadIdx.x; i < n; i += blockDim.x) tile[i] = keys[i];
    __syncthreads();
#pragma unroll 1
    for (uint32 run = merging ? 2 * launch.tile : 2;; run *= 2) {
#pragma unroll 1
      for (uint32 gap = go::min(run, launch.tile) / 2; gap > 0; gap /= 2) {
        // Up to a gap of 32, a warp keeps to its own 64 keys.
        if (gap > 32 && 2 * gap == run) __syncthreads();
        exchange<uint32>(tile, n, run, gap, threadIdx.x, blockDim.x);
        if (gap > 32) __syncthreads(); else __syncwarp();
      }
      if (run >= n) break;
    }
    __syncthreads();
    for (uint32 i = threadIdx.x; i < n; i += blockDim.x) keys[i] = tile[i];
  }
};

}  // namespace motes
