// The same three kernels as kernels.lua. KERNEL and RESULT are given to the compiler.
static const int steps[4] = {-1, -100, 1, 100};
static int distance[10000], queue[10000], arrival[10000], heap[10000];

int bfs(void) {
  int head = 0, tail = 1, sum = 0;
  for (int cell = 0; cell < 10000; cell++) distance[cell] = -1;
  distance[0] = queue[0] = 0;
  while (head < tail) {
    int cell = queue[head++];
    sum += distance[cell];
    for (int dir = 0; dir < 4; dir++) {
      int other = cell + steps[dir];
      if (other >= 0 && other < 10000 && other * other % 1009 > 200 && distance[other] < 0) {
        distance[other] = distance[cell] + 1;
        queue[tail++] = other;
      }
    }
  }
  return sum;
}

int dijkstra(void) {
  int size = 1, sum = 0;
  for (int cell = 0; cell < 10000; cell++) arrival[cell] = 100000;
  arrival[0] = heap[1] = 0;
  while (size > 0) {
    int top = heap[1], last = heap[size--], hole = 1;
    while (hole * 2 <= size) {
      int child = hole * 2;
      if (child < size && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= last) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = last;
    int time = top >> 14, cell = top & 16383;
    if (time != arrival[cell]) continue;
    sum += time;
    for (int dir = 0; dir < 4; dir++) {
      int other = cell + steps[dir];
      if (other < 0 || other >= 10000) continue;
      int period = (cell + other) % 7 + 1, at = (time / period + 1) * period;
      if (at < arrival[other]) {
        int key = at << 14 | other;
        arrival[other] = at;
        for (hole = ++size; hole > 1 && heap[hole >> 1] > key; hole >>= 1) heap[hole] = heap[hole >> 1];
        heap[hole] = key;
      }
    }
  }
  return sum;
}

int gcds(void) {
  int sum = 0;
  for (int first = 1; first <= 200; first++) {
    for (int second = 1; second <= 200; second++) {
      int a = first, b = second;
      while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
      }
      sum += a;
    }
  }
  return sum;
}

__attribute__((export_name("step"))) int step(void) { return KERNEL() == RESULT ? -1 : 9; }
