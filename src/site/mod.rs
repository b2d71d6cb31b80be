//! A contest's pages: the public site, and each entry's private packet. Both work from `file://`.

mod addresses;
mod entry_page;
mod gallery;
mod game_pages;
mod highlights;
mod packets;
mod pages;
mod publish;
mod tables;
mod templates;
mod upkeep;
mod workbook;

pub use addresses::{entry_page_address, packet_name};
pub use highlights::{DEFAULT_REPLAYS, DEFAULT_WORST};
pub use packets::{PacketSummary, Packets};
pub use publish::{ContestStanding, Publisher};
