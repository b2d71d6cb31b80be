//! The keepers' scores of versions 1 and 2, which stored results and replays keep.

/// A runner, as one keeper sees it.
pub struct Rival {
    pub placing: f64,
    /// Its time in this keeper's labyrinth.
    pub time: f64,
}

/// Version 1: the rivals' mean time over the best rival's.
pub fn mean_over_best(rivals: &[Rival]) -> f64 {
    let times = || rivals.iter().map(|rival| rival.time);
    match times().reduce(f64::min) {
        Some(best) if best > 0.0 => times().sum::<f64>() / rivals.len() as f64 / best,
        _ => 0.0,
    }
}

/// Version 2: the median time of the worse half of the rivals, over that of the better half. A middle one
/// is in neither.
pub fn separation(mut rivals: Vec<Rival>) -> f64 {
    if rivals.len() < 2 {
        return 1.0;
    }
    rivals.sort_by(|one, other| one.placing.total_cmp(&other.placing));
    let worse = median_of_first_half(&rivals);
    rivals.reverse();
    worse / median_of_first_half(&rivals)
}

/// The median time of the first half of the rivals. Those that tie for the half's last places share
/// them equally, so that their order cannot matter.
fn median_of_first_half(rivals: &[Rival]) -> f64 {
    let places = rivals.len() / 2;
    let is_on_the_edge = |rival: &&Rival| rival.placing == rivals[places - 1].placing;
    let inside = rivals.iter().take_while(|rival| !is_on_the_edge(rival));
    let on_the_edge = rivals.iter().filter(is_on_the_edge);
    // Weights are in parts of a place, with one part for each rival on the edge.
    let parts = on_the_edge.clone().count();
    let shared_places = places - inside.clone().count();
    let mut weighted: Vec<_> = inside.map(|rival| (rival.time, parts)).collect();
    weighted.extend(on_the_edge.map(|rival| (rival.time, shared_places)));
    weighted.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let time_at = |part: usize| {
        let mut passed = 0;
        let found = weighted.iter().find(|(_, weight)| {
            passed += weight;
            passed > part
        });
        found.map_or(0.0, |&(time, _)| time)
    };
    let total = places * parts;
    f64::midpoint(time_at((total - 1) / 2), time_at(total / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rivals(pairs: &[(f64, f64)]) -> Vec<Rival> {
        let rival = |&(placing, time)| Rival { placing, time };
        pairs.iter().map(rival).collect()
    }

    #[test]
    fn separation_divides_the_medians_of_the_halves_and_skips_the_middle() {
        let five = [
            (0.9, 2.0),
            (0.7, 4.0),
            (0.5, 99.0),
            (0.3, 10.0),
            (0.1, 20.0),
        ];
        assert_eq!(separation(rivals(&five)), 15.0 / 3.0);
    }

    #[test]
    fn rivals_that_tie_across_the_middle_count_in_both_halves() {
        assert_eq!(
            separation(rivals(&[(0.5, 1.0), (0.5, 9.0), (0.5, 4.0)])),
            1.0
        );
        // Each half has one whole place, and two halves of one.
        let four = [(0.9, 2.0), (0.5, 4.0), (0.5, 8.0), (0.1, 16.0)];
        assert_eq!(separation(rivals(&four)), 12.0 / 3.0);
    }
}
