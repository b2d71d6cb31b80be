(module (import "minos" "print" (func $print (param i32 i32))) (memory (export "memory") 1) (func (export "step") (result i32) (call $print (i32.const -1) (i32.const -1)) (i32.const 0)))
