;; A first walker: take the open crossing that looks best, and remember where you have been.
;; greedy.lua and greedy.rhai make the same moves.
(module
  (import "minos" "can_move" (func $can_move (param i32) (result i32)))
  (import "minos" "target_visible" (func $target_visible (result i32)))
  (import "minos" "target_dx" (func $target_dx (result i32)))
  (import "minos" "target_dy" (func $target_dy (result i32)))
  (import "minos" "start_dx" (func $start_dx (result i32)))
  (import "minos" "start_dy" (func $start_dy (result i32)))

  ;; The turns spent in each cell, as 256 x 256 words.
  (memory (export "memory") 4)

  ;; The address of a cell's word, by its offset from the start.
  (func $slot (param $dx i32) (param $dy i32) (result i32)
    (i32.or
      (i32.shl (i32.and (i32.sub (local.get $dx) (call $start_dx)) (i32.const 255)) (i32.const 10))
      (i32.shl (i32.and (i32.sub (local.get $dy) (call $start_dy)) (i32.const 255)) (i32.const 2))))

  (func $abs (param $n i32) (result i32)
    (select (local.get $n) (i32.sub (i32.const 0) (local.get $n)) (i32.ge_s (local.get $n) (i32.const 0))))

  ;; Lower is better. Wear pushes the walker out of dead ends, and around the maze while it sees no target.
  (func $cost (param $dx i32) (param $dy i32) (result i32)
    (i32.add
      (i32.load (call $slot (local.get $dx) (local.get $dy)))
      (if (result i32) (call $target_visible)
        (then (i32.mul (i32.const 8) (i32.add
          (call $abs (i32.sub (call $target_dx) (local.get $dx)))
          (call $abs (i32.sub (call $target_dy) (local.get $dy))))))
        (else (i32.const 0)))))

  (func (export "step") (result i32)
    (local $here i32) (local $best i32) (local $lowest i32) (local $dir i32) (local $cost i32)
    (local.set $here (call $slot (i32.const 0) (i32.const 0)))
    (i32.store (local.get $here) (i32.add (i32.load (local.get $here)) (i32.const 1)))

    (local.set $best (i32.const -1))
    (local.set $lowest (call $cost (i32.const 0) (i32.const 0)))
    (loop $directions
      ;; For directions 0 to 3, dx is (dir - 1) rem 2 and dy is (dir - 2) rem 2.
      (local.set $cost (call $cost
        (i32.rem_s (i32.sub (local.get $dir) (i32.const 1)) (i32.const 2))
        (i32.rem_s (i32.sub (local.get $dir) (i32.const 2)) (i32.const 2))))
      (if (i32.and (call $can_move (local.get $dir)) (i32.lt_s (local.get $cost) (local.get $lowest)))
        (then (local.set $best (local.get $dir)) (local.set $lowest (local.get $cost))))
      (br_if $directions (i32.lt_u (local.tee $dir (i32.add (local.get $dir) (i32.const 1))) (i32.const 4))))
    (local.get $best)))
