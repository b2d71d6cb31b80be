;; Computes a Fibonacci number by 57,313 calls.
(module
  (func $fibonacci (param $n i32) (result i32)
    (if (i32.lt_u (local.get $n) (i32.const 2)) (then (return (local.get $n))))
    (i32.add
      (call $fibonacci (i32.sub (local.get $n) (i32.const 1)))
      (call $fibonacci (i32.sub (local.get $n) (i32.const 2)))))
  (func (export "step") (result i32)
    (i32.sub (call $fibonacci (i32.const 22)) (i32.const 17712))))
