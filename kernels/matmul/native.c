/* The module kernels.matmul.native, whose functions are described in native.lua. */
#include <lauxlib.h>

#include "base/lua_array.h"
#include "base/lua_json.h"
#include "kernels/matmul/matmul.h"
#include "kernels/native.h"

static size_t check_side(lua_State *lua, int index)
{
    const lua_Integer side = luaL_checkinteger(lua, index);

    luaL_argcheck(lua, side >= 1 && side <= INT32_MAX, index, "a side is from 1 to 2^31 - 1");
    return (size_t)side;
}

/* The arguments m, n, k, a, b. */
static struct product check_factors(lua_State *lua)
{
    struct product product = { .m = check_side(lua, 1), .n = check_side(lua, 2), .k = check_side(lua, 3) };

    product.a = lua_check_elements(lua, 4, ELEMENT_F32, product.m * product.k);
    product.b = lua_check_elements(lua, 5, ELEMENT_F32, product.k * product.n);
    return product;
}

static int multiply(lua_State *lua)
{
    struct product product = check_factors(lua);
    const bool is_parallel = lua_toboolean(lua, 6);

    product.c = lua_new_array(lua, ELEMENT_F32, product.m * product.n)->data;
    matmul_cpu(&product, is_parallel);
    return 1;
}

static int check(lua_State *lua)
{
    struct product product = check_factors(lua);

    product.c = lua_check_elements(lua, 6, ELEMENT_F32, product.m * product.n);
    return lua_push_json_new(lua, matmul_check(&product, (uint64_t)luaL_checkinteger(lua, 7)));
}

int matmul_native(lua_State *lua)
{
    static const luaL_Reg functions[] = { { "multiply", multiply }, { "check", check }, { NULL, NULL } };

    luaL_newlib(lua, functions);
    return 1;
}
