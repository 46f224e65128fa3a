// The parts of hunt that an ablation turns off.
#pragma once

namespace pest::hunt {

struct Parts {
    bool skews, feedback, values, operands, bytes;
};

} // namespace pest::hunt
