#include "generate/workbench.hpp"

#include "execute/input_model.hpp"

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

    explicit Parts(std::size_t variants) : subjects(variants) {}
};

Workbench::Workbench(Module module, Isolation isolation, StandIns stand_ins)
    : module_(std::move(module)), isolation_(isolation), stand_ins_(std::move(stand_ins)),
      parts_(std::make_unique<Parts>(module_.variants.size())) {}

Workbench::~Workbench() = default;

const InputModel& Workbench::model() const {
    return *parts_->model.get(
        [&] { return stand_ins_.model ? stand_ins_.model() : load_input_model(module_); });
}

const Signature& Workbench::signature() const {
    return parts_->signature.get([&] { return signature_of(module_); });
}

const Subject& Workbench::subject(std::size_t variant) const {
    return parts_->subjects.at(variant).get([&] { return build_subject(module_, program(variant)); });
}

Program Workbench::program(std::size_t variant) const {
    return stand_ins_.program ? stand_ins_.program(variant)
                              : variant_program(module_, module_.variants[variant]);
}

void Workbench::build(unsigned jobs, const Progress& progress) const {
    std::vector<Subject> subjects = build_variants(module_, jobs, progress);
    for (std::size_t variant = 0; variant < subjects.size(); ++variant)
        parts_->subjects[variant].get([&] { return std::move(subjects[variant]); });
}

} // namespace pest
