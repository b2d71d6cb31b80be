fn grow() { loop { this += this; } }
let a = [0]; a.grow();
