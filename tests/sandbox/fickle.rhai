// Moves by everything that could differ from run to run: key order, closures' names, sort ties, maths and fuel.
let keys = #{};
for index in 0..40 { keys[`key${index * 7919 % 101}`] = index; }

fn step() {
    let ties = [];
    for index in 0..100 { ties.push(#{ rank: index % 3, index: index }); }
    ties.sort(|a, b| a.rank - b.rank);
    let text = `${keys.keys()} ${ties.map(|tie| tie.index)} ${|x| x + 1} ${0.0 / 0.0} ${sin(turn().to_float())}`;
    text += fuel_left();
    let sum = random(1000);
    for letter in text { sum = (sum * 31 + letter.to_int()) % 1000003; }
    sum % 4
}
