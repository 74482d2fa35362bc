// What the AscendC headers in api/ call. It has no templates and no STL, so kernels compile quickly, and one build of
// the runtime serves both chips.
#pragma once

#include <cstdint>

namespace model {

enum class Type { kNone, kBit, kF16, kBF16, kF32, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64 };

uint16_t FloatToHalf(float value);
float HalfToFloat(uint16_t bits);
uint16_t FloatToBFloat(float value);
float BFloatToFloat(uint16_t bits);

// A place in the Unified Buffer. `lease` tells which AllocTensor or DeQue of the buffer it came from.
struct Local {
  int buffer = -1;
  uint32_t lease = 0;
  uint64_t offset = 0;
};

// A place in global memory, and the pointer that it was derived from.
struct Global {
  uintptr_t origin = 0;
  uintptr_t address = 0;
};

// A bit of `undefined` is set where that bit of `data` is arbitrary.
struct Bytes {
  uint8_t *data = nullptr;
  uint8_t *undefined = nullptr;
};

// launch.cc
struct LaunchShape {
  int arch;
  int64_t blocks, ub_bytes;
  void *stream;
};
void NameLaunch(const char *kernel);
void Launch(const LaunchShape &shape, void (*block)(void *), void *context);
int64_t BlockIndex();
int64_t BlockCount();
uint64_t &ControlRegister();
void RequireNoSaturation(const char *call);

// pipe.cc. kLoad is MTE2 and kStore is MTE3.
enum Pipe { kScalar, kVector, kLoad, kStore, kPipes };
enum class Position { VECIN, VECOUT, VECCALC };
constexpr int EventOf(Pipe from, Pipe to) { return from * kPipes + to; }

void SetFlag(int event, int id);
void WaitFlag(int event, int id);
int FetchEvent(int event);
void Barrier(Pipe pipe);
void BarrierAll();
void OpenPipe(void *pipe);
void ClosePipe() noexcept;
void *CurrentPipe();
Local InitBuffer(Position position, uint32_t bytes);
int InitQueue(Position position, int depth, int buffers, uint32_t bytes);
Local AllocTensor(int queue);
void EnQue(int queue, Local tensor);
Local DeQue(int queue);
void FreeTensor(int queue, Local tensor);

// scalar.cc
void ReadScalar(Local at, void *value, int bytes);
void WriteScalar(Local at, const void *value, int bytes);
void ReadScalar(Global at, void *value, int bytes);

// copy.cc
struct CopyShape {
  int element_bytes;
  int64_t rows, row_bytes;
  int64_t global_gap;  // bytes
  int64_t local_gap;   // 32-byte blocks
};
struct Padding {
  int left, right;  // elements
  const void *value;
};
void Load(Local dst, Global src, const CopyShape &shape, const Padding &padding);
void Store(Global dst, Local src, const CopyShape &shape);

// vector.cc
// clang-format off
// Those up to kSelect have two sources.
enum class Op {
  kAdd, kSub, kMul, kDiv, kMax, kMin, kCompare, kSelect,
  kAdds, kMuls, kMaxs, kMins, kShiftLeft, kShiftRight, kExp, kLn, kSqrt, kCast, kDuplicate, kGather, kSumRepeats,
  kSumBlocks, kBrcb, kGatherMask, kSort32, kMrgSort, kCount,
};
// clang-format on
enum class Comparison { LT, GT, EQ, LE, GE, NE };
enum class Rounding { CAST_NONE, CAST_RINT };

struct Instruction {
  Op op;
  Type type, result;
  int64_t count;
  Local dst, a, b;
  const void *scalar;
  Local mask = {};
  Comparison comparison = Comparison::EQ;
  Rounding rounding = Rounding::CAST_NONE;
};
struct Repeats {
  int count;
  int dst_stride;                   // elements
  int block_stride, repeat_stride;  // 32-byte blocks
};
void Execute(const Instruction &instruction);
void Gather(const Instruction &instruction, uint32_t base);
void SumRepeats(const Instruction &instruction, const Repeats &repeats);

// strided.cc. Strides are in 32-byte blocks, and the instruction's count is its mask.
struct Strides {
  int block, repeat;
};
void ExecuteStrided(const Instruction &instruction, int repeats, Strides dst, Strides a, Strides b);
void SumBlocks(const Instruction &instruction, int repeats, int dst_repeat_stride, Strides src);
void Brcb(const Instruction &instruction, int repeats, Strides dst);
void GatherMask(const Instruction &instruction, int pattern, int repeats, Strides src);

// sort.cc
struct MergeLists {
  Local lists[4];
  int lengths[4];
  bool stops_when_one_ends;
  int valid_bits, repeats;
};
void Sort32(const Instruction &instruction, int repeats);
void MrgSort(const Instruction &instruction, const MergeLists &lists);
int MergedFrom(int list);

// simt.cc
struct Dim3 {
  Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
  uint32_t x, y, z;
};
struct Thread {
  Dim3 thread, threads, block, blocks;
};
const Thread &CurrentThread();
Bytes TouchByThread(Global at, int bytes, bool writes);
Bytes TouchByThread(Local at, int bytes, bool writes);
// `to` and `from` may be a thread's own variable, whose `undefined` is null.
void MoveByThread(Bytes to, Bytes from, int bytes);
void RunThreads(Dim3 threads, void (*thread)(void *), void *context);

}  // namespace model
