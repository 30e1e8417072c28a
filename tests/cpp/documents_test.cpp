#include "frontend/documents.hpp"

#include <gtest/gtest.h>

namespace clgauge {
namespace {

std::string first_cell(const std::string& name) {
  const std::string document = csv_document(Json::array({{{"name", name}}}));
  const std::string line = document.substr(document.find('\n') + 1);
  return line.substr(0, line.find(','));
}

TEST(Csv, NoCellIsAFormula) {
  EXPECT_EQ(first_cell("=1+1"), R"("'=1+1")");
  EXPECT_EQ(first_cell("  @sum"), R"("'  @sum")");
  EXPECT_EQ(first_cell("\t-2"), R"("' -2")");
}

TEST(Csv, OtherTextIsOnlyQuoted) { EXPECT_EQ(first_cell(R"(a="b")"), R"("a=""b""")"); }

}  // namespace
}  // namespace clgauge
