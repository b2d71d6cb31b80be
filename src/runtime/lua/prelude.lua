-- Runs in every instance before the script. `require`, in require.rs, works on these tables.
-- luacheck: globals package dofile loadfile warn

dofile, loadfile, warn = nil, nil, nil

package = {
  config = "/\n;\n?\n!\n-\n",
  path = "./?.lua;./?/init.lua",
  cpath = "",
  preload = {},
  searchers = {},
  loaded = { _G = _G, coroutine = coroutine, math = math, string = string, table = table, utf8 = utf8 },
}
package.loaded.package = package
