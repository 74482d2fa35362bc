#include "tests/cpp/cpu/test_device.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "kernel/common/error.h"
#include "kernel/cpu/runtime/threads.h"
#include "tests/cpp/primitives/trial.h"

namespace gnn::test {
namespace {

// AddressSanitizer guards the byte after it.
std::shared_ptr<char[]> OnHeap(size_t bytes, size_t offset) {
  void *block = nullptr;
  Require(posix_memalign(&block, 64, offset + bytes) == 0, "posix_memalign failed");
  return {static_cast<char *>(block) + offset, [block](char *) { std::free(block); }};
}

// The hardware guards the byte after it, in every build and from every instruction.
std::shared_ptr<char[]> BeforeGuardPage(size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE), open = (bytes + page - 1) / page * page;
  void *pages = mmap(nullptr, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Require(pages != MAP_FAILED && mprotect(pages, open, PROT_READ | PROT_WRITE) == 0, "mmap failed");
  return {static_cast<char *>(pages) + open - bytes, [=](char *) { munmap(pages, open + page); }};
}

size_t Hash(const std::vector<Array> &arrays) {
  size_t hash = 0;
  for (const Array &array : arrays) {
    hash = 31 * hash + std::hash<std::string_view>()(std::string_view(array.As<char>(), array.Bytes()));
  }
  return hash;
}

}  // namespace

bool TestDevice::IsPresent() {
  try {
    std::printf("instruction set: %s\n", cpu::NameOf(cpu::ActiveIsa()));
    return true;
  } catch (const Error &error) {
    std::printf("skipped: %s\n", error.what());
    return false;
  }
}

std::shared_ptr<char[]> TestDevice::Allocate(const Array &array) {
  if (array.Bytes() == 0) return nullptr;
  if (random_() % 2 == 0) return BeforeGuardPage(array.Bytes());
  return OnHeap(array.Bytes(), random_() * SizeOf(array.dtype) % 64);
}

std::string TestDevice::Call(const std::function<void()> &run, int threads, const std::vector<Array> &inputs) {
  const size_t before = Hash(inputs);
  cpu::SetNumThreads(threads);
  // malloc fills scratch memory with this byte's complement, so a result that depends on it differs between runs.
  mallopt(M_PERTURB, 0x33 * threads);
  std::string error;
  try {
    run();
  } catch (const Error &raised) {
    error = raised.what();
  }
  mallopt(M_PERTURB, 0);
  Require(Hash(inputs) == before, "an input was modified");
  return error;
}

}  // namespace gnn::test
