#pragma once

#include "client/viewer.h"

// Shows the viewer in a window until the user quits or the run is over, then saves the screenshot
// that its options ask for. Needs display_is_available.
bool window_run(Viewer *viewer, const Environment *environment, Error *error);
