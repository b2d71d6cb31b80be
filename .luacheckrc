std = "lua54"
max_line_length = 120
exclude_files = { "target", "**/node_modules", "tests/formats/contest-python-v2/bots/typo.lua" }

-- The host's names and the script's own, from the generated reference. Only the host's have a price.
globals, read_globals = {}, {}
for line in io.lines("docs/api.md") do
  local names = line:match("^| `[%w_]+%(%)` | [^|]* |$") and globals or read_globals
  names[#names + 1] = line:match("^| `([%w_]+)")
end

files["scripts/kits/lua/minos_*.lua"] = { allow_defined_top = true, ignore = { "121", "131", "212" } }
-- These misbehave on purpose, mostly in one line.
files["tests/runaway"] = { globals = { "keep" }, max_line_length = false, ignore = { "2..", "3..", "5.." } }
files["tests/sandbox/slow"] = { ignore = { "2..", "5.." } }
