//! `drain` and `retain` with a test of the script's own.
//!
//! Rhai's versions shift the whole array for each element that goes, and hand over values of any
//! size for nothing.

use super::meter::{InstanceMeter, RhaiResult};
use super::prices::pay_for_move;
use rhai::{
    Array, Dynamic, FnPtr, FuncRegistration, ImmutableString, Map, Module, NativeCallContext,
};

#[derive(Clone, Copy)]
struct Removal {
    name: &'static str,
    /// The answer of the test on which an element goes.
    goes_on: bool,
}

pub fn define(module: &mut Module) {
    for (name, goes_on) in [("drain", true), ("retain", false)] {
        let removal = Removal { name, goes_on };
        let method = || FuncRegistration::new(name).with_purity(false);
        method().set_into_module(
            module,
            move |context: NativeCallContext, array: &mut Array, test: FnPtr| {
                from_array(removal, &context, array, &test)
            },
        );
        method().set_into_module(
            module,
            move |context: NativeCallContext, array: &mut Array, test: ImmutableString| {
                from_array(removal, &context, array, &FnPtr::new(test)?)
            },
        );
        method().set_into_module(
            module,
            move |context: NativeCallContext, map: &mut Map, test: FnPtr| {
                from_map(removal, &context, map, &test)
            },
        );
    }
}

fn from_array(
    Removal { name, goes_on }: Removal,
    context: &NativeCallContext,
    array: &mut Array,
    test: &FnPtr,
) -> RhaiResult {
    let mut gone = Array::new();
    let mut kept = 0;
    let tested: RhaiResult<()> = (0..array.len()).try_for_each(|index| {
        let value = Some(&mut array[index]);
        let extra = [Dynamic::from_int(index as i64)];
        let answer = test.call_raw_with_extra_args(name, context, value, [], extra, Some(0))?;
        if answer.as_bool().unwrap_or(false) == goes_on {
            gone.push(array[index].take());
        } else {
            array.swap(kept, index);
            kept += 1;
        }
        Ok(())
    });
    // After an error, the elements that were not tested stay.
    let moved = if gone.is_empty() {
        0
    } else {
        array.len() - kept - gone.len()
    };
    array.drain(kept..kept + gone.len());
    InstanceMeter::with_running(|meter| meter.prepay(moved as u64 / 32, 0))?;
    tested.and_then(|()| pay_for_move(gone.into()))
}

fn from_map(
    Removal { name, goes_on }: Removal,
    context: &NativeCallContext,
    map: &mut Map,
    test: &FnPtr,
) -> RhaiResult {
    let mut going = Vec::new();
    let tested: RhaiResult<()> = map.iter_mut().try_for_each(|(key, value)| {
        let answer = test.call_raw_with_extra_args(
            name,
            context,
            Some(value),
            [key.clone().into()],
            [],
            Some(1),
        )?;
        if answer.as_bool().unwrap_or(false) == goes_on {
            going.push(key.clone());
        }
        Ok(())
    });
    let gone: Map = going
        .iter()
        .filter_map(|key| map.remove_entry(key))
        .collect();
    tested.and_then(|()| pay_for_move(gone.into()))
}
