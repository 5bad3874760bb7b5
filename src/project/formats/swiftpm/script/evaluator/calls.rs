//! Finds and calls the functions and members that a manifest declares.
//!
//! A call that it does not declare, such as `.target(…)`, makes an object that records the arguments.

use super::super::syntax::{Argument, Function, FunctionId, FunctionKind, Parameter};
use super::argument_types::type_of_argument;
use super::statements::Flow;
use super::value::Value;
use super::{Evaluated, Evaluator};

impl<'s> Evaluator<'s> {
    /// The type whose member is running, or else empty.
    pub(super) fn running_type(&self) -> &'s str {
        self.running.last().map_or("", |function| &self.script.functions[*function].owner)
    }

    fn declared(&mut self, name: &str, fits: impl Fn(&Function<'s>) -> bool) -> Evaluated<Vec<FunctionId>> {
        let mut candidates = self.functions_by_name.get(name).cloned().unwrap_or_default();
        self.charge_steps(candidates.len())?;
        // An overload that calls its own name means the one of `PackageDescription`.
        let calls_itself =
            |id: &FunctionId| self.script.functions[*id].is_static && self.running.contains(id);
        candidates.retain(|id| fits(&self.script.functions[*id]) && !calls_itself(id));
        Ok(candidates)
    }

    /// The member of `holder` that the manifest declares. Without `arguments` it is a property or a case.
    fn declared_member(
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
        let is_of_type = |id: &&FunctionId| is_same_type(&self.script.functions[**id].owner, type_name);
        let only = candidates.first().filter(|_| candidates.len() == 1 && !is_certain);
        Ok(candidates.iter().find(is_of_type).or(only).copied())
    }

    /// What an unqualified name means inside a member, if the type has a member of that name.
    pub(super) fn member_of_self(&mut self, name: &'s str) -> Evaluated<Option<Value>> {
        let Some(receiver) = self.local("self").cloned() else { return Ok(None) };
        let is_field = matches!(receiver, Value::Object(id) if self.objects[id].field(name).is_some());
        if is_field || self.declared_member(&receiver, name, None)?.is_some() {
            return self.member(receiver, name).map(Some);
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

    pub(super) fn call_named(&mut self, name: &'s str, arguments: &'s [Argument<'s>]) -> Evaluated {
        if let Some(Value::Function(function)) = self.variable(name).map(|value| &*value) {
            let function = *function;
            return self.call(function, None, arguments);
        }
        if let Some(receiver) = self.local("self").cloned()
            && let Some(method) = self.declared_member(&receiver, name, Some(arguments))?
        {
            return self.call(method, Some(receiver), arguments);
        }
        match self.declared(name, |it| it.owner.is_empty() && accepts(it, Some(arguments)))?.first() {
            Some(function) => self.call(*function, None, arguments),
            None => self.library_function(name, arguments),
        }
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Value,
        name: &'s str,
        arguments: &'s [Argument<'s>],
    ) -> Evaluated {
        match receiver {
            Value::Unknown | Value::Nil => return Ok(receiver),
            Value::Type(_) if name.starts_with(char::is_uppercase) => {
                return self.initialize(name, arguments);
            }
            Value::Type(written) if name == "init" => {
                return self.initialize(if written.is_empty() { self.expected_type } else { "" }, arguments);
            }
            _ => {}
        }
        match (self.declared_member(&receiver, name, Some(arguments))?, &receiver) {
            (Some(method), _) => self.call(method, Some(receiver), arguments),
            (None, Value::Type(_)) => self.construct(name, self.expected_type, arguments),
            (None, _) => self.library_method(receiver, name, arguments),
        }
    }

    /// `Type(…)`, through the manifest's own `init` if it has one.
    pub(super) fn initialize(&mut self, type_name: &'s str, arguments: &'s [Argument<'s>]) -> Evaluated {
        let initializers =
            self.declared("init", |it| is_same_type(&it.owner, type_name) && accepts(it, Some(arguments)))?;
        let Some(initializer) = initializers.first() else {
            return self.construct(type_name, type_name, arguments);
        };
        let object = self.construct(type_name, type_name, &[])?;
        self.call(*initializer, Some(object.clone()), arguments)?;
        Ok(object)
    }

    pub(super) fn construct(
        &mut self,
        name: &'s str,
        type_name: &str,
        arguments: &'s [Argument<'s>],
    ) -> Evaluated {
        let field = |it: &'s Argument<'s>| {
            Ok((it.label, self.evaluate_as(type_of_argument(name, it.label), &it.value)?))
        };
        let fields = arguments.iter().map(field).collect::<Evaluated<_>>()?;
        self.new_object(name, type_name, fields)
    }

    pub(super) fn call(
        &mut self,
        id: FunctionId,
        receiver: Option<Value>,
        arguments: &'s [Argument<'s>],
    ) -> Evaluated {
        let parameters = &self.script.functions[id].parameters;
        let Some(groups) = arguments_by_parameter(parameters, arguments) else {
            // A closure may leave its parameters unnamed.
            let values = arguments.iter().map(|it| self.evaluate(&it.value)).collect::<Evaluated<_>>()?;
            return self.invoke(id, receiver, values);
        };
        let mut values = Vec::new();
        for (parameter, group) in parameters.iter().zip(groups) {
            let written = group.iter().map(|argument| &argument.value);
            let expressions = written.chain(parameter.default.as_ref().filter(|_| group.is_empty()));
            let mut given: Vec<_> =
                expressions.map(|it| self.evaluate_as(&parameter.type_name, it)).collect::<Evaluated<_>>()?;
            values.push(if parameter.is_variadic {
                Value::List(given)
            } else {
                given.pop().unwrap_or_default()
            });
        }
        self.invoke(id, receiver, values)
    }

    pub(super) fn invoke(
        &mut self,
        id: FunctionId,
        receiver: Option<Value>,
        values: Vec<Value>,
    ) -> Evaluated {
        let function = &self.script.functions[id];
        let outer = (self.frame_start, self.running.len(), self.expected_type, self.is_unsure);
        if !function.captures {
            self.frame_start = self.scopes.len();
            self.running.push(id);
        }
        if !function.result_type.is_empty() {
            self.expected_type = &function.result_type;
        }
        let flow = self.in_scope(|evaluator| {
            evaluator.declare_parameters(function, receiver, values)?;
            evaluator.block(&function.body)
        })?;
        let (frame_start, running, expected_type, was_unsure) = outer;
        let may_have_returned_early = self.is_unsure && !was_unsure;
        self.running.truncate(running);
        (self.frame_start, self.expected_type, self.is_unsure) = (frame_start, expected_type, was_unsure);
        Ok(match flow {
            Flow::Next(value) | Flow::Return(value) if !may_have_returned_early => value,
            _ => Value::Unknown,
        })
    }

    fn declare_parameters(
        &mut self,
        function: &'s Function<'s>,
        receiver: Option<Value>,
        values: Vec<Value>,
    ) -> Evaluated<()> {
        match receiver {
            Some(Value::Type(_)) => self.declare("self", Value::Type(function.owner.clone())),
            Some(receiver) => self.declare("self", receiver),
            None => {}
        }
        let mut names: Vec<_> = function.parameters.iter().map(|parameter| parameter.name).collect();
        match <[Value; 1]>::try_from(values) {
            Ok([tuple]) if names.len() > 1 => return self.declare_all(&names, tuple),
            values => {
                names.extend(["$0", "$1", "$2"].into_iter().filter(|_| function.parameters.is_empty()));
                let values = values.map_or_else(|values| values, Vec::from);
                names.into_iter().zip(values).for_each(|(name, value)| self.declare(name, value));
            }
        }
        Ok(())
    }
}

/// Whether two names mean one type. A nested type goes by its own name where it is declared.
fn is_same_type(declared: &str, written: &str) -> bool {
    written.strip_suffix(declared).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
}

fn accepts<'s>(function: &Function<'s>, arguments: Option<&'s [Argument<'s>]>) -> bool {
    match (function.kind, arguments) {
        (FunctionKind::Callable, Some(arguments)) => {
            arguments_by_parameter(&function.parameters, arguments).is_some()
        }
        (kind, arguments) => kind != FunctionKind::Callable && arguments.is_none(),
    }
}

/// The arguments that each parameter takes, if their labels fit.
fn arguments_by_parameter<'s>(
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
