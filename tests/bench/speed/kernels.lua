-- The same three kernels as kernels.rhai and kernels.c, on a 100 x 100 grid.
-- luacheck: globals bfs dijkstra gcds

function bfs()
  local distance, queue, steps, head, tail, sum = {}, { 0 }, { -1, -100, 1, 100 }, 1, 1, 0
  for cell = 0, 9999 do distance[cell] = -1 end
  distance[0] = 0
  while head <= tail do
    local cell = queue[head]
    head, sum = head + 1, sum + distance[cell]
    for dir = 1, 4 do
      local other = cell + steps[dir]
      if other >= 0 and other < 10000 and other * other % 1009 > 200 and distance[other] < 0 then
        distance[other], tail = distance[cell] + 1, tail + 1
        queue[tail] = other
      end
    end
  end
  return sum
end

function dijkstra()
  local arrival, heap, steps, size, sum = {}, { 0 }, { -1, -100, 1, 100 }, 1, 0
  for cell = 0, 9999 do arrival[cell] = 100000 end
  arrival[0] = 0
  while size > 0 do
    local top, last, hole = heap[1], heap[size], 1
    size = size - 1
    while hole * 2 <= size do
      local child = hole * 2
      if child < size and heap[child + 1] < heap[child] then child = child + 1 end
      if heap[child] >= last then break end
      heap[hole], hole = heap[child], child
    end
    heap[hole] = last
    local time, cell = top >> 14, top & 16383
    if time == arrival[cell] then
      sum = sum + time
      for dir = 1, 4 do
        local other = cell + steps[dir]
        if other >= 0 and other < 10000 then
          local period = (cell + other) % 7 + 1
          local at = (time // period + 1) * period
          if at < arrival[other] then
            local key = at << 14 | other
            arrival[other], size = at, size + 1
            hole = size
            while hole > 1 and heap[hole >> 1] > key do heap[hole], hole = heap[hole >> 1], hole >> 1 end
            heap[hole] = key
          end
        end
      end
    end
  end
  return sum
end

function gcds()
  local sum = 0
  for first = 1, 200 do
    for second = 1, 200 do
      local a, b = first, second
      while b ~= 0 do a, b = b, a % b end
      sum = sum + a
    end
  end
  return sum
end
