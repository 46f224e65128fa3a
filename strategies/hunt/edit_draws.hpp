// Edits of a test's draws. Replayed through the input model, the result is still well-formed.
#pragma once

#include "dictionary.hpp"

namespace pest::hunt {

// Every edit needs a script that is not empty.
struct ScriptEditor {
    Draws& script;
    LastEdit& last;
    const Draws& donor;
    const Dictionary& dictionary;
    Random& random;
};

void edit_script(ScriptEditor& editor);

// Makes it likely that the operands become equal, or just fail to.
void aim_script(ScriptEditor& editor, const Aim& aim);

} // namespace pest::hunt
