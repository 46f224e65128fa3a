#include "generate/workbench.hpp"

#include "execute/input_model.hpp"
#include "transform/call_sequence.hpp"

#include <mutex>

namespace pest {
namespace {

// Made by the first thread that asks, and tried again if that fails.
template <class Value> class MadeOnce {
  public:
    template <class Make> const Value& get(Make make) {
        const std::lock_guard lock(mutex_);
        if (!value_)
            value_.emplace(make());
        return *value_;
    }

  private:
    std::mutex mutex_;
    std::optional<Value> value_;
};

} // namespace

struct Workbench::Parts {
    std::vector<MadeOnce<Subject>> subjects;
    MadeOnce<std::unique_ptr<InputModel>> model;
    MadeOnce<Signature> signature;
    MadeOnce<std::unique_ptr<Workbench>> call_sequences;
    const Workbench* single_calls = nullptr; // what this one was made from, if it runs call sequences

    explicit Parts(std::size_t variants) : subjects(variants) {}
};

Workbench::Workbench(Module module, Isolation isolation)
    : module_(std::move(module)), isolation_(isolation),
      parts_(std::make_unique<Parts>(module_.variants.size())) {}

Workbench::~Workbench() = default;

const InputModel& Workbench::model() const {
    return *parts_->model.get([&] {
        return runs_call_sequences() ? call_sequence_model(parts_->single_calls->model())
                                     : load_input_model(module_);
    });
}

const Signature& Workbench::signature() const {
    return parts_->signature.get([&] { return signature_of(module_); });
}

const Subject& Workbench::subject(std::size_t variant) const {
    return parts_->subjects.at(variant).get([&] { return build_subject(module_, program(variant)); });
}

Program Workbench::program(std::size_t variant) const {
    if (const Workbench* single = parts_->single_calls)
        return with_call_sequence(single->program(variant), single->signature());
    return variant_program(module_, module_.variants[variant]);
}

const Workbench& Workbench::of_call_sequences() const {
    return *parts_->call_sequences.get([&] {
        auto made = std::make_unique<Workbench>(call_sequence_module(module_, signature()), isolation_);
        made->parts_->single_calls = this;
        return made;
    });
}

bool Workbench::runs_call_sequences() const { return parts_->single_calls != nullptr; }

void Workbench::build(unsigned jobs, const Progress& progress) const {
    std::vector<Subject> subjects = build_variants(module_, jobs, progress);
    for (std::size_t variant = 0; variant < subjects.size(); ++variant)
        parts_->subjects[variant].get([&] { return std::move(subjects[variant]); });
}

} // namespace pest
