// Unedited Lua: runs the source in argv[1], calls its `step` argv[2] times, and prints the CPU seconds of the calls.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "lauxlib.h"
#include "lualib.h"

static int door(lua_State *L) {
  for (int index = 1; index <= 3; index++) luaL_checkinteger(L, index);
  lua_pushinteger(L, 0);
  return 1;
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_register(L, "door", door);
  if (argc != 3 || luaL_dostring(L, argv[1])) return 1;
  clock_t start = clock();
  for (long calls = atol(argv[2]); calls > 0; calls--) {
    lua_getglobal(L, "step");
    if (lua_pcall(L, 0, 1, 0) != LUA_OK || lua_tointeger(L, -1) != -1) return 1;
    lua_pop(L, 1);
  }
  printf("%f", (double)(clock() - start) / CLOCKS_PER_SEC);
}
