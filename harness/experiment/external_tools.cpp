#include "experiment/trial.hpp"

namespace pest {

const std::vector<ExternalTool>& external_tools() {
    static const std::vector<ExternalTool> tools;
    return tools;
}

} // namespace pest
