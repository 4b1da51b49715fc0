/* native.h - the C half of each built-in family. kernels/NAME/native.c defines NAME_native(), which opens
 * the Lua module kernels.NAME.native; the Makefile lists those that exist. */
#ifndef WARPLAB_NATIVE_H
#define WARPLAB_NATIVE_H
#include <lua.h>

#include "registry.h"

#define DECLARE_NATIVE(family) int family##_native(lua_State *lua);
NATIVE_FAMILIES(DECLARE_NATIVE)
#endif
