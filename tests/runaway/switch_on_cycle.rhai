let m = #{}; let f = || m; m.f = f; switch m { 1 => 1, _ => 2 };
