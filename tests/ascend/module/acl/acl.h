// The few calls of the CANN runtime that kernel/pyboost/ascend makes. ../acl.cc answers them.
#pragma once

#include <cstddef>
#include <cstdint>

using aclError = int;
using aclrtStream = void *;
using aclrtEvent = void *;

constexpr aclError ACL_SUCCESS = 0;
constexpr uint32_t ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2;

enum aclrtDevAttr { ACL_DEV_ATTR_VECTOR_CORE_NUM };
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST };
enum aclrtMemcpyKind { ACL_MEMCPY_DEVICE_TO_HOST };
enum aclrtEventRecordedStatus { ACL_EVENT_RECORDED_STATUS_NOT_READY, ACL_EVENT_RECORDED_STATUS_COMPLETE };

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value);
aclError aclrtMalloc(void **memory, size_t bytes, aclrtMemMallocPolicy policy);
aclError aclrtMallocHost(void **memory, size_t bytes);
aclError aclrtMemsetAsync(void *memory, size_t capacity, int32_t value, size_t bytes, aclrtStream stream);
aclError aclrtMemcpyAsync(void *to, size_t capacity, const void *from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream);
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status);
aclError aclrtSynchronizeStream(aclrtStream stream);
