// One chip, and whether it is current on a thread.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "runtime/runtime.h"
#include "tests/ascend/module/control.h"

namespace cann {
namespace {

const char *Setting(const char *name, const char *otherwise) {
  const char *value = std::getenv(name);
  return value ? value : otherwise;
}

auto &limits = *new std::map<std::pair<aclrtStream, aclrtDevResLimitType>, uint32_t>;
char the_context, a_handle;
thread_local void *context = nullptr;

template <class T, class Value>
aclError Give(T *result, Value value) {
  *result = value;
  return ACL_SUCCESS;
}

}  // namespace

aclError AnswerOnDevice(const std::string &call, const std::function<void()> &body) {
  return Answer(call, [&] {
    Require(context != nullptr, kNoContext, "the device is not current on this thread");
    body();
  });
}

extern "C" {

Control model_control{std::atoi(Setting("STAND_IN_CORES", "48")), 0, 0, 0, 0, 0, 0, 0};

const char *aclrtGetSocName() { return Setting("STAND_IN_CHIP", "Ascend910B4"); }
aclError aclrtGetDeviceCount(uint32_t *count) { return Give(count, 1); }
aclError aclrtGetRunMode(int *mode) { return Give(mode, 1); }
aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr attribute, int64_t *value) {
  return Answer(__func__, [&] {
    Require(attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM, kUnsupported, "the stand-in does not model this attribute");
    *value = model_control.cores;
  });
}
aclError aclrtGetResInCurrentThread(int, uint32_t *cores) { return Give(cores, model_control.cores); }
aclError aclrtGetDeviceResLimit(int32_t, int, uint32_t *cores) { return Give(cores, model_control.cores); }
aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t *cores) {
  if (Is950()) return kUnsupported;
  const auto limit = limits.find({stream, type});
  return Give(cores, limit == limits.end() ? model_control.cores : limit->second);
}
aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t cores) {
  return Is950() ? kUnsupported : Give(&limits[{stream, type}], cores);
}
aclError aclrtDeviceGetStreamPriorityRange(int32_t *least, int32_t *greatest) {
  *least = 7;
  return Give(greatest, 0);
}

aclError aclrtSetCurrentContext(void *current) { return Give(&context, current); }
aclError aclrtSetDevice(int32_t) { return aclrtSetCurrentContext(&the_context); }
aclError aclrtCreateContext(void **made, int32_t) { return aclrtSetCurrentContext(*made = &the_context); }
aclError aclrtGetCurrentContext(void **current) { return context ? Give(current, context) : kNoContext; }
aclError aclrtGetDevice(int32_t *device) { return context ? Give(device, 0) : kNoContext; }

// MindSpore's threads poll these for callbacks and for what kernels print, of which there are none.
aclError aclrtProcessReport(int32_t) {
  usleep(100'000);
  return kTimeout;
}
aclError acltdtReceiveTensor() {
  constexpr aclError kQueueEmpty = 207013;
  usleep(100'000);
  return kQueueEmpty;
}
aclError acltdtQueryChannelSize(void *, size_t *size) { return Give(size, 0); }
void *acltdtCreateChannelWithCapacity() { return &a_handle; }
void *acltdtCreateDataset() { return &a_handle; }
void *aclrtAllocatorCreateDesc() { return &a_handle; }
}

bool Is950() { return std::strstr(aclrtGetSocName(), "950") != nullptr; }

}  // namespace cann
