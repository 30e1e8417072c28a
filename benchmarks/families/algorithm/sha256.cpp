#include <algorithm>
#include <bit>
#include <boost/math/special_functions/prime.hpp>

#include "families/algorithm/records.hpp"
#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

// The host follows FIPS 180-4 to the letter, and derives the constants that the kernel has as tables.
class Sha256 : public OnRecords<16, 8> {
 public:
  Sha256() : OnRecords("hash") {}

 protected:
  [[nodiscard]] Code code() const override { return {{"algorithm_sha256.cl"}, {"sha256"}}; }

  [[nodiscard]] Out answer_to(const In& message) const override {
    Out state{};
    for (unsigned i = 0; i < state.size(); ++i) state[i] = fraction_bits(std::sqrt(boost::math::prime(i)));
    In padding = {0x80000000};
    padding.back() = 8 * sizeof(message);
    return compress(compress(state, message), padding);
  }

 private:
  static cl_uint fraction_bits(double root) {
    return static_cast<cl_uint>(std::ldexp(root - std::floor(root), 32));
  }

  static Out compress(Out state, const In& block) {
    using std::rotr;
    std::array<cl_uint, 64> w{};
    std::ranges::copy(block, w.begin());
    for (unsigned t = 16; t < w.size(); ++t) {
      w[t] = (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
             (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
    }
    Out working = state;
    for (unsigned t = 0; t < w.size(); ++t) {
      const auto [a, b, c, d, e, f, g, h] = working;
      const cl_uint t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                         fraction_bits(std::cbrt(boost::math::prime(t))) + w[t];
      const cl_uint t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      working = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (unsigned i = 0; i < state.size(); ++i) state[i] += working[i];
    return state;
  }
};

}  // namespace

void add_sha256(Family& family) {
  add_algorithm<Sha256>(family, {"sha256", "SHA-256 of each 64-byte message in n words.", 1 << 24, 1 << 19});
}

}  // namespace clgauge::algorithm
