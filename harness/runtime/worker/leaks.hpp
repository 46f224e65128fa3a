#pragma once

namespace pest::worker {

// Whether leaks kill, and the cell has allocated a block that nothing points to any more. Roots are the
// globals, what the initialisers allocated, a returned string, and the stack unless the subject has returned.
bool has_leak();

} // namespace pest::worker
