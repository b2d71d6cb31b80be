// The same three kernels as kernels.lua.

fn bfs() {
    let distance = [];
    let queue = [0];
    let steps = [-1, -100, 1, 100];
    let head = 0;
    let sum = 0;
    distance.pad(10000, -1);
    distance[0] = 0;
    while head < queue.len() {
        let cell = queue[head];
        head += 1;
        sum += distance[cell];
        for dir in 0..4 {
            let other = cell + steps[dir];
            if other >= 0 && other < 10000 && other * other % 1009 > 200 && distance[other] < 0 {
                distance[other] = distance[cell] + 1;
                queue.push(other);
            }
        }
    }
    sum
}

fn dijkstra() {
    let arrival = [];
    let heap = [0, 0];
    let steps = [-1, -100, 1, 100];
    let size = 1;
    let sum = 0;
    arrival.pad(10000, 100000);
    heap.pad(10000, 0);
    arrival[0] = 0;
    while size > 0 {
        let top = heap[1];
        let last = heap[size];
        let hole = 1;
        size -= 1;
        while hole * 2 <= size {
            let child = hole * 2;
            if child < size && heap[child + 1] < heap[child] { child += 1; }
            if heap[child] >= last { break; }
            heap[hole] = heap[child];
            hole = child;
        }
        heap[hole] = last;
        let time = top >> 14;
        let cell = top & 16383;
        if time != arrival[cell] { continue; }
        sum += time;
        for dir in 0..4 {
            let other = cell + steps[dir];
            if other < 0 || other >= 10000 { continue; }
            let period = (cell + other) % 7 + 1;
            let at = (time / period + 1) * period;
            if at < arrival[other] {
                let key = (at << 14) | other;
                arrival[other] = at;
                size += 1;
                hole = size;
                while hole > 1 && heap[hole >> 1] > key {
                    heap[hole] = heap[hole >> 1];
                    hole >>= 1;
                }
                heap[hole] = key;
            }
        }
    }
    sum
}

fn gcds() {
    let sum = 0;
    for first in 1..=200 {
        for second in 1..=200 {
            let a = first;
            let b = second;
            while b != 0 {
                let rest = a % b;
                a = b;
                b = rest;
            }
            sum += a;
        }
    }
    sum
}
