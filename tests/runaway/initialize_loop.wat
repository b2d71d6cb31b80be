(module (func (export "_initialize") (loop (br 0))) (func (export "step") (result i32) (i32.const 0)))
