/* SPDX-License-Identifier: MIT */
#include "core/state/registry.h"

struct profi_registry profi_registry = {.events.arena = &profi_registry.arena,
					.stages.arena = &profi_registry.arena,
					.classes.arena = &profi_registry.arena,
					.keys.arena = &profi_registry.arena,
					.texts.arena = &profi_registry.arena,
					.places.arena = &profi_registry.arena};
