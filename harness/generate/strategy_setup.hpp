// The harness's side of pest::Setup.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"

namespace pest {

class StrategySetup final : public Setup {
  public:
    StrategySetup(const Workbench& bench, const StrategySpec& spec, const InputModel* model)
        : bench(bench), spec(spec), model_(model) {}

    const InputModel& model() const override { return model_ != nullptr ? *model_ : bench.model(); }
    std::string text(std::string_view name) const override;
    std::int64_t integer(std::string_view name, std::int64_t low, std::int64_t high) const override;
    double real(std::string_view name, double low, double high) const override;
    std::unique_ptr<Strategy> suite(std::string_view name) const override;
    [[noreturn]] void refuse(const std::string& why) const override;

    const Workbench& bench;
    const StrategySpec& spec;

  private:
    const InputModel* model_;
};

} // namespace pest
