#pragma once

#include <memory>

#include "server/native/threads.h"
#include "server/session/transport.h"

namespace earley::inline native {

/// Frames in and out of two descriptors, which may be one. The caller still owns them.
std::unique_ptr<Transport> make_connection(AsioLoop& loop, int input, int output, BackPressure back_pressure);

}  // namespace earley::inline native
