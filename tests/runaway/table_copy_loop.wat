(module (table 100000 funcref) (func (export "step") (result i32) (loop (table.copy (i32.const 1) (i32.const 0) (i32.const 99999)) (br 0)) (i32.const 0)))
