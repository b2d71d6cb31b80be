//! What a host function can reach: the role's state, the fuel, and the services that
//! every role has.

use super::queues::Queues;
use super::{GameContext, Journal, MAY_DRAW, Meta, Monitor, Profile, Role, Shape};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::fuel::Amount;
use crate::seed::Stream;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// The host's side of one seat. Every host function is given it.
pub struct Host<R> {
    pub role: R,
    /// What this call may still spend before it faults. Negative once it has overrun.
    pub fuel: i64,
    /// The permission bits that the role does not hold at present.
    pub denied: u32,
    /// The turn that logs and faults carry.
    pub turn: u32,
    /// Whether every call gets a fresh instance, and so must pay for the making of a large one.
    pub pays_for_instances: bool,
    pub journal: Journal,
    pub profile: Option<Profile>,
    /// How much of `fuel` is not shown by `fuel_left`, or `None` when that is unlimited.
    pub(super) hidden_fuel: Option<i64>,
    /// The text of the plugin's files, by path.
    pub(super) files: Arc<BTreeMap<String, String>>,
    pub(super) queues: Queues,
    pub(super) context: GameContext,
    stream: Stream,
    has_drawn: bool,
    purpose: &'static str,
}

impl<R: Role> Host<R> {
    /// `purpose` names the role's private random stream.
    pub fn new(role: R, purpose: &'static str, context: &GameContext) -> Self {
        Self {
            role,
            fuel: 0,
            denied: 0,
            turn: 0,
            pays_for_instances: false,
            journal: Journal::default(),
            profile: context.profile.then(Profile::default),
            hidden_fuel: None,
            files: Arc::default(),
            queues: Queues::default(),
            context: context.clone(),
            stream: Stream::new(&context.seed, purpose),
            has_drawn: false,
            purpose,
        }
    }

    /// Runs one host function: its permission, its price, then its body.
    #[inline(always)]
    pub fn invoke<T>(
        &mut self,
        meta: &Meta,
        body: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        if meta.needs & self.denied != 0 {
            return Err(self.refusal_of(meta));
        }
        let before = self.fuel;
        self.charge(meta.price.into())?;
        let result = body(self)?;
        if let Some(profile) = &mut self.profile {
            std::hint::cold_path();
            profile.add_host_call(meta, before - self.fuel);
        }
        Ok(result)
    }

    /// Whether [`Self::invoke`] would do nothing but take the price.
    #[inline(always)]
    pub fn only_charges(&self, meta: &Meta) -> bool {
        meta.needs & self.denied == 0 && self.profile.is_none()
    }

    #[inline(always)]
    pub fn charge(&mut self, fuel: u64) -> Fallible<()> {
        self.fuel -= fuel as i64;
        if self.fuel < 0 {
            Err(Fault::out_of_fuel())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn refusal_of(&self, meta: &Meta) -> Box<Fault> {
        self.refusal(meta.name(), meta.needs)
    }

    #[cold]
    fn refusal(&self, name: &str, needs: u32) -> Box<Fault> {
        let missing = R::PERMISSIONS
            .iter()
            .find(|(bit, _)| bit & needs & self.denied != 0);
        Fault::new(
            FaultKind::Forbidden,
            format!(
                "`{name}` needs {}",
                missing.map_or("permission", |(_, what)| what)
            ),
        )
    }

    /// The role's random stream, for the function called `name`.
    pub fn stream(&mut self, name: &str) -> Fallible<&mut Stream> {
        if self.denied & MAY_DRAW == 0 {
            if !std::mem::replace(&mut self.has_drawn, true) {
                self.context.monitor.note_seed_used();
            }
            Ok(&mut self.stream)
        } else {
            Err(self.refusal(name, MAY_DRAW))
        }
    }

    /// A seed for a language's own generators. A small number is itself, as in the course's
    /// simulator. Any other seed may be a contest's, which the role must not learn.
    pub fn foreign_seed(&self) -> u32 {
        self.context.monitor.note_seed_used();
        let derived =
            || Stream::new(&self.context.seed, &format!("{} language", self.purpose)).bits() as u32;
        self.context.seed.parse().unwrap_or_else(|_| derived())
    }

    /// The body of `print`.
    pub fn print(&mut self, text: &str) -> Fallible<()> {
        self.charge(text.len() as u64)?;
        if let Some(kept) = self.journal.print(self.turn, text) {
            self.context.monitor.print(self.turn, kept);
        }
        Ok(())
    }

    pub fn draw(&mut self, shape: Shape) -> Fallible<()> {
        if let Some(colour) = shape.unknown_colour() {
            return Err(Fault::error(format!(
                "a colour is a number from 0 to 7, not {colour}"
            )));
        }
        self.journal.draw(self.turn, shape);
        Ok(())
    }

    pub fn monitor(&self) -> Rc<dyn Monitor> {
        self.context.monitor.clone()
    }

    /// The cap on one instance's heap, in bytes.
    pub fn memory_cap(&self) -> u64 {
        self.context.budgets.memory.ceiling()
    }
}

impl Fault {
    /// The fault of a plugin whose heap would have held `wanted` bytes.
    pub(crate) fn out_of_memory(wanted: u64, cap: u64) -> Box<Self> {
        let wanted = match wanted {
            ..0x10_0000 => format!("{}KiB", wanted.div_ceil(1 << 10)),
            _ => format!("{}MiB", wanted.div_ceil(1 << 20)),
        };
        let message = format!(
            "out of memory: it needed {wanted}, and --memory allows {}",
            Amount::new(cap)
        );
        Self::new(FaultKind::Memory, message)
    }
}
