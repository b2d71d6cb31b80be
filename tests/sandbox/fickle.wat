;; Moves by the sign and payload of NaNs, which processors choose differently.
(module
  (import "minos" "random" (func $random (param i32) (result i32)))
  (func (export "step") (result i32) (local $zero f64) (local $bits i64)
    (local.set $zero (f64.convert_i32_s (call $random (i32.const 1))))
    (local.set $bits (i64.add
      (i64.popcnt (i64.reinterpret_f64 (f64.div (local.get $zero) (local.get $zero))))
      (i64.popcnt (i64.reinterpret_f64 (f64.add (f64.const -nan:0x123) (local.get $zero))))))
    ;; Two canonical NaNs have 24 bits set.
    (if (i64.ne (local.get $bits) (i64.const 24)) (then unreachable))
    (i32.and (i32.add (i32.wrap_i64 (local.get $bits)) (call $random (i32.const 4))) (i32.const 3))))
