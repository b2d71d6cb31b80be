//! How much of a team's uploads and drafts is kept.

use super::refusal::Refusal;
use super::team::{Submission, SubmissionId, Team, View};
use std::time::Duration;

/// This is room for eight of the largest uploads, or for thousands of scripts.
pub const KEPT_BYTES: u64 = 64 << 20;
/// How much of that its drafts may take.
pub const DRAFT_BYTES: u64 = 16 << 20;

/// The uploads to drop, so that this much fits beside the rest: the rejected first, and then the
/// oldest. One that counts, or yet may, is never dropped.
pub fn make_room(team: &Team, other_bytes: u64) -> Result<Vec<SubmissionId>, Refusal> {
    // The entry of an earlier final is kept beside the quota.
    let size = |each: &Submission| {
        if each.was_entry {
            0
        } else {
            each.kept_bytes.unwrap_or(0)
        }
    };
    let mut total = other_bytes + team.all_submissions().map(size).sum::<u64>();
    let on_a_board = [View::Live, View::Public].map(|view| team.last_ranked_in(view));
    let in_use = team
        .on_the_ladder()
        .chain(team.latest_passed())
        .chain(team.to_check());
    let in_use: Vec<_> = in_use
        .chain(on_a_board.into_iter().flatten())
        .map(|each| each.id)
        .collect();
    let can_go = |each: &&Submission| size(each) > 0 && !in_use.contains(&each.id);
    let mut spare: Vec<_> = team.all_submissions().filter(can_go).collect();
    spare.sort_by_key(|each| each.has_passed());
    let mut dropped = Vec::new();
    for submission in spare {
        if total <= KEPT_BYTES {
            break;
        }
        total -= size(submission);
        dropped.push(submission.id);
    }
    if total > KEPT_BYTES {
        let limit =
            "a team may keep 64MiB of uploads and drafts, and your uploads are still to be checked";
        return Err(Refusal::too_often(limit, Duration::from_secs(10)));
    }
    Ok(dropped)
}
