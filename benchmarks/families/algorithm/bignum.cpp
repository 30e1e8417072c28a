#include "families/algorithm/records.hpp"
#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

constexpr std::size_t limbs = 32;

class BignumProduct : public OnRecords<2 * limbs, 2 * limbs> {
 public:
  BignumProduct() : OnRecords("product") {}

 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_bignum.cl"}, {"bignum_product"}, fmt::format("-DLIMBS={}", limbs)};
  }

  // Some factors have runs of ones, along which a carry goes far.
  [[nodiscard]] cl_uint input_word(cl_uint kind, cl_uint word) const override {
    return kind % 4 == 3 && random_below(8, word, kind) != 0 ? CL_UINT_MAX : random_word(word, kind);
  }

  [[nodiscard]] Out answer_to(const In& factors) const override {
    Out product{};
    for (std::size_t j = 0; j < limbs; ++j) {
      std::uint64_t sum = 0;
      for (std::size_t i = 0; i < limbs; ++i) {
        sum = (sum >> 32) + product[i + j] + std::uint64_t{factors[i]} * factors[limbs + j];
        product[i + j] = static_cast<cl_uint>(sum);
      }
      product[limbs + j] = sum >> 32;
    }
    return product;
  }
};

}  // namespace

void add_bignum_product(Family& family) {
  add_algorithm<BignumProduct>(
      family, {"bignum_product", "The product of each pair of 1024-bit numbers in n words, by mul_hi.",
               1 << 24, 1 << 19});
}

}  // namespace clgauge::algorithm
