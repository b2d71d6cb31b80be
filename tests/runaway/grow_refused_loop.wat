(module (memory 1 1) (func (export "step") (result i32) (loop (drop (memory.grow (i32.const 1))) (br 0)) (i32.const 0)))
