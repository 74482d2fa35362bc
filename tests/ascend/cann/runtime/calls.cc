// Answers calls one at a time, and keeps what the tests ask about: refusals and launches.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime/runtime.h"

namespace cann {
namespace {

// Never destroyed: MindSpore makes calls while the process exits.
auto &mutex = *new std::recursive_mutex;
auto &refusals = *new std::string, &launches = *new std::string, &recent_error = *new std::string;
auto &log = *new std::string;

thread_local aclError last_error = ACL_SUCCESS;

const char *Take(std::string &lines) {
  const std::lock_guard lock(mutex);
  thread_local std::string taken;
  taken = std::exchange(lines, "");
  return taken.c_str();
}

}  // namespace

aclError Answer(const std::string &call, const std::function<void()> &body) {
  const std::lock_guard lock(mutex);
  try {
    body();
    return ACL_SUCCESS;
  } catch (const Refusal &refusal) {
    recent_error = call + ": " + refusal.what();
    refusals += recent_error + "\n";
    std::fprintf(stderr, "The stand-in CANN runtime refuses %s\n", recent_error.c_str());
    return last_error = refusal.code;
  }
}

void Launch(aclrtStream stream, const std::string &description, Task kernel) {
  static const bool verbose = std::getenv("STAND_IN_VERBOSE") != nullptr;
  if (verbose) std::printf("launch: %s\n", description.c_str()), std::fflush(stdout);
  launches += description + "\n";
  Enqueue(stream, std::move(kernel));
}

void Log(const std::string &name, const std::vector<std::vector<int64_t>> &shapes, const std::string &fields) {
  std::string list;
  for (const auto &shape : shapes) {
    list += list.empty() ? "[" : ",[";
    for (const int64_t length : shape) list += (list.back() == '[' ? "" : ",") + std::to_string(length);
    list += "]";
  }
  const std::lock_guard lock(mutex);
  log += "{\"name\":\"" + name + "\",\"shapes\":[" + list + "]," + fields + "}\n";
}

extern "C" {

const char *aclGetRecentErrMsg() { return Take(recent_error); }

aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(last_error, ACL_SUCCESS); }

// A line for each since the last time.
const char *stand_in_take_refusals() { return Take(refusals); }
const char *stand_in_take_log() { return Take(log); }
const char *stand_in_take_launches() { return Take(launches); }

// What stubs.py makes of a call that is not modelled.
aclError stand_in_lacks(const char *call) {
  return Answer(call, [] { throw Refusal(kUnsupported, "the stand-in does not model this call"); });
}
}

}  // namespace cann
