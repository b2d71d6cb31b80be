function step()
  local tries = turn()
  assert(tries < 4, "tired")
  return random(4)
end
