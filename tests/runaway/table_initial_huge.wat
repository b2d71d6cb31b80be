(module (table 4000000000 funcref) (func (export "step") (result i32) (i32.const 0)))
