#include "generate/strategy_spec.hpp"
#include "testing/fuzzing.hpp"

using namespace pest;

TEST_CASE("fuzz: a strategy as it is typed") {
    const Module module = load_module("triangle");
    testing::fuzz({"random", "R100", "suite:file=a,b.csv", "command:python3 gen.py --a=1,b=2"}, "strategy",
                  [&](const std::string& text) {
                      const StrategySpec spec = parse_strategy(module, text);
                      REQUIRE(spec.kind != nullptr);
                      REQUIRE(spec.parameters.size() == spec.kind->parameters.size());
                  });
}
