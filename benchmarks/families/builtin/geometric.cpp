// The geometric functions, whose bounds grow with the vector's width.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

using Vector = std::span<const Real>;

Real dot_of(Vector a, Vector b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L); }
Real norm_of(Vector a) { return std::sqrt(dot_of(a, a)); }

std::vector<Real> difference(Vector a, Vector b) {
  std::vector<Real> result(a.size());
  std::transform(a.begin(), a.end(), b.begin(), result.begin(), std::minus());
  return result;
}

// So many ulps, and so many more for each lane.
struct Growing {
  double fixed, per_lane;

  [[nodiscard]] double at(Vector a) const { return fixed + per_lane * static_cast<double>(a.size()); }
};

Growing by_type(const Type& type, Growing half, Growing single, Growing twice) {
  if (type.bits == 16) return half;
  return type.bits == 32 ? single : twice;
}

// The bound of dot() and cross() is absolute. For doubles, too, the specification states it in FLT_EPSILON.
Answer sum_of_products(Real value, const Arguments& in, std::size_t operations) {
  Real largest = 0;
  for (const Vector vector : {in.xs, in.ys}) {
    for (const Real element : vector) largest = std::max(largest, std::abs(element));
  }
  const Real epsilon = Type::floating(std::min(in.type.bits, 32)).ulp(1);
  const Real each = std::max(largest * largest * epsilon, in.type.min_normal());  // a product may underflow
  const bool is_finite = std::isfinite(norm_of(in.xs) + norm_of(in.ys));
  return Answer(value)
      .within(each * operations)
      .only_if(is_finite && in.type.contains(4 * largest * largest));
}

Answer dot_product(const Arguments& in) {
  return sum_of_products(dot_of(in.xs, in.ys), in, 2 * in.xs.size() - 1);
}

Answer cross_product(const Arguments& in) {
  if (in.lane == 3) return Answer(0).either_zero();
  const std::size_t a = (in.lane + 1) % 3, b = (in.lane + 2) % 3;
  return sum_of_products(in.xs[a] * in.ys[b] - in.xs[b] * in.ys[a], in, 3);
}

Answer length_within(Vector a, Growing bound) {
  return Answer(norm_of(a)).within_ulps(bound.at(a)).only_if(std::isfinite(norm_of(a)));
}

Answer length(const Arguments& in) {
  return length_within(in.xs, by_type(in.type, {0.25, 0.5}, {2.75, 0.5}, {5.5, 1}));
}

Answer distance(const Arguments& in) {
  const Real flushed = in.type.has_subnormals ? 0 : 2 * in.type.min_normal();
  return length_within(difference(in.xs, in.ys), by_type(in.type, {0, 2}, {2.5, 2}, {5.5, 2}))
      .within(flushed);
}

Answer direction_within(Vector xs, std::size_t lane, Growing bound) {
  std::vector<Real> a(xs.begin(), xs.end());
  if (std::isinf(norm_of(a))) {
    for (Real& element : a) element = std::isinf(element) ? std::copysign(1, element) : 0 * element;
  }
  return Answer(norm_of(a) == 0 ? a[lane] : a[lane] / norm_of(a)).within_ulps(bound.at(a)).either_zero();
}

Answer normalize(const Arguments& in) {
  return direction_within(in.xs, in.lane, by_type(in.type, {1, 1}, {2, 1}, {4.5, 1}));
}

// The fast functions need not cope with squares that overflow or underflow.
bool has_plain_squares(Vector a) {
  return std::ranges::all_of(
      a, [](Real x) { return x == 0 || (std::abs(x) > 0x1p-60 && std::abs(x) < 0x1p60); });
}

Answer fast_length_of(Vector a, Growing bound) {
  return length_within(a, bound).only_if(has_plain_squares(a));
}

}  // namespace

Functions geometric_functions(const Target& target, int bits) {
  if (!target.floats.contains(bits)) return {};
  const Type type = target.floats.at(bits);
  double ulps = exact;
  if (target.is_embedded && bits != 64) ulps = unbounded;
  Functions functions;
  const auto add = [&](const char* call, Answer (*formula)(const Arguments&),
                       const std::vector<unsigned>& widths = {1, 2, 3, 4}) {
    functions.push_back({call, type, operands_in(call, any_of(type)), formula, ulps, Scope::vector, widths});
  };

  add("dot(x, y)", dot_product);
  add("cross(x, y)", cross_product, {3, 4});
  add("length(x)", length);
  add("distance(x, y)", distance);
  add("normalize(x)", normalize);
  if (bits != 32) return functions;
  add("fast_length(x)", IS(fast_length_of(xs, {8191.5, 1})));
  add("fast_distance(x, y)", IS(fast_length_of(difference(xs, ys), {8191.5, 2})));
  add("fast_normalize(x)", IS(direction_within(xs, lane, {8192, 1}).only_if(has_plain_squares(xs))));
  return functions;
}

}  // namespace clgauge::builtin
