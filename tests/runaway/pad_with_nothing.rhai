let s = "a"; s.pad(10, "");
