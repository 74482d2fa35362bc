// Fills an op's struct from MindSpore's view of its arguments: values (eager), abstracts (compiling) or kernel tensors.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "abstract/abstract_value.h"
#include "generated/ops.h"
#include "ir/kernel_tensor_value.h"
#include "ir/tensor.h"
#include "kernel/common/error.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn {

constexpr std::pair<DType, mindspore::TypeId> kTypeIds[] = {
    {DType::kFloat32, mindspore::kNumberTypeFloat32},   {DType::kFloat16, mindspore::kNumberTypeFloat16},
    {DType::kBFloat16, mindspore::kNumberTypeBFloat16}, {DType::kFloat64, mindspore::kNumberTypeFloat64},
    {DType::kInt8, mindspore::kNumberTypeInt8},         {DType::kUInt8, mindspore::kNumberTypeUInt8},
    {DType::kInt16, mindspore::kNumberTypeInt16},       {DType::kInt32, mindspore::kNumberTypeInt32},
    {DType::kInt64, mindspore::kNumberTypeInt64},       {DType::kBool, mindspore::kNumberTypeBool}};

inline mindspore::TypeId ToTypeId(DType dtype) { return kTypeIds[static_cast<int>(dtype)].second; }

inline Array MakeArray(mindspore::TypeId type, const Shape &shape, void *data = nullptr) {
  for (const auto &[dtype, id] : kTypeIds) {
    if (id == type) return {data, dtype, shape};
  }
  return {data, DType::kOther, shape, mindspore::TypeIdToString(type, true)};
}

// A source of arguments has IsNone, ToArray, ToScalar<T> and ToInts. The last two are empty for a value, or a tuple's
// length, that a graph leaves open.
struct FromValues {
  static bool IsNone(const mindspore::ValuePtr &value) { return value->isa<mindspore::None>(); }
  // The eager binding passes anything that is not a Tensor as the name of its type.
  static Array ToArray(const mindspore::ValuePtr &value) {
    if (const auto *tensor = value->cast_ptr<mindspore::tensor::Tensor>()) {
      return MakeArray(tensor->data_type(), tensor->shape());
    }
    return {nullptr, DType::kOther, {}, value->ToString()};
  }
  template <class T>
  static std::optional<T> ToScalar(const mindspore::ValuePtr &value) {
    return ReadScalar<T>(value);
  }
  static std::optional<Shape> ToInts(const mindspore::ValuePtr &value) {
    if (const auto *packed = value->cast_ptr<mindspore::KernelTensorValue>()) {
      const auto *first = static_cast<const int64_t *>(packed->GetDataPtr());
      return Shape(first, first + packed->GetDataSize() / sizeof(int64_t));
    }
    const auto *tuple = value->cast_ptr<mindspore::ValueSequence>();
    if (tuple == nullptr) return std::nullopt;
    Shape ints;
    for (const auto &item : tuple->value()) ints.push_back(ToScalar<int64_t>(item).value_or(kAnyValue));
    return ints;
  }
};

struct FromAbstracts {
  template <class Pointer>
  static bool IsNone(const Pointer &abstract) {
    return abstract->GetType()->template isa<mindspore::TypeNone>();
  }
  template <class Pointer>
  static Array ToArray(const Pointer &abstract) {
    const mindspore::TypePtr type = abstract->GetType();
    if (const auto *tensor = type->cast_ptr<mindspore::TensorType>()) {
      return MakeArray(tensor->element()->type_id(), abstract->GetShape()->GetShapeVector());
    }
    return {nullptr, DType::kOther, {}, type->ToString()};
  }
  template <class T, class Pointer>
  static std::optional<T> ToScalar(const Pointer &abstract) {
    const mindspore::TypeId type = abstract->GetType()->type_id();
    const mindspore::ValuePtr value = abstract->GetValue();
    if constexpr (std::is_same_v<T, float>) {
      if (type == mindspore::kNumberTypeFloat64) return ReadScalar<double>(value);
    } else if constexpr (std::is_same_v<T, int64_t>) {
      // A size that was read from an int32 Tensor.
      if (type == mindspore::kNumberTypeInt32) return ReadScalar<int32_t>(value);
    }
    return ReadScalar<T>(value);
  }
  template <class Pointer>
  static std::optional<Shape> ToInts(const Pointer &abstract) {
    if (auto ints = FromValues::ToInts(abstract->GetValue())) return ints;
    const mindspore::TypePtr type = abstract->GetType();
    const auto *tuple = type->cast_ptr<mindspore::Tuple>();
    if (tuple == nullptr || tuple->dynamic_len()) return std::nullopt;
    return Shape(tuple->size(), kAnyValue);
  }
};

// Graphs hold a Python float as float32, so every mode does. A float64 kernel should still see 0.2 as 0.2, so this is
// the shortest decimal that rounds to `value`.
inline double AsWritten(float value) {
  char text[32];
  for (int digits = 1; value != 0 && digits < 9; ++digits) {
    std::snprintf(text, sizeof(text), "%.*g", digits, value);
    if (const double decimal = std::strtod(text, nullptr); static_cast<float>(decimal) == value) return decimal;
  }
  return value;
}

template <class From, class Argument, class Field>
void ReadArgument(const Argument &argument, Field &field) {
  if constexpr (std::is_same_v<Field, Array>) {
    field = From::ToArray(argument);
  } else if constexpr (std::is_enum_v<Field> || std::is_same_v<Field, int64_t>) {
    field = static_cast<Field>(From::template ToScalar<int64_t>(argument).value_or(kAnyValue));
  } else if constexpr (std::is_same_v<Field, double>) {
    const std::optional<float> value = From::template ToScalar<float>(argument);
    field = value ? AsWritten(*value) : kAnyFloat;
  } else if constexpr (std::is_same_v<Field, Shape>) {
    field = From::ToInts(argument).value_or(field);
  } else {
    field = From::template ToScalar<Field>(argument).value_or(field);
  }
}

template <class From, class Argument, class Field>
void ReadArgument(const Argument &argument, std::optional<Field> &field) {
  if (!From::IsNone(argument)) ReadArgument<From>(argument, field.emplace());
}

template <class Op, class From, class Argument>
Op ReadArguments(const std::vector<Argument> &arguments) {
  Op op;
  ReadArgument<From>(arguments.at(OpTraits<Op>::kCallerPosition), op.caller);
  size_t next = 0;
  OpTraits<Op>::ForEachArg(op, [&](const char *name, auto &field) {
    const Argument &argument = arguments.at(next++);
    ReadArgument<From>(argument, field);
    if constexpr (std::is_same_v<decltype(field), bool &>) {
      // A flag can decide an output's shape, and bool has no room for "open".
      if (!From::template ToScalar<bool>(argument)) FailValue(op.caller, name, " must be a constant in a graph");
    } else if constexpr (std::is_same_v<decltype(field), Shape &> ||
                         std::is_same_v<decltype(field), std::optional<Shape> &>) {
      if (!From::IsNone(argument) && !From::ToInts(argument)) {
        FailValue(op.caller, name, " must have a constant length in a graph");
      }
    }
  });
  return op;
}

// body(array) for each argument that is present, and each output.
template <class Op, class Body>
void ForEachArray(Op &op, Body &&body) {
  OpTraits<Op>::ForEachArg(op, [&](const char *, auto &field) {
    if constexpr (std::is_same_v<decltype(field), Array &>) {
      body(field);
    } else if constexpr (std::is_same_v<decltype(field), OptionalArray &>) {
      if (field) body(*field);
    }
  });
  for (Array *out : OpTraits<Op>::Outputs(op)) body(*out);
}

// body(output, its position) for each output that the kernel is to size.
template <class Op, class Body>
void ForEachOpenOutput(Op &op, Body &&body) {
  const auto outputs = OpTraits<Op>::SizedOutputs(op);
  for (size_t position = 0; position < outputs.size(); ++position) {
    if (outputs[position] != nullptr && !outputs[position]->HasShape()) body(*outputs[position], position);
  }
}

// MindSpore's compiler and graph executor keep the kind and text of its own exceptions only.
template <class Body>
auto WithMindSporeErrors(Body &&body) {
  try {
    return body();
  } catch (const Error &error) {
    if (error.kind() == ErrorKind::kType) MS_EXCEPTION(mindspore::TypeError) << error.what();
    MS_EXCEPTION(mindspore::ValueError) << error.what();
  }
}

}  // namespace gnn
