// The parts of hunt that an ablation turns off.
#pragma once

namespace pest::hunt {

struct Parts {
    bool tempers, feedback, values, operands, pairs, shrinking, bytes;
};

} // namespace pest::hunt
