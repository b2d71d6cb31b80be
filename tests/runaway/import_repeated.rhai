loop { try { import "main" as m; } catch { } }
