// Turns ptrace stops into calls of a watcher's hooks.
#pragma once
#include <sys/types.h>

#include "watcher.h"

void tracer_attach(pid_t child);
// Handles what wait reported for a task, and lets it go on.
void tracer_handle(const struct watcher *watcher, pid_t task, int status);
