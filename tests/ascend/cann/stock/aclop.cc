// The legacy interface, which on a real machine compiles each operator at run time.
#include "stock/aclop.h"

#include <deque>
#include <memory>

namespace cann {
namespace {

struct Buffer {
  char *data;
  size_t bytes;
};

auto &Operators() {
  static std::map<std::string, std::pair<Documented, LegacyBody>> operators;
  return operators;
}

aclError Set(Attributes *attributes, const char *name, const Ints &values) {
  (*attributes)[name] = values;
  return ACL_SUCCESS;
}

}  // namespace

bool RegisterLegacy(const char *name, const Documented &documented, LegacyBody body) {
  return Operators().try_emplace(name, documented, body).second;
}

extern "C" {

// A description is a tensor without data.
Tensor *aclCreateTensorDesc(DType dtype, int rank, const int64_t *shape, int /*format*/) {
  return new Tensor(Tensor::Dense(dtype, Ints(shape, shape + rank), nullptr));
}
void aclDestroyTensorDesc(Tensor *description) { delete description; }
size_t aclGetTensorDescNumDims(const Tensor *description) { return description->Rank(); }
aclError aclGetTensorDescDimV2(const Tensor *description, size_t axis, int64_t *length) {
  *length = description->shape[axis];
  return ACL_SUCCESS;
}
size_t aclDataTypeSize(DType dtype) { return Bytes(dtype); }

Buffer *aclCreateDataBuffer(char *data, size_t bytes) { return new Buffer{data, bytes}; }
aclError aclDestroyDataBuffer(Buffer *buffer) {
  delete buffer;
  return ACL_SUCCESS;
}

Attributes *aclopCreateAttr() { return new Attributes; }
aclError aclopSetAttrInt(Attributes *attributes, const char *name, int64_t value) {
  return Set(attributes, name, {value});
}
aclError aclopSetAttrBool(Attributes *attributes, const char *name, uint8_t value) {
  return Set(attributes, name, {value});
}
aclError aclopSetAttrListInt(Attributes *attributes, const char *name, int count, const int64_t *values) {
  return Set(attributes, name, Ints(values, values + count));
}

aclError aclopCompileAndExecute(const char *name, int inputs, Tensor **input_descriptions, Buffer **input_buffers,
                                int outputs, Tensor **output_descriptions, Buffer **output_buffers,
                                const Attributes *attributes, int /*engine*/, int /*compile type*/,
                                const char * /*path*/, aclrtStream stream) {
  const std::string call = std::string("aclop ") + name;
  return AnswerOnDevice(call, [&] {
    const auto found = Operators().find(name);
    Require(found != Operators().end(), kUnsupported, "the stand-in does not compute this operator");
    Require(!IsCapturing(stream), kStreamCaptured, "a legacy kernel cannot be captured");

    // An input on the host is a constant, which the caller may free once this call returns.
    const auto constants = std::make_shared<std::deque<std::vector<char>>>();
    Operands operands;
    const auto gather = [&](int count, Tensor **descriptions, Buffer **buffers) {
      Tensors tensors;
      for (int i = 0; i < count; ++i) {
        if (!descriptions[i] || descriptions[i]->dtype < 0) continue;  // left out
        Tensor &tensor = tensors.emplace_back(*descriptions[i]);
        const auto [data, bytes] = *buffers[i];
        tensor.data = IsDeviceMemory(data) ? data : constants->emplace_back(data, data + bytes).data();
        operands.push_back({tensor});
      }
      return tensors;
    };
    const Tensors in = gather(inputs, input_descriptions, input_buffers);
    const Tensors out = gather(outputs, output_descriptions, output_buffers);
    CheckDTypes(operands, found->second.first);
    LaunchStock(stream, call, operands,
                [in, out, constants, body = found->second.second, given = attributes ? *attributes : Attributes()] {
                  body(in, out, given);
                });
  });
}

// This one also reports the outputs' shapes, which every operator here leaves as they were given.
decltype(aclopCompileAndExecute) aclopCompileAndExecuteV2 __attribute__((alias("aclopCompileAndExecute")));
}

}  // namespace cann
