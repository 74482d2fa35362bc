#include "stock/tensor.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/runtime.h"
#include "tests/cpp/primitives/half.h"

namespace cann {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);

struct Format {
  const char *name;
  int64_t bytes;
  Number (*load)(const void *);
  void (*store)(void *, Number);
};

int64_t Wrapped(Number value) { return std::isfinite(value) ? static_cast<int64_t>(static_cast<__int128>(value)) : 0; }

template <class T>
Format Plain(const char *name) {
  return {name, sizeof(T), [](const void *element) -> Number { return *static_cast<const T *>(element); },
          [](void *element, Number value) {
            constexpr bool kWraps = std::is_integral_v<T> && !std::is_same_v<T, bool>;
            *static_cast<T *>(element) = static_cast<T>(kWraps ? Wrapped(value) : value);
          }};
}

template <gnn::DType kHalf>
Format Half(const char *name) {
  using gnn::test::HalfFormat;
  return {
      name, 2,
      [](const void *element) -> Number { return HalfFormat(kHalf).Decode(*static_cast<const uint16_t *>(element)); },
      [](void *element, Number value) { *static_cast<uint16_t *>(element) = HalfFormat(kHalf).Encode(value); }};
}

Format FormatOf(DType dtype) {
  switch (dtype) {
    case kFloat32:
      return Plain<float>("float32");
    case kFloat64:
      return Plain<double>("float64");
    case kFloat16:
      return Half<gnn::DType::kFloat16>("float16");
    case kBFloat16:
      return Half<gnn::DType::kBFloat16>("bfloat16");
    case kInt8:
      return Plain<int8_t>("int8");
    case kUInt8:
      return Plain<uint8_t>("uint8");
    case kInt16:
      return Plain<int16_t>("int16");
    case kInt32:
      return Plain<int32_t>("int32");
    case kInt64:
      return Plain<int64_t>("int64");
    case kBool:
      return Plain<bool>("bool");
  }
  throw Refusal(kUnsupported, "the stand-in does not model dtype " + std::to_string(dtype));
}

bool IsFloat(DType dtype) { return Only(dtype) & (kFloats | Only(kFloat64)); }

template <class Visit>
void Walk(const Tensor &tensor, int64_t axis, char *first, int64_t bytes, const Visit &visit) {
  if (axis == tensor.Rank()) return visit(first);
  for (int64_t i = 0; i < tensor.shape[axis]; ++i) {
    Walk(tensor, axis + 1, first + i * tensor.strides[axis] * bytes, bytes, visit);
  }
}

}  // namespace

std::string Name(DType dtype) { return FormatOf(dtype).name; }
int64_t Bytes(DType dtype) { return FormatOf(dtype).bytes; }
Number Load(DType dtype, const void *element) { return FormatOf(dtype).load(element); }

Number Plus(DType dtype, Number a, Number b) { return IsFloat(dtype) ? a + b : Wrapped(a + b); }
Number Times(DType dtype, Number a, Number b) {
  return IsFloat(dtype) ? a * b : static_cast<int64_t>(static_cast<__int128>(a) * static_cast<__int128>(b));
}
Number Larger(Number a, Number b) { return std::isnan(b) ? b : std::max(a, b); }
Number Smaller(Number a, Number b) { return std::isnan(b) ? b : std::min(a, b); }

Tensor Tensor::Dense(DType dtype, const Ints &shape, void *data) {
  Ints strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
  return {dtype, shape, strides, 0, static_cast<char *>(data)};
}

int64_t Tensor::Size() const { return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies()); }

int64_t Tensor::Axis(int64_t axis) const {
  Require(axis >= -Rank() && axis < Rank(), kInvalidOperand, "an axis is out of range");
  return axis < 0 ? axis + Rank() : axis;
}

Tensor Tensor::Narrow(int64_t axis, int64_t start, int64_t length, int64_t step) const {
  axis = Axis(axis);
  const auto is_inside = [&](int64_t position) { return position >= 0 && position < shape[axis]; };
  Require(length == 0 || (is_inside(start) && is_inside(start + (length - 1) * step)), kInvalidOperand,
          "a position is out of range");
  Tensor view = *this;
  view.offset += start * strides[axis];
  view.shape[axis] = length;
  view.strides[axis] *= step;
  return view;
}

Tensor Tensor::At(int64_t axis, int64_t position) const {
  Tensor view = Narrow(axis, position, 1);
  view.shape.erase(view.shape.begin() + Axis(axis));
  view.strides.erase(view.strides.begin() + Axis(axis));
  return view;
}

Tensor Tensor::Permute(const Ints &axes) const {
  Tensor view = *this;
  for (int64_t i = 0; i < Rank(); ++i) {
    view.shape[i] = shape[Axis(axes.at(i))];
    view.strides[i] = strides[Axis(axes.at(i))];
  }
  return view;
}

Tensor Tensor::Last(const Ints &axes) const {
  Ints order(Rank());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](int64_t axis) {
    return std::none_of(axes.begin(), axes.end(), [&](int64_t moved) { return Axis(moved) == axis; });
  });
  return Permute(order);
}

Tensor Tensor::Broadcast(const Ints &to) const {
  Tensor view{dtype, to, Ints(to.size()), offset, data};
  for (int64_t axis = -Rank(); axis < 0; ++axis) {
    if (Length(axis) == 1) continue;
    Require(Length(axis) == view.Length(axis), kInvalidOperand, "the shapes do not broadcast");
    view.strides[view.Axis(axis)] = strides[Axis(axis)];
  }
  return view;
}

Numbers Tensor::Read() const {
  const Format format = FormatOf(dtype);
  Numbers values;
  Walk(*this, 0, data + offset * format.bytes, format.bytes, [&](char *at) { values.push_back(format.load(at)); });
  return values;
}

void Tensor::Write(const Numbers &values) const {
  Require(static_cast<int64_t>(values.size()) == Size(), kInvalidOperand, "the output has a wrong size");
  const Format format = FormatOf(dtype);
  auto next = values.begin();
  Walk(*this, 0, data + offset * format.bytes, format.bytes, [&](char *at) { format.store(at, *next++); });
}

void Fill(const Tensor &out, Number value) { out.Write(Numbers(out.Size(), value)); }

void Copy(const Tensor &out, const Tensor &x) { out.Write(x.Broadcast(out.shape).Read()); }

void Map(const Tensor &out, const Tensor &x, const std::function<Number(Number)> &function) {
  Numbers values = x.Broadcast(out.shape).Read();
  std::transform(values.begin(), values.end(), values.begin(), function);
  out.Write(values);
}

void Map(const Tensor &out, const Tensor &x, const Tensor &y, const std::function<Number(Number, Number)> &function) {
  Numbers values = x.Broadcast(out.shape).Read();
  std::transform(values.begin(), values.end(), y.Broadcast(out.shape).Read().begin(), values.begin(), function);
  out.Write(values);
}

void Reduce(const Tensor &out, const Tensor &x, const Ints &axes, Number start,
            const std::function<Number(Number, Number)> &fold) {
  const Numbers values = (x.Rank() == 0 ? x : x.Last(axes)).Read();
  Numbers results(out.Size(), start);
  for (size_t i = 0; i < values.size(); ++i) {
    Number &result = results.at(i / (values.size() / results.size()));
    result = fold(result, values[i]);
  }
  out.Write(results);
}

void MapLines(const Tensor &out, const Tensor &x, int64_t axis, const std::function<void(Numbers &)> &change) {
  const Numbers values = x.Last({axis}).Read();
  Numbers results;
  for (auto first = values.begin(); first != values.end(); first += x.Length(axis)) {
    Numbers line(first, first + x.Length(axis));
    change(line);
    results.insert(results.end(), line.begin(), line.end());
  }
  out.Last({axis}).Write(results);
}

}  // namespace cann
