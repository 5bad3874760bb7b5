//! Calls the functions and members that a manifest declares.
//!
//! A call that it does not declare, such as `.target(…)`, makes an object that records the arguments.

use super::super::syntax::{Argument, Function, FunctionId};
use super::argument_types::type_of_argument;
use super::members::{accepts, arguments_by_parameter, is_same_type};
use super::statements::Flow;
use super::value::Value;
use super::{Evaluated, Evaluator};

impl<'s> Evaluator<'s> {
    pub(super) fn call_named(&mut self, name: &'s str, arguments: &'s [Argument<'s>]) -> Evaluated {
        if let Some(Value::Function(function)) = self.variable(name).map(|value| &*value) {
            let function = *function;
            return self.call(function, None, arguments);
        }
        for receiver in self.implicit_receivers() {
            if let Some(method) = self.declared_member(&receiver, name, Some(arguments))? {
                return self.call(method, Some(receiver), arguments);
            }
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
            Value::Nil => return Ok(receiver),
            // The method may be `forEach`, whose closure changes the package.
            Value::Unknown => {
                self.library_method(Value::List(vec![receiver]), name, arguments)?;
                return Ok(Value::Unknown);
            }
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
        self.call(*initializer, Some(object), arguments)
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
            let values = self.evaluate_arguments(arguments)?;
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

    pub(super) fn evaluate_arguments(&mut self, arguments: &'s [Argument<'s>]) -> Evaluated<Vec<Value>> {
        arguments.iter().map(|argument| self.evaluate(&argument.value)).collect()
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
        self.charge_steps(function.parameters.len())?;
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
