//! One plugin in one role for one game: its instance, its account, and the judging of each call.

use super::monitor::Lasting;
use super::{
    Agent, EntryPoint, Evaluation, Host, Language, Monitor, Pause, Plugin, Program, Role,
    TimeCredit, Value,
};
use crate::account::Account;
use crate::fault::{Fallible, Fault, FaultKind};
use crate::fuel::{Amount, Budgets};
use crate::text;
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_MESSAGE_BYTES: usize = 2000;

/// The values of `--param`, by name.
pub type Params = BTreeMap<String, String>;

/// What every seat of a game has in common.
#[derive(Clone)]
pub struct GameContext {
    pub seed: String,
    pub budgets: Budgets,
    pub params: Params,
    pub profile: bool,
    pub monitor: Rc<dyn Monitor>,
}

impl GameContext {
    /// Makes one for a game that is not profiled.
    pub fn new(seed: &str, budgets: Budgets, params: &Params, monitor: Rc<dyn Monitor>) -> Self {
        Self {
            seed: seed.to_owned(),
            budgets,
            params: params.clone(),
            profile: false,
            monitor,
        }
    }
}

/// A plugin and the outcome of compiling it.
pub struct Entrant<R> {
    pub plugin: Plugin,
    pub program: Fallible<Box<dyn Program<R>>>,
}

/// The outcome of one call.
pub struct Call {
    pub fuel: u64,

    pub answer: Fallible<Value>,
}

/// One plugin in one role for one game.
pub struct Seat<R: Role> {
    pub host: Host<R>,
    // Declared before the entrant, so that an instance goes before its program.
    agent: Option<Lasting<R>>,
    time_credit: TimeCredit,
    entrant: Entrant<R>,
    /// Whether the instance lasts between calls. If not, every call gets a fresh one.
    remembers: bool,
    has_breakpoint: bool,
    pub account: Account,
}

impl<R: Role> Seat<R> {
    pub fn new(entrant: Entrant<R>, mut host: Host<R>, remembers: bool) -> Self {
        host.pays_for_instances = !remembers;
        let account = Account::new(host.context.budgets, remembers);
        Self {
            has_breakpoint: host.context.monitor.has_breakpoint(),
            host,
            agent: None,
            time_credit: TimeCredit::default(),
            entrant,
            remembers,
            account,
        }
    }

    /// Hands the role, and what is left of the total, to another plugin. It needs its own
    /// [`Self::prepare`].
    pub fn replace(&mut self, entrant: Entrant<R>) {
        self.agent = None;
        self.entrant = entrant;
    }

    /// Plays the pre-game: runs the top-level code, checks that `required` is defined, and calls
    /// `optional` if that is.
    pub fn prepare(&mut self, optional: Option<&EntryPoint>, required: &EntryPoint) -> Call {
        let budget = self.account.budgets().setup_fuel;
        let call = self.metered(budget, budget, true, |seat| {
            let mut agent = seat.start()?;
            if !agent.defines(required) {
                return Err(missing(required, &seat.entrant.plugin));
            }
            let wanted = optional.filter(|entry| agent.defines(entry));
            let answer = wanted.map_or(Ok(Value::Nothing), |entry| {
                agent.call(&mut seat.host, entry)
            });
            let monitor = &seat.host.context.monitor;
            seat.agent = seat.remembers.then(|| Lasting::new(agent, monitor));
            answer
        });
        self.account.pay_for_pre_game(call.fuel);
        call
    }

    #[inline]
    pub fn take_turn(&mut self, entry: &EntryPoint) -> Call {
        if self.has_breakpoint {
            self.pause(entry);
        }
        let budgets = self.account.budgets();
        let call =
            self.metered(
                budgets.step_fuel,
                budgets.step_limit(),
                false,
                |seat| match &mut seat.agent {
                    Some(agent) => agent.call(&mut seat.host, entry),
                    None => seat.start()?.call(&mut seat.host, entry),
                },
            );
        self.account.pay_for_call(call.fuel);
        call
    }

    #[cold]
    fn pause(&mut self, entry: &EntryPoint) {
        let pause = Pause {
            turn: self.host.turn,
            plugin: self.entrant.plugin.id.clone(),
            function: entry.name.to_owned(),
        };
        let monitor = self.host.monitor();
        monitor.pause(pause, &mut |source| self.evaluate(entry, source));
    }

    /// Evaluates source text under the limits of a turn's call. A role without memory gets one
    /// instance for all such text.
    fn evaluate(&mut self, entry: &EntryPoint, source: &str) -> Evaluation {
        let budgets = self.account.budgets();
        let mut evaluation = Evaluation::Value(String::new());
        let call = self.metered(budgets.step_fuel, budgets.step_limit(), false, |seat| {
            let mut agent = match seat.agent.take() {
                Some(agent) => agent,
                None => Lasting::new(seat.start()?, &seat.host.context.monitor),
            };
            evaluation = agent.evaluate(&mut seat.host, entry, source);
            seat.agent = Some(agent);
            match &evaluation {
                Evaluation::Fatal(fault) => Err(fault.clone()),
                _ => Ok(Value::Nothing),
            }
        });
        match (call.answer, evaluation) {
            (Err(fault), _) => Evaluation::Fatal(fault),
            (_, Evaluation::Mistake(fault)) => Evaluation::Mistake(self.blame(fault)),
            (_, evaluation) => evaluation,
        }
    }

    /// Names the plugin, the turn and the user's own files in a fault.
    pub fn blame(&self, mut fault: Box<Fault>) -> Box<Fault> {
        let plugin = &self.entrant.plugin;
        fault.plugin = plugin.name().to_owned();
        fault.turn = self.host.turn;
        fault.message = text::shortened(&fault.message, MAX_MESSAGE_BYTES);
        let main = || plugin.language().main_file().to_owned();
        fault.file = Some(fault.file.take().unwrap_or_else(main));
        let in_stack = fault.stack.iter_mut().map(|frame| &mut frame.file);
        for file in in_stack.chain([&mut fault.file]).flatten() {
            *file = plugin.shown_path(file);
        }
        fault
    }

    /// Blames what a function did as a whole, and points at the function's first line.
    pub fn blame_entry(&self, mut fault: Box<Fault>, entry: &EntryPoint) -> Box<Fault> {
        let defines = |line: &str| {
            let words: Vec<_> = text::words(line).collect();
            match words[..] {
                ["function" | "fn" | "def", name, ..] => name == entry.name,
                // Lua also allows `step = function`.
                [name, "function", ..] => name == entry.name,
                _ => false,
            }
        };
        fault.line = self
            .entrant
            .plugin
            .main_source()
            .lines()
            .position(defines)
            .map(|index| index as u32 + 1);
        self.blame(fault)
    }

    /// Blames the answer of the last call. `fault` is given the text of the line that returned it,
    /// if that is known.
    pub fn blame_answer(
        &self,
        fault: impl FnOnce(&str) -> Box<Fault>,
        entry: &EntryPoint,
    ) -> Box<Fault> {
        let Some((file, line)) = self
            .agent
            .as_ref()
            .and_then(|agent| agent.place_of_answer())
        else {
            return self.blame_entry(fault(""), entry);
        };
        let source = self.entrant.plugin.sources().get(&file);
        let text = source.and_then(|text| text.lines().nth((line as usize).checked_sub(1)?));
        let mut fault = fault(text.unwrap_or(""));
        fault.file = Some(file);
        fault.line = Some(line);
        self.blame(fault)
    }

    fn start(&mut self) -> Fallible<Box<dyn Agent<R>>> {
        self.host.queues = Default::default();
        self.host.files = self.entrant.plugin.sources.clone();
        self.entrant
            .program
            .as_ref()
            .map_err(Clone::clone)?
            .start(&mut self.host)
    }

    /// Runs `work` with `budget` free of charge and `limit` at most, and judges it by the
    /// host's own counter.
    #[inline]
    fn metered(
        &mut self,
        budget: Amount,
        limit: Amount,
        pre_game: bool,
        work: impl FnOnce(&mut Self) -> Fallible<Value>,
    ) -> Call {
        let total_left = self.account.total_left();
        let allowed = limit.min(total_left);
        // The total would tell a role without memory what turn it is.
        let shown = if self.remembers {
            budget.min(total_left)
        } else {
            budget
        };
        let granted = allowed.ceiling() as i64;
        self.host.fuel = granted;
        self.host.hidden_fuel = shown.get().map(|shown| granted - shown as i64);

        let entered = self.host.context.monitor.enter(
            self.entrant.plugin.language(),
            allowed,
            self.time_credit,
        );
        let mut answer = entered.and_then(|()| work(self));
        let fuel = (granted - self.host.fuel.max(0)) as u64;
        self.host.context.monitor.leave(fuel, &mut self.time_credit);
        if self.host.fuel < 0 {
            let mut fault = answer.err().unwrap_or_else(Fault::out_of_fuel);
            // The hint of an error that the overrun caused would mislead.
            fault.hint = fault.hint.filter(|_| fault.kind == FaultKind::Fuel);
            fault.kind = FaultKind::Fuel;
            fault.message = self.overrun(total_left < limit, pre_game);
            answer = Err(fault);
        }
        Call {
            fuel,

            answer: answer.map_err(|fault| self.blame(fault)),
        }
    }

    #[cold]
    fn overrun(&self, by_total: bool, pre_game: bool) -> String {
        let Budgets {
            setup_fuel,
            step_fuel,
            total_fuel,
            overdraft,
            ..
        } = *self.account.budgets();
        let cause = if by_total {
            format!("the game used more than {total_fuel}, the limit set by --total-fuel")
        } else if pre_game {
            format!("the pre-game used more than {setup_fuel}, the limit set by --setup-fuel")
        } else {
            let limit = self.account.budgets().step_limit();
            format!(
                "one call used more than {limit}, the limit set by --step-fuel {step_fuel} and \
                 --overdraft {overdraft}"
            )
        };
        format!("out of fuel: {cause}")
    }
}

fn missing(entry: &EntryPoint, plugin: &Plugin) -> Box<Fault> {
    let name = entry.name;
    let example = match plugin.language() {
        Language::Lua => format!("add `function {name}() … end` (not `local`)"),
        Language::Rhai => format!("add `fn {name}() {{ … }}`, with no parameters"),
        Language::Python => format!("add `def {name}():`, with no parameters"),
        _ => format!("export a function `{name}` with no parameters"),
    };
    Fault::new(FaultKind::Load, format!("there is no `{name}` function"))
        .with_hint(format!("{example}. {}", entry.doc))
}
