(module (func $f (export "step") (result i32) (return_call $f)))
