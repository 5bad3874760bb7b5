//! Finds the functions, properties and enum cases that a manifest declares.

use super::super::syntax::{Argument, Function, FunctionId, FunctionKind, Parameter};
use super::value::Value;
use super::{Evaluated, Evaluator};

impl<'s> Evaluator<'s> {
    /// The type whose member is running, or else empty.
    pub(super) fn running_type(&self) -> &'s str {
        self.running.last().map_or("", |function| &self.script.functions[*function].owner)
    }

    pub(super) fn declared(
        &mut self,
        name: &str,
        fits: impl Fn(&Function<'s>) -> bool,
    ) -> Evaluated<Vec<FunctionId>> {
        let mut candidates = self.functions_by_name.get(name).cloned().unwrap_or_default();
        self.charge_steps(candidates.len())?;
        // An overload that calls its own name means the one of `PackageDescription`.
        let calls_itself =
            |id: &FunctionId| self.script.functions[*id].is_static && self.running.contains(id);
        candidates.retain(|id| fits(&self.script.functions[*id]) && !calls_itself(id));
        Ok(candidates)
    }

    /// The member of `holder` that the manifest declares. Without `arguments` it is a property or a case.
    pub(super) fn declared_member(
        &mut self,
        holder: &Value,
        name: &str,
        arguments: Option<&'s [Argument<'s>]>,
    ) -> Evaluated<Option<FunctionId>> {
        let is_static = matches!(holder, Value::Type(_));
        let candidates = self.declared(name, |it| {
            !it.owner.is_empty() && it.is_static == is_static && accepts(it, arguments)
        })?;
        let (type_name, is_certain) = match holder {
            Value::Type(name) if name.is_empty() => (self.expected_type, false),
            Value::Type(name) => (name.as_str(), true),
            Value::Text(_) => ("String", true),
            Value::Object(id) => (self.objects[*id].type_name.as_str(), false),
            _ => ("", false),
        };
        let owner = |id: &&FunctionId| self.script.functions[**id].owner.as_str();
        let exact = candidates.iter().find(|id| owner(id) == type_name);
        let mut possible = candidates.iter().filter(|id| !is_certain || is_same_type(owner(id), type_name));
        Ok(exact.or_else(|| possible.next().filter(|_| possible.next().is_none())).copied())
    }

    /// What may hold a member that is named alone: `self`, and then the types around the running one.
    pub(super) fn implicit_receivers(&mut self) -> Vec<Value> {
        let owner = self.running_type();
        let outer = owner.rmatch_indices('.').map(|(dot, _)| Value::Type(owner[..dot].to_owned()));
        self.local("self").cloned().into_iter().chain(outer).collect()
    }

    /// What an unqualified name means inside a member, if the type has a member of that name.
    pub(super) fn member_of_self(&mut self, name: &'s str) -> Evaluated<Option<Value>> {
        for receiver in self.implicit_receivers() {
            let is_field = matches!(receiver, Value::Object(id) if self.objects[id].field(name).is_some());
            if is_field || self.declared_member(&receiver, name, None)?.is_some() {
                return self.member(receiver, name).map(Some);
            }
        }
        Ok(None)
    }

    /// A computed variable, or a function that is passed by its name.
    pub(super) fn free_function(&mut self, name: &str) -> Evaluated {
        match self.declared(name, |function| function.owner.is_empty())?.first() {
            Some(id) if self.script.functions[*id].kind == FunctionKind::Callable => Ok(Value::Function(*id)),
            Some(id) => self.invoke(*id, None, Vec::new()),
            None => Ok(Value::Unknown),
        }
    }

    pub(super) fn member(&mut self, holder: Value, name: &'s str) -> Evaluated {
        if let Value::Object(id) = holder {
            self.charge(self.objects[id].fields.len())?;
            if let Some(value) = self.objects[id].field(name) {
                return Ok(value.clone());
            }
        }
        if matches!(holder, Value::Unknown | Value::Nil) {
            return Ok(holder);
        }
        match self.declared_member(&holder, name, None)? {
            Some(id) => self.property(id, holder),
            None => self.library_property(holder, name),
        }
    }

    fn property(&mut self, id: FunctionId, holder: Value) -> Evaluated {
        let function = &self.script.functions[id];
        let value = self.invoke(id, Some(holder), Vec::new())?;
        match function.kind {
            FunctionKind::Case => self.new_object(function.name, &function.owner, vec![("rawValue", value)]),
            _ => Ok(value),
        }
    }

    pub(super) fn all_cases(&mut self, type_name: &str) -> Evaluated {
        let functions = &self.script.functions;
        self.charge(functions.len())?;
        let is_case = |it: &Function<'_>| it.kind == FunctionKind::Case && is_same_type(&it.owner, type_name);
        let cases = functions.iter_enumerated().filter(|(_, function)| is_case(function));
        cases.map(|(id, _)| self.property(id, Value::Unknown)).collect::<Evaluated<_>>().map(Value::List)
    }
}

/// Whether two names mean one type. A nested type may be written without the types around it.
pub fn is_same_type(declared: &str, written: &str) -> bool {
    declared.strip_suffix(written).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
}

pub fn accepts<'s>(function: &Function<'s>, arguments: Option<&'s [Argument<'s>]>) -> bool {
    match (function.kind, arguments) {
        (FunctionKind::Callable, Some(arguments)) => {
            arguments_by_parameter(&function.parameters, arguments).is_some()
        }
        (kind, arguments) => kind != FunctionKind::Callable && arguments.is_none(),
    }
}

/// The arguments that each parameter takes, if their labels fit.
pub fn arguments_by_parameter<'s>(
    parameters: &[Parameter<'s>],
    mut rest: &'s [Argument<'s>],
) -> Option<Vec<&'s [Argument<'s>]>> {
    let mut groups = Vec::new();
    for parameter in parameters {
        let is_given = rest.first().is_some_and(|next| {
            next.label == parameter.label || (next.is_trailing_closure() && parameter.default.is_none())
        });
        let count = match (is_given, parameter.is_variadic) {
            (true, true) => 1 + rest[1..].iter().take_while(|next| next.label.is_empty()).count(),
            (true, false) => 1,
            (false, false) if parameter.default.is_none() => return None,
            (false, _) => 0,
        };
        groups.push(&rest[..count]);
        rest = &rest[count..];
    }
    rest.is_empty().then_some(groups)
}
