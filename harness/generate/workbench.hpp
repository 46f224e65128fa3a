// A module with what experiments on it need, each part built on first use. Any number of threads may share
// it.
#pragma once

#include "execute/batch.hpp"

#include <pest/choices.hpp>

namespace pest {

class Workbench {
  public:
    // What stands in for the module's own variants and input model.
    struct StandIns {
        std::function<Program(std::size_t variant)> program;
        std::function<std::unique_ptr<InputModel>()> model;
    };

    explicit Workbench(Module module, Isolation isolation = Isolation::automatic, StandIns stand_ins = {});
    ~Workbench();

    const Module& module() const { return module_; }
    Isolation isolation() const { return isolation_; }

    const Signature& signature() const;
    const InputModel& model() const;
    const Subject& subject(std::size_t variant) const; // an index into module().variants

    Program program(std::size_t variant) const;

    // Builds every variant now, in parallel.
    void build(unsigned jobs, const Progress& progress = {}) const;

  private:
    struct Parts;
    Module module_;
    Isolation isolation_;
    StandIns stand_ins_;
    std::unique_ptr<Parts> parts_;
};

} // namespace pest
