//! A Python player as a game sees it. This side runs in the worker, and answers the player's calls.

use super::binder::Bindings;
use super::messages::{self, GuestMessage};
use super::processes::Processes;
use super::requests::{Reply, Request};
use crate::api::{Agent, EntryPoint, Host, Monitor, Place, Plugin, Program, Role, Value};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::runtime::per_thread;
use crate::text;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_NOTICE_BYTES: usize = 1000;
/// A profile has no lines for Python, so all its time is put here.
const PROFILE_NAME: &str = "(Python's own time)";

pub fn compile<R: Role>(plugin: &Plugin) -> Box<dyn Program<R>> {
    Box::new(PythonProgram(plugin.clone()))
}

struct PythonProgram(Plugin);

impl<R: Role> Program<R> for PythonProgram {
    fn start(&self, host: &mut Host<R>) -> Fallible<Box<dyn Agent<R>>> {
        let route = Route {
            monitor: host.monitor(),
            own_processes: RefCell::new(Processes::new(&[&self.0])),
        };
        let request = Request::Start {
            plugin: self.0.hash().to_owned(),
            seed: host.foreign_seed(),
        };
        let process = match route.ask(&request)? {
            Reply::Started(process) => process,
            Reply::Stopped { fault, .. } => return Err(fault),
            _ => return Err(lost()),
        };
        let mut instance = Instance {
            plugin: self.0.clone(),
            bindings: per_thread(Bindings::new),
            route,
            process,
            defined: Vec::new(),
            notice_index: None,
        };
        let command = messages::load(instance.bindings.declarations());
        match instance.converse(host, command)? {
            GuestMessage::Loaded(defined) => instance.defined = defined,
            GuestMessage::Fault(fault) => return Err(fault.into_fault(true)),
            _ => return Err(messages::garbled()),
        }
        Ok(Box::new(instance))
    }
}

/// The way to a process: through the worker's parent, or straight there in a game that
/// has no worker.
struct Route {
    monitor: Rc<dyn Monitor>,
    own_processes: RefCell<Processes>,
}

impl Route {
    fn ask(&self, request: &Request) -> Fallible<Reply> {
        let request = postcard::to_stdvec(request).map_err(|_| lost())?;
        let reply = match self.monitor.ask_about_python(&request) {
            Some(reply) => reply,
            None => self
                .own_processes
                .borrow_mut()
                .serve(&request)
                .map_err(|error| Fault::new(FaultKind::Crash, error.to_string()))?,
        };
        postcard::from_bytes(&reply).map_err(|_| lost())
    }
}

fn lost() -> Box<Fault> {
    Fault::new(FaultKind::Crash, "the referee lost its Python process")
}

struct Instance<R> {
    plugin: Plugin,
    bindings: Rc<Bindings<R>>,
    route: Route,
    process: u64,
    defined: Vec<String>,
    /// Where its one notice stands in the journal. Each turn brings that up to date.
    notice_index: Option<usize>,
}

impl<R: Role> Instance<R> {
    /// Sends a command, and answers the player's calls until it says something else.
    fn converse(&self, host: &mut Host<R>, mut message: Vec<u8>) -> Fallible<GuestMessage> {
        loop {
            let (function, arguments) = match self.exchange(host, message)? {
                GuestMessage::Call {
                    function,
                    arguments,
                } => (function, arguments),
                last => return Ok(last),
            };
            let arguments = arguments.into_iter().map(messages::value_of).collect();
            message = match self.bindings.call(host, &function, arguments) {
                Ok(returned) => messages::result(returned),
                Err(fault) => return Err(self.locate(fault)),
            };
        }
    }

    /// One message each way. The fuel that is left may be negative afterwards, which the next
    /// charge or the seat sees.
    fn exchange(&self, host: &mut Host<R>, message: Vec<u8>) -> Fallible<GuestMessage> {
        let request = Request::Exchange {
            process: self.process,
            message,
            fuel_left: host.fuel.max(0) as u64,
        };
        match self.route.ask(&request)? {
            Reply::Answered { fuel, message } => {
                self.pay(host, fuel);
                GuestMessage::parse(&message)
            }
            Reply::Stopped { fuel, fault, place } => {
                self.pay(host, fuel);
                Err(with_place(fault, &place))
            }
            _ => Err(lost()),
        }
    }

    fn pay(&self, host: &mut Host<R>, fuel: u64) {
        host.fuel = host.fuel.saturating_sub_unsigned(fuel);
        if let Some(profile) = &mut host.profile {
            let place = Place {
                function: PROFILE_NAME.to_owned(),
                file: None,
                line: None,
            };
            profile.add(&self.plugin, place, fuel);
        }
    }

    /// Gives a host function's fault the line that called it. The player cannot catch the fault.
    fn locate(&self, fault: Box<Fault>) -> Box<Fault> {
        match self.route.ask(&Request::Locate(self.process)) {
            Ok(Reply::Answered { message, .. }) => with_place(fault, &message),
            _ => fault,
        }
    }

    fn note(&mut self, host: &mut Host<R>, notice: &str) {
        let notices = &mut host.journal.notices;
        // A role without memory has a new instance for every call, and so could fill the journal.
        if host.pays_for_instances {
            return;
        }
        let index = *self.notice_index.get_or_insert_with(|| {
            notices.push(String::new());
            notices.len() - 1
        });
        notices[index] = text::shortened(notice, MAX_NOTICE_BYTES);
    }
}

fn with_place(fault: Box<Fault>, last_message: &[u8]) -> Box<Fault> {
    match GuestMessage::parse(last_message) {
        Ok(GuestMessage::Fault(place)) => place.give_place_to(fault),
        _ => fault,
    }
}

impl<R: Role> Agent<R> for Instance<R> {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        self.defined.iter().any(|name| name == entry.name)
    }

    fn call(&mut self, host: &mut Host<R>, entry: &EntryPoint) -> Fallible<Value> {
        match self.converse(host, messages::enter(entry.name))? {
            GuestMessage::Returned { value, notice } => {
                if let Some(notice) = notice {
                    self.note(host, &notice);
                }
                Ok(messages::value_of(value))
            }
            // The course's class is only made in `setup`, so a fault of the pre-game may still be
            // one of loading.
            GuestMessage::Fault(fault) => Err(fault.into_fault(host.turn == 0)),
            _ => Err(messages::garbled()),
        }
    }
}

impl<R> Drop for Instance<R> {
    fn drop(&mut self) {
        self.route.ask(&Request::End(self.process)).ok();
    }
}
