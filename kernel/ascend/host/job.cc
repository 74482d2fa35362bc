#include "kernel/ascend/host/job.h"

#include <algorithm>

#include "kernel/common/error.h"

namespace gnn::ascend {
namespace {

// The widest cache line, so that no line holds both an array being read and one being written.
constexpr int64_t kAlignment = 512;
constexpr int64_t kMaxWorkspace = int64_t{1} << 48;

}  // namespace

Job::Job(const std::string &caller, const Device &device) : caller_(caller), device_(device) {}

Job::Job(const std::string &caller, const Device &device, void *stream, void *workspace, void *status)
    : Job(caller, device) {
  live_ = true;
  stream_ = stream;
  workspace_ = reinterpret_cast<uint64_t>(workspace);
  status_ = reinterpret_cast<uint64_t>(status);
}

uint32_t Job::Cores(int64_t work, int64_t grain) const {
  return static_cast<uint32_t>(std::clamp<int64_t>(work / grain, 1, std::clamp(device_.cores, 1, kMaxCores)));
}

IndexArray Job::NewIndex(const Shape &shape) { return {Allocate(sizeof(int64_t), shape), sizeof(int64_t), 1}; }

IndexArray Job::NewShortIndex(const Shape &shape) { return {Allocate(sizeof(int32_t), shape), sizeof(int32_t), 1}; }

Matrix Job::NewMatrix(DType dtype, int64_t lanes, int64_t rows, int64_t features) {
  return {Allocate(SizeOf(dtype), {lanes, rows, features}), dtype, SizeOf(dtype), rows, 1, features};
}

int64_t Job::Fetch(const IndexArray &index) const {
  return live_ ? device_.fetch(stream_, reinterpret_cast<const void *>(index.address)) : 0;
}

Array Job::SizeResult(const SizedArray &result, int64_t axis, int64_t count) const {
  return live_ ? gnn::SizeResult(caller_, result, axis, count) : Array(result);
}

void Job::RequireDType(const char *name, const Array &array) const {
  if (array.dtype == DType::kFloat64) {
    FailType(caller_, name, " is float64, which Ascend devices do not have: cast it to float32");
  }
}

void Job::RequireShortAxis(const char *what, int64_t length) const {
  if (length > INT32_MAX) {
    FailValue(caller_, "on Ascend, ", what, " needs an axis of at most ", INT32_MAX, " rows, got ", length);
  }
}

uint64_t Job::Allocate(int64_t element_bytes, const Shape &shape) {
  int64_t bytes = element_bytes;
  for (const int64_t length : shape) {
    if (length < 0 || __builtin_mul_overflow(bytes, length, &bytes) || bytes > kMaxWorkspace) {
      FailValue(caller_, "a workspace of shape ", shape, " is too large to allocate");
    }
  }
  const uint64_t address = workspace_ + used_;
  used_ += RoundUp(bytes, kAlignment);
  return address;
}

}  // namespace gnn::ascend
