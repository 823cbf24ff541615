# SPDX-License-Identifier: MIT
# The hooks of -finstrument-functions. A program draws them from an archive only if it calls them.

CORE_OBJECTS += $(call module_objects,functions)
