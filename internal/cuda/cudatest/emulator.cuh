// Just enough of CUDA to run the kernel KERNEL of the file SOURCE on the host.
// Threads are fibers that take turns, each running until it has to wait.

#include <math.h>
#include <string.h>
#include <ucontext.h>

#include <memory>
#include <vector>

#define __device__
#define __forceinline__ inline
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static  // Right while blocks run one at a time, as they do unless cooperative.

using Word = unsigned long long;
struct Dim { unsigned x, y, z; };
struct Gate { unsigned waiting, opened; };
struct Warp { Gate gate, quarters[4]; Word lanes[32]; };
struct Block { Dim index; Gate gate; Warp warps[32]; std::vector<Word> shared; };
struct Fiber { ucontext_t context; Block* block; unsigned index; const Gate* gate; unsigned ticket; bool done; };

static thread_local Dim threadIdx, blockIdx, blockDim, gridDim;
static thread_local Fiber* fiber;
static thread_local ucontext_t scheduler;
static thread_local const void* params[2];

static void __nanosleep(unsigned) { swapcontext(&fiber->context, &scheduler); }

static void pass(Gate& gate, unsigned members) {
  fiber->gate = &gate, fiber->ticket = gate.opened;
  if (++gate.waiting == members) gate.waiting = 0, gate.opened++;
  __nanosleep(0);
}

static Warp& warp() { return fiber->block->warps[fiber->index / 32]; }
static Word* sharedWords() { return fiber->block->shared.data(); }
static void __syncthreads() { pass(fiber->block->gate, blockDim.x * blockDim.y); }
static void __syncwarp(unsigned lanes = ~0u) { pass(~lanes ? warp().quarters[__builtin_ctz(lanes) / 8] : warp().gate, __builtin_popcount(lanes)); }
static void __threadfence() {}

template <class T>
T __shfl_sync(unsigned lanes, T x, unsigned lane) {
  memcpy(&warp().lanes[fiber->index % 32], &x, sizeof x);
  __syncwarp(lanes);
  if (lane < 32) memcpy(&x, &warp().lanes[lane], sizeof x);
  __syncwarp(lanes);
  return x;
}
template <class T> T __shfl_xor_sync(unsigned m, T x, unsigned d) { return __shfl_sync(m, x, fiber->index % 32 ^ d); }
template <class T> T __shfl_up_sync(unsigned m, T x, unsigned d) { return __shfl_sync(m, x, fiber->index % 32 - d); }
template <class T> T __shfl_down_sync(unsigned m, T x, unsigned d) { return __shfl_sync(m, x, fiber->index % 32 + d); }
template <class T> T atomicAdd(T* p, T n) { return (*p += n) - n; }

static double __dmul_rn(double a, double b) { return a * b; }
static float __fmul_rn(float a, float b) { return a * b; }
static Word __umul64hi(Word a, Word b) { return (unsigned __int128)a * b >> 64; }
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static int __clzll(Word x) { return x ? __builtin_clzll(x) : 64; }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(Word x) { return __builtin_popcountll(x); }
static Word __brevll(Word x) {
  Word y = 0;
  for (int i = 0; i < 64; i++) y = y << 1 | (x >> i & 1);
  return y;
}
static unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

#include SOURCE

template <class Args>
static void call(void (*kernel)(Args, motes::Launch)) {
  kernel(*(const Args*)params[0], *(const motes::Launch*)params[1]);
}

// run runs blocks together, to their end.
static void run(std::vector<Block>& blocks) {
  const size_t stackBytes = 128 << 10, threads = blockDim.x * blockDim.y, count = blocks.size() * threads;
  std::unique_ptr<char[]> stacks(new char[count * stackBytes]);
  std::vector<Fiber> fibers(count);
  for (size_t i = 0; i < count; i++) {
    Fiber& f = fibers[i];
    f.block = &blocks[i / threads], f.index = i % threads;
    getcontext(&f.context);
    f.context.uc_stack = {.ss_sp = &stacks[i * stackBytes], .ss_size = stackBytes}, f.context.uc_link = &scheduler;
    makecontext(&f.context, +[] { call(motes::KERNEL), fiber->done = true; }, 0);
  }
  for (size_t left = count; left > 0;) {
    for (Fiber& f : fibers) {
      if (f.done || (f.gate && f.gate->opened == f.ticket)) continue;
      fiber = &f, threadIdx = {f.index % blockDim.x, f.index / blockDim.x}, blockIdx = f.block->index;
      swapcontext(&scheduler, &f.context);
      left -= f.done;
    }
  }
  blocks.clear();
}

extern "C" __attribute__((visibility("default")))
void emulate(const long* grid, const long* block, long sharedBytes, bool cooperative, const void* args, const void* launch) {
  gridDim = {unsigned(grid[0]), unsigned(grid[1]), unsigned(grid[2])}, blockDim = {unsigned(block[0]), unsigned(block[1]), 1};
  params[0] = args, params[1] = launch;
  std::vector<Block> blocks;
  for (unsigned z = 0; z < gridDim.z; z++) {
    for (unsigned y = 0; y < gridDim.y; y++) {
      for (unsigned x = 0; x < gridDim.x; x++) {
        blocks.push_back({.index = {x, y, z}, .shared = std::vector<Word>((sharedBytes + 7) / 8, 0xABABABABABABABAB)});
        if (!cooperative) run(blocks);
      }
    }
  }
  run(blocks);
}
