#include "judge.hpp"

#include "rules.h"
#include <pest/control.hpp>

#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

// libFuzzer hears of every memcmp and strcmp in the process while this is set. AFL++ has no such variable.
namespace fuzzer {
[[gnu::weak]] extern bool RunningUserCallback;
}

namespace pest::judge {
namespace {

void let_fuzzer_listen(bool listen) {
    if (&fuzzer::RunningUserCallback != nullptr)
        fuzzer::RunningUserCallback = listen;
}

// The environment names a library, or else it stands beside the program.
std::string library_path(const char* variable, const char* name) {
    if (const char* path = std::getenv(variable))
        return path;
    std::array<char, 4096> self{};
    const std::string program(self.data(),
                              std::max<ssize_t>(readlink("/proc/self/exe", self.data(), self.size()), 0));
    return program.substr(0, program.rfind('/') + 1) + name;
}

// Eight bytes for each field, as __pest_call takes them.
bool parse_fields(std::string_view test, const __pest_module_rules& rules, std::string& packed) {
    constexpr std::string_view separators = " \t\n\v\f\r,";
    static std::string field;
    packed.clear();
    for (int number = 0; number < rules.field_count; ++number) {
        test.remove_prefix(std::min(test.find_first_not_of(separators), test.size()));
        field = test.substr(0, test.find_first_of(separators));
        test.remove_prefix(field.size());
        const __pest_field& rule = rules.fields[number];
        char* end = nullptr;
        errno = 0;
        const std::uint64_t bits = rule.real != 0
                                       ? std::bit_cast<std::uint64_t>(std::strtod(field.c_str(), &end))
                                   : field[0] == '-' ? std::strtoll(field.c_str(), &end, 10)
                                                     : std::strtoull(field.c_str(), &end, 10);
        const long double value = rule.real != 0 ? std::bit_cast<double>(bits)
                                  : field[0] == '-'
                                      ? static_cast<long double>(static_cast<std::int64_t>(bits))
                                      : static_cast<long double>(bits);
        const bool unbounded_nan = std::isnan(value) && std::isinf(rule.high);
        if (field.empty() || end != field.data() + field.size() || (errno != 0 && rule.real == 0) ||
            !(unbounded_nan || (value >= rule.low && value <= rule.high)))
            return false;
        packed.append(reinterpret_cast<const char*>(&bits), sizeof bits);
    }
    return test.find_first_not_of(separators) == test.npos;
}

Reply reply_of(const Side::Answer& answer) {
    const auto [bits, how] = answer.result;
    const auto integer = static_cast<std::int64_t>(bits);
    if (how == __pest_real)
        return {0, std::bit_cast<double>(bits), answer.text, answer.output};
    return {integer, how == __pest_negative ? static_cast<double>(integer) : static_cast<double>(bits),
            answer.text, answer.output};
}

class Judge {
  public:
    void judge(std::string_view test) {
        const std::size_t nul = rules_.form == __pest_c_string ? test.find('\0') : test.npos;
        if (nul != test.npos && !may_cut_test())
            return;
        running = test = test.substr(0, nul);
        if (!on_input())
            return;
        const bool fields = rules_.form == __pest_fields;
        if (fields && !parse_fields(test, rules_, packed_))
            return on_invalid();
        const std::string_view argument = fields ? packed_ : test;
        if (rules_.verify_replies != 1) {
            oracle_.call(call_oracle_, argument, {.limit = rules_.seconds}, expected_);
            if (expected_.failed())
                return on_invalid();
        }
        const double patience = rules_.verify_replies != 1 ? rules_.slowdown * Side::last_call_seconds() : 0;
        let_fuzzer_listen(true);
        variant_.call(call_variant_, argument,
                      {patience, rules_.seconds + patience, [] { on_slow(running); }}, given_);
        let_fuzzer_listen(false);
        if (given_.result.__pest_how == __pest_refused)
            on_invalid();
        else if (given_.failed() || !(verify_ != nullptr ? verified(test) : same_answers()))
            on_report(test);
    }

  private:
    static inline std::string_view running;

    bool verified(std::string_view test) {
        const std::array replies{Reply{.text = test}, reply_of(expected_), reply_of(given_)};
        oracle_.call(verify_, {reinterpret_cast<const char*>(replies.data()), sizeof replies},
                     {.limit = rules_.seconds}, verdict_);
        return verdict_.failed() || verdict_.result.__pest_bits != 0;
    }

    bool same_answers() const {
        if (expected_.text != given_.text || expected_.output != given_.output)
            return false;
        if (expected_.result.__pest_how != __pest_real && given_.result.__pest_how != __pest_real)
            return expected_.result.__pest_how == given_.result.__pest_how &&
                   expected_.result.__pest_bits == given_.result.__pest_bits;
        const double expected = reply_of(expected_).real;
        const double given = reply_of(given_).real;
        return expected == given || (std::isnan(expected) && std::isnan(given)) ||
               std::fabs(expected - given) <= rules_.absolute + rules_.relative * std::fabs(expected);
    }

    Side oracle_{library_path("PEST_FUZZ_ORACLE", "oracle.so").c_str()};
    Side variant_{library_path("PEST_FUZZ_VARIANT", "variant.so").c_str()};
    const __pest_module_rules rules_ =
        *static_cast<const __pest_module_rules*>(oracle_.symbol("__pest_rules"));
    Side::Entry call_oracle_ = reinterpret_cast<Side::Entry>(oracle_.symbol("__pest_call"));
    Side::Entry call_variant_ = reinterpret_cast<Side::Entry>(variant_.symbol("__pest_call"));
    Side::Entry verify_ = reinterpret_cast<Side::Entry>(oracle_.symbol("__pest_verify"));
    std::string packed_;
    Side::Answer expected_, given_, verdict_;
};

Judge* the_judge = nullptr;

} // namespace

[[gnu::weak]] bool may_cut_test() { return false; }
[[gnu::weak]] bool on_input() { return true; }
[[gnu::weak]] void on_invalid() {}
[[gnu::weak]] void on_slow(std::string_view) {}
[[gnu::weak]] void on_report(std::string_view) {
    std::fputs("The variant fails on this input.\n", stderr);
    let_fuzzer_listen(true);
    std::abort();
}

} // namespace pest::judge

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    pest::judge::the_judge = new pest::judge::Judge;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    pest::judge::let_fuzzer_listen(false);
    pest::judge::the_judge->judge({reinterpret_cast<const char*>(data), size});
    return 0;
}
