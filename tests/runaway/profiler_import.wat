(module (import "minos:profiler" "running" (func $refund (param i32))) (func (export "step") (result i32) (loop (call $refund (i32.const 0)) (br 0)) (i32.const 0)))
