// An algorithm in which each work-item turns one record of words into another.
#pragma once

#include <array>

#include "families/algorithm/algorithm.hpp"

namespace clgauge::algorithm {

// The one kernel takes the output, the input and the number of records. Word w of all records lies side by
// side.
template <std::size_t in_words, std::size_t out_words>
class OnRecords : public Algorithm {
 protected:
  using In = std::array<cl_uint, in_words>;
  using Out = std::array<cl_uint, out_words>;

  explicit OnRecords(const char* item_unit) : item_unit_(item_unit) {}

  [[nodiscard]] virtual cl_uint input_word(cl_uint kind, cl_uint word) const {
    return random_word(word, kind);
  }
  [[nodiscard]] virtual Out answer_to(const In& record) const = 0;

  void set_up() override {
    count_ = part_of(divide_up(size(), in_words), 1 << 10);
    declare({.working_set = count_ * (sizeof(In) + sizeof(Out)),
             .items = count_,
             .item_unit = item_unit_,
             .is_slow = true});
    std::vector<In> records(kinds);
    for (cl_uint kind = 0; kind < kinds; ++kind) {
      for (cl_uint word = 0; word < in_words; ++word) records[kind][word] = input_word(kind, word);
      answers_.push_back(answer_to(records[kind]));
    }
    in_ = input<cl_uint>(count_ * in_words, words_of(records));
    out_ = output<cl_uint>(count_ * out_words);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {for_items(count_, code().kernels.front(), out_, in_, count_)};
  }

  void verify() const override { out_.expect(words_of(answers_)); }

 private:
  static constexpr cl_uint kinds = 256;

  [[nodiscard]] auto words_of(const auto& records) const {
    return [&records, count = count_](cl_uint i) { return records[kind_of(i % count, kinds)][i / count]; };
  }

  const char* item_unit_;
  cl_uint count_ = 0;
  Array<cl_uint> in_, out_;
  std::vector<Out> answers_;
};

}  // namespace clgauge::algorithm
