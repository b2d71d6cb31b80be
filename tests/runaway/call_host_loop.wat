(module (import "minos" "turn" (func $turn (result i32))) (func (export "step") (result i32) (loop (drop (call $turn)) (br 0)) (i32.const 0)))
