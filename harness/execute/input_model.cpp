#include "execute/input_model.hpp"

#include "compile/subject.hpp"
#include "execute/signature_model.hpp"
#include "execute/user_code.hpp"

#include <pest/tests.hpp>

namespace pest {
namespace {

// Stands between a model and a strategy, which may take every question to be sensible.
class CheckedChoices final : public Choices {
  public:
    CheckedChoices(Choices& answers, const std::string& file) : answers_(answers), file_(file) {}

    std::int64_t draw(const Choice& choice) override {
        if (choice.low > choice.high || ++asked_ > most_questions) [[unlikely]]
            refuse(choice);
        return answers_.draw(choice);
    }

  private:
    static constexpr std::size_t most_questions = std::size_t{1} << 22U;

    [[noreturn]] void refuse(const Choice& choice) const {
        const std::uint32_t line = choice.site >> 8U;
        if (choice.low > choice.high)
            fail("{}:{}: the input model asks for a value from {} to {}, and there is none", file_, line,
                 choice.low, choice.high);
        fail("{}:{}: the input model asks over {} questions for one test; it must end whatever the answers "
             "are",
             file_, line, most_questions);
    }

    Choices& answers_;
    const std::string& file_;
    std::size_t asked_ = 0;
};

class CompiledModel final : public InputModel {
  public:
    explicit CompiledModel(const SourceFile& file)
        : code_(file, UserCode::Role::input_model),
          make_(reinterpret_cast<decltype(make_)>(code_.symbol("_Z9make_testB5cxx11RN4pest7ChoicesE"))) {
        if (make_ == nullptr)
            fail("{}: an input model must include <pest/inputs.hpp> and define "
                 "std::string make_test(pest::Choices& choose)",
                 code_.name());
    }

    std::string make_test(Choices& choose) const override {
        CheckedChoices checked(choose, code_.name());
        try {
            const UserCode::Call call(code_);
            std::string test = make_(checked);
            if (test.size() > max_test_bytes)
                fail("{}: the input model made a test of {} bytes, and the limit is {} MiB", code_.name(),
                     test.size(), max_test_bytes >> 20U);
            return test;
        } catch (const Error&) {
            throw;
        } catch (const std::exception& thrown) {
            fail("{}: the input model threw an exception: {}", code_.name(), thrown.what());
        } catch (...) {
            fail("{}: the input model threw an exception", code_.name());
        }
    }

  private:
    UserCode code_;
    std::string (*make_)(Choices&);
};

} // namespace

std::unique_ptr<InputModel> load_input_model(const Module& module) {
    if (module.inputs && module.domain.empty())
        return std::make_unique<CompiledModel>(*module.inputs);
    return signature_model(signature_of(module), module.domain);
}

} // namespace pest
