#include "base/formatted.hpp"

namespace cu2cl {

std::string apply_format(fmt::string_view format, fmt::format_args values) { return fmt::vformat(format, values); }

}  // namespace cu2cl
