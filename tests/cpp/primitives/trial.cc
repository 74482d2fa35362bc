#include "tests/cpp/primitives/trial.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "tests/cpp/primitives/half.h"

namespace gnn::test {
namespace {

Number Get(const Array &array, int64_t i) {
  switch (array.dtype) {
    case DType::kFloat32:
      return array.As<float>()[i];
    case DType::kFloat64:
      return array.As<double>()[i];
    case DType::kFloat16:
    case DType::kBFloat16:
      return HalfFormat(array.dtype).Decode(array.As<uint16_t>()[i]);
    case DType::kInt8:
      return array.As<int8_t>()[i];
    case DType::kUInt8:
      return array.As<uint8_t>()[i];
    case DType::kInt16:
      return array.As<int16_t>()[i];
    case DType::kInt32:
      return array.As<int32_t>()[i];
    default:
      return array.As<int64_t>()[i];
  }
}

void Set(const Array &array, int64_t i, Number value) {
  if (array.dtype == DType::kFloat32) {
    array.As<float>()[i] = value;
  } else if (array.dtype == DType::kFloat64) {
    array.As<double>()[i] = value;
  } else if (IsFloat(array.dtype)) {
    array.As<uint16_t>()[i] = HalfFormat(array.dtype).Encode(value);
  } else {
    const auto bits = static_cast<int64_t>(value);
    const int64_t bytes = SizeOf(array.dtype);
    std::copy_n(reinterpret_cast<const char *>(&bits), bytes, array.As<char>() + i * bytes);
  }
}

void Expect(const char *name, const Array &got, const Numbers &expected, Number relative, Number absolute) {
  Require(got.Count() == static_cast<int64_t>(expected.size()), std::string(name) + " has the wrong size");
  for (size_t i = 0; i < expected.size(); ++i) {
    const Number value = Get(got, i), wanted = expected[i];
    if (std::isnan(wanted) ? std::isnan(value) : value == wanted) continue;
    if (std::isfinite(wanted) && std::abs(value - wanted) <= absolute + relative * std::abs(wanted)) continue;
    Require(false, name + (" of " + Text(got.dtype) + Text(got.shape)) + " has " + Text(value) + " at " + Text(i) +
                       ", not " + Text(wanted));
  }
}

}  // namespace

Numbers ValuesOf(const Array &array) {
  Numbers values(array.Count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = Get(array, i);
  return values;
}

Number Wrapped(__int128 value, DType dtype) { return Get({&value, dtype, {1}}, 0); }

void Require(bool condition, const std::string &what) {
  if (!condition) throw std::runtime_error(what);
}

void ExpectText(const std::string &got, const std::string &expected) {
  Require(got.find(expected) == 0, "got '" + got + "', not '" + expected + "'");
}

void ExpectThrown(ErrorKind kind, const std::string &expected, const std::function<void()> &call) {
  try {
    call();
  } catch (const Error &error) {
    Require(error.kind() == kind, expected + " is of the wrong kind");
    return ExpectText(error.what(), expected);
  }
  Require(false, "nothing threw '" + expected + "'");
}

void ExpectEqual(const char *name, const Array &got, const Numbers &expected) { Expect(name, got, expected, 0, 0); }

void ExpectClose(const char *name, const Array &got, const Numbers &expected, Number scale) {
  if (!IsFloat(got.dtype)) return ExpectEqual(name, got, expected);
  if (got.dtype == DType::kFloat64) return Expect(name, got, expected, 1e-12, 1e-13 * scale);
  const Number rounding = got.dtype == DType::kFloat32 ? 1e-5 : got.dtype == DType::kFloat16 ? 5e-4 : 4e-3;
  Expect(name, got, expected, rounding, 2e-6 * scale);
}

DType Trial::AnyType() {
  return OneIn(2) ? FloatType() : Pick({DType::kInt8, DType::kUInt8, DType::kInt16, DType::kInt32, DType::kInt64});
}

Array Trial::Make(DType dtype, const Shape &shape, const Numbers &values) {
  Array array{nullptr, dtype, shape};
  array.data = input_memory_.emplace_back(device.Allocate(array)).get();
  for (int64_t i = 0, count = array.Count(); i < count; ++i) Set(array, i, values[i % values.size()]);
  return inputs_.emplace_back(array);
}

Array Trial::Random(DType dtype, const Shape &shape, const Numbers &specials) {
  Numbers values(Product(shape, 0, shape.size()));
  const int64_t odds = Pick<int64_t>({3, 50, 5000}) * (IsLarge() ? 1000 : 1);
  for (Number &value : values) {
    if (IsFloat(dtype)) {
      value = !specials.empty() && OneIn(odds) ? specials[Below(specials.size())] : (Below(65) - 32) / 8.0;
    } else {
      const __int128 sign_bit = __int128{1} << (8 * SizeOf(dtype) - 1);
      value = Wrapped(OneIn(odds) ? sign_bit - Below(2) : random_() | 1, dtype);
    }
  }
  return Make(dtype, shape, values);
}

Numbers Trial::Keys(int64_t count, int64_t bound) {
  Numbers keys(count);
  if (count == 0) return keys;
  const int64_t hubs[] = {Below(bound), Below(bound)};
  const bool even = OneIn(2);
  for (Number &key : keys) key = even || OneIn(5) ? Below(bound) : hubs[OneIn(3)];
  return keys;
}

Numbers Trial::Padded(Numbers keys) {
  const int64_t count = keys.size(), odds = Pick<int64_t>({1, 2, 2, 5, 5, 5, 100, 100, INT64_MAX, INT64_MAX});
  const int64_t tail = OneIn(2) ? count - Below(count / 2 + 1) : count;
  for (int64_t i = 0; i < count; ++i) keys[i] = i >= tail || OneIn(odds) ? Pick({-1, -1, -2, -300}) : keys[i];
  return keys;
}

Numbers Trial::Offsets(int64_t segments, int64_t length) {
  const int64_t first = OneIn(3) ? Below(length / 4 + 1) : 0, last = length - (OneIn(3) ? Below(length / 4 + 1) : 0);
  Numbers offsets(segments + 1, 0);
  offsets[0] = first;
  for (const Number key : Keys(segments > 0 ? last - first : 0, segments)) ++offsets[key + 1];
  for (int64_t i = 0; i < segments; ++i) offsets[i + 1] += offsets[i];
  return offsets;
}

void Trial::Corrupt(const Array &index, int64_t bound, bool is_padded) {
  const Number huge = index.dtype == DType::kInt32 ? INT32_MAX : INT64_MAX;
  for (int64_t left = Below(index.Count()); left > 0; --left) Set(index, Below(index.Count()), Below(bound + 1));
  Set(index, Below(index.Count()),
      is_padded ? Pick<Number>({bound + 0.0L, huge}) : Pick<Number>({-1, bound + 1.0L, huge, -huge - 1}));
}

std::string Trial::RunOnEach(const std::vector<Array *> &outputs, const std::function<std::string(int)> &run) {
  std::string first_error;
  for (const int cores : device.core_counts) {
    const bool first = cores == device.core_counts[0];
    std::vector<std::shared_ptr<char[]>> results;
    for (Array *out : outputs) {
      out->data = results.emplace_back(device.Allocate(*out)).get();
      // A byte that the op leaves unwritten differs between the runs.
      std::fill_n(out->As<char>(), out->Bytes(), 0x70 + cores);
    }
    const std::string error = run(cores);
    if (first) first_error = error;
    Require(error == first_error, "the error depends on the cores: '" + first_error + "' or '" + error + "'");
    for (size_t i = 0; !first && error.empty() && i < outputs.size(); ++i) {
      const char *const now = results[i].get(), *const end = now + outputs[i]->Bytes();
      const char *const before = output_memory_[i].get();
      if (std::equal(now, end, before)) continue;
      const int64_t at = (std::mismatch(now, end, before).first - now) / SizeOf(outputs[i]->dtype);
      Require(false, "the bits of " + Text(outputs[i]->dtype) + Text(outputs[i]->shape) + " at " + Text(at) +
                         " depend on the number of cores");
    }
    output_memory_ = std::move(results);
  }
  return first_error;
}

}  // namespace gnn::test
