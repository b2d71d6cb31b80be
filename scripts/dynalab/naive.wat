;; Runner: takes today's shortest path, and hopes that it is still there tomorrow.
;; Legal in every preset. With helpers, all of it is route_shortest(position(), cell_count() - 1).
(module
  (import "minos" "cell_count" (func $cell_count (result i32)))
  (import "minos" "dimensions" (func $dimensions (result i32)))
  (import "minos" "neighbor" (func $neighbor (param i32 i32) (result i32)))
  (import "minos" "is_wall" (func $is_wall (param i32) (result i32)))
  (import "minos" "position" (func $position (result i32)))
  (import "minos" "route_add" (func $route_add (param i32)))

  ;; Eight bytes for each cell: its rank, then one place in the search's queue.
  ;; A rank is 1 + the steps to the exit, or 0 where there is no way.
  (memory (export "memory") 0)

  (func $slot (param $index i32) (result i32)
    (i32.shl (local.get $index) (i32.const 3)))

  (func $rank (param $cell i32) (result i32)
    (if (result i32) (i32.lt_s (local.get $cell) (i32.const 0))
      (then (i32.const -1))
      (else (i32.load (call $slot (local.get $cell))))))

  ;; Breadth-first from the exit.
  (func $rank_cells (param $exit i32)
    (local $head i32) (local $tail i32) (local $cell i32) (local $dir i32) (local $next i32)
    (memory.fill (i32.const 0) (i32.const 0) (call $slot (call $cell_count)))
    (i32.store (call $slot (local.get $exit)) (i32.const 1))
    (i32.store offset=4 (i32.const 0) (local.get $exit))
    (loop $queue
      (local.set $cell (i32.load offset=4 (call $slot (local.get $head))))
      (local.set $dir (i32.mul (call $dimensions) (i32.const 2)))
      (loop $directions
        (local.set $dir (i32.sub (local.get $dir) (i32.const 1)))
        (local.set $next (call $neighbor (local.get $cell) (local.get $dir)))
        (block $skip
          (br_if $skip (call $rank (local.get $next)))
          (br_if $skip (call $is_wall (local.get $next)))
          (i32.store (call $slot (local.get $next)) (i32.add (call $rank (local.get $cell)) (i32.const 1)))
          (local.set $tail (i32.add (local.get $tail) (i32.const 1)))
          (i32.store offset=4 (call $slot (local.get $tail)) (local.get $next)))
        (br_if $directions (local.get $dir)))
      (br_if $queue (i32.le_u (local.tee $head (i32.add (local.get $head) (i32.const 1))) (local.get $tail)))))

  (func (export "step")
    (local $exit i32) (local $cell i32) (local $dir i32) (local $next i32)
    (local.set $exit (i32.sub (call $cell_count) (i32.const 1)))
    (if (i32.eqz (memory.size))
      (then (drop (memory.grow (i32.add (i32.div_u (local.get $exit) (i32.const 8192)) (i32.const 1))))))
    (call $rank_cells (local.get $exit))

    ;; A runner is always joined to the exit, so some neighbour is one step nearer.
    (local.set $cell (call $position))
    (loop $descend
      (local.set $next (call $neighbor (local.get $cell) (local.get $dir)))
      (if (i32.eq (call $rank (local.get $next)) (i32.sub (call $rank (local.get $cell)) (i32.const 1)))
        (then (call $route_add (local.get $dir)) (local.set $cell (local.get $next)) (local.set $dir (i32.const 0)))
        (else (local.set $dir (i32.add (local.get $dir) (i32.const 1)))))
      (br_if $descend (i32.ne (local.get $cell) (local.get $exit))))))
