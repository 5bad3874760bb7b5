//! Whether the compiler can work out an initial value, or leaves that to the launch.

use super::{Judge, Question, Work, agreed, most};
use crate::catalog::{StandardType, standard_library};
use crate::frontend::syntax::body;
use crate::frontend::syntax::cxx::{Entity, Lookup};
use crate::frontend::syntax::declarator::{is_builtin_type, is_macro_like};
use crate::model::body::Expr;

impl Judge {
    pub(super) fn of_value(&mut self, lookup: &Lookup<'_, '_>, value: &Expr) -> Work {
        let mut of_all = |parts: &[&Expr]| most(parts.iter().map(|part| self.of_value(lookup, part)));
        match value {
            Expr::Send { .. } | Expr::Assign { .. } | Expr::Statements(_) => Work::Certain,
            Expr::Name(name, _) => self.of_name(lookup, name),
            Expr::Dot { base, .. } if matches!(&**base, Expr::Name(name, _) if name.starts_with(char::is_uppercase) && lookup.find(&[name]).0.is_empty()) => {
                Work::Certain
            }
            Expr::AddressOf(inner) if matches!(**inner, Expr::Name(..)) => Work::None,
            Expr::Call { callee, arguments, .. } => {
                let of_arguments = of_all(&Vec::from_iter(arguments));
                of_arguments.max(self.of_call(lookup, callee, arguments.len()))
            }
            Expr::Array(parts) | Expr::Other(parts) => of_all(&Vec::from_iter(parts)),
            Expr::Dot { base: inner, .. }
            | Expr::Arrow { base: inner, .. }
            | Expr::Not(inner)
            | Expr::AddressOf(inner)
            | Expr::Deref(inner)
            | Expr::Cast { value: inner, .. } => of_all(&[inner]),
            Expr::Index { base: left, index: right } | Expr::Binary { left, right, .. } => {
                of_all(&[left, right])
            }
            Expr::Conditional { condition, then, otherwise } => {
                of_all(&[condition, then.as_deref().unwrap_or(condition), otherwise])
            }
            Expr::Integer(_) | Expr::String(_) | Expr::Selector(_) | Expr::Class(_) | Expr::Block(_) => {
                Work::None
            }
        }
    }

    /// The work of reading a name. Clang folds a `const` variable whose value it can see.
    fn of_name(&mut self, lookup: &Lookup<'_, '_>, name: &str) -> Work {
        let (found, class) = lookup.find(&Vec::from_iter(name.split("::")));
        let mut variables: Vec<_> = found
            .iter()
            .filter_map(|it| if let Entity::Variable(variable) = &it.entity { Some(variable) } else { None })
            .collect();
        variables.sort_by_key(|variable| variable.value.is_empty());
        match variables.first() {
            None => Work::None,
            Some(variable) if variable.declared.is_array => Work::None,
            Some(variable) if variable.declared.is_const && !variable.value.is_empty() => self.construction(
                &class.map_or_else(|| lookup.clone(), |class| Lookup::in_class(lookup.unit, class)),
                variable,
            ),
            // A static member may get its value outside the class.
            Some(variable) if variable.declared.is_const && class.is_some() => Work::Possible,
            Some(_) => Work::Certain,
        }
    }

    fn of_call(&mut self, lookup: &Lookup<'_, '_>, callee: &Expr, count: usize) -> Work {
        let name = match callee {
            Expr::Name(name, _) => name,
            // A lambda is `constexpr` if it can be.
            Expr::Block(body) => {
                let mut work = Work::Possible;
                body.walk(&mut |expr| match expr {
                    Expr::Send { .. } => work = Work::Certain,
                    Expr::Call { callee, arguments, .. } if matches!(**callee, Expr::Name(..)) => {
                        work = work.max(self.of_call(lookup, callee, arguments.len()))
                    }
                    _ => {}
                });
                return work;
            }
            _ => return Work::Certain,
        };
        if let Some(name) = name.strip_prefix("std::") {
            return match standard_library().type_named(name) {
                _ if standard_library().is_constexpr(name) => Work::None,
                _ if name.ends_with("::now") => Work::Certain,
                Some(StandardType::Constant | StandardType::Holder) => Work::None,
                _ => Work::Certain,
            };
        }
        if let Some(class) = lookup.class_called(name) {
            return self.of_class(lookup, &class, Question::Construction, Some(count));
        }
        let found = lookup.find(&Vec::from_iter(name.split("::"))).0;
        let overloads =
            found.iter().filter_map(|it| it.entity.function()).filter(|it| it.arity.contains(&count));
        let declared = agreed(overloads.map(|it| if it.is_constexpr { Work::None } else { Work::Certain }));
        let is_type = found.iter().any(|it| matches!(it.entity, Entity::Enumeration | Entity::Alias(_)));
        declared.unwrap_or_else(|| if is_type { Work::None } else { of_undeclared_call(name) })
    }
}

/// The work of a call that no header declares, so that only its name can tell.
fn of_undeclared_call(name: &str) -> Work {
    let is_conversion = is_builtin_type(name)
        || name.ends_with("_t")
        || matches!(name, "CGFloat" | "NSInteger" | "NSUInteger");
    let is_macro = is_macro_like(name) || name.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_folded = name.starts_with("__builtin") || matches!(name, "offsetof" | "strlen");
    // `CGRectMake` and its kin are inline functions, which only the optimizer folds.
    let makes_struct =
        name.contains("Make") && ["CG", "NS", "UI"].iter().any(|start| name.starts_with(start));
    match name {
        body::ALLOCATE => Work::Certain,
        _ if is_conversion || is_macro || is_folded => Work::None,
        _ if makes_struct || name.contains("::") => Work::Possible,
        _ => Work::Certain,
    }
}
