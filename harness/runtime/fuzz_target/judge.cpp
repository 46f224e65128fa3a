// An exported fuzz target, which aborts on an input that the variant fails.
#include "runtime/judge/rules.hpp"
#include "side.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace pest::fuzz {
namespace {

class Judge {
  public:
    bool fails(std::string_view test) {
        packed_.clear();
        if (judge::append_arguments(test, rules_.signature, packed_) ||
            !judge::within_domain(packed_, rules_))
            return false;
        const bool sized = judge::is_sized(rules_.signature);
        oracle_.call(call_oracle_, packed_, sized, {.limit = rules_.seconds}, expected_);
        const double limit = std::max(1.0, rules_.slowdown * Side::last_call_seconds());
        if (!answered(expected_))
            return false;
        let_fuzzer_listen(true);
        variant_.call(call_variant_, packed_, sized, {.limit = limit}, given_);
        let_fuzzer_listen(false);
        const bool agree = answered(given_) && judge::difference(expected_.view(), given_.view(),
                                                                 rules_.tolerance) == Reason::none;
        if (verify_ == nullptr)
            return !agree;
        return !(answered(given_) && verifies(test, given_)) && verifies(test, expected_);
    }

  private:
    bool answered(const judge::SavedResult& result) const {
        return judge::failure_of(result.value, false) == Reason::none &&
               std::max(result.text.size(), result.output.size()) <= rules_.output_bytes;
    }

    bool verifies(std::string_view test, const judge::SavedResult& result) {
        const std::string text(test); // with a NUL after it
        const std::array replies{Reply{.text = text}, judge::reply_of(expected_.view()),
                                 judge::reply_of(result.view())};
        oracle_.call(verify_, {reinterpret_cast<const char*>(replies.data()), sizeof replies}, true,
                     {.limit = rules_.seconds}, verdict_);
        return judge::accepted(verdict_.value);
    }

    const judge::Rules& rules_ = *pest_rules();
    Side oracle_{"PEST_FUZZ_ORACLE", "oracle.so"};
    Side variant_{"PEST_FUZZ_VARIANT", "variant.so"};
    Side::Entry call_oracle_ = oracle_.entry("__pest_call");
    Side::Entry call_variant_ = variant_.entry("__pest_call");
    Side::Entry verify_ = oracle_.entry("__pest_verify");
    std::string packed_;
    judge::SavedResult expected_, given_, verdict_;
};

Judge* the_judge = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    the_judge = new Judge;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    let_fuzzer_listen(false);
    if (the_judge->fails({reinterpret_cast<const char*>(data), size})) {
        std::fputs("The variant fails on this input.\n", stderr);
        let_fuzzer_listen(true);
        std::abort();
    }
    return 0;
}

} // namespace pest::fuzz
