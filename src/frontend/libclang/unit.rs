//! Turns a translation unit into a [`Unit`]: its file-scope declarations, functions and initializers.

use std::path::Path;

use clang_sys::*;
use rustc_hash::FxHashMap;

use super::body;
use super::context::{ParseContext, attribute_argument, function_name, has_attribute, variable};
use super::objc::Interfaces;
use super::wrapper::Cursor;
use crate::frontend::syntax::declaration::DEFAULT_PRIORITY;
use crate::model::body::Body;
use crate::model::{BodyId, Function, Global, Initializer, InitializerKind, Name, Unit};

/// The bodies that clang read in full. Their ids start far above the scanner's, so a unit can have both.
#[derive(Default)]
pub struct Bodies(Vec<Body>);

impl Bodies {
    const FIRST_ID: u32 = 1 << 31;

    pub fn add(&mut self, body: Option<Body>) -> Option<BodyId> {
        self.0.push(body?);
        Some(BodyId(Self::FIRST_ID + self.0.len() as u32 - 1))
    }

    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.0.get(id.0.checked_sub(Self::FIRST_ID)? as usize)
    }

    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Body> {
        self.0.get_mut(id.0.checked_sub(Self::FIRST_ID)? as usize)
    }
}

/// The declarations at file scope, through namespaces and `extern "C"`, in source order.
pub fn file_scope(root: Cursor<'_>) -> Vec<Cursor<'_>> {
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(cursor) = waiting.pop() {
        match cursor.kind() {
            CXCursor_TranslationUnit | CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                waiting.extend(cursor.children().into_iter().rev());
            }
            CXCursor_ClassDecl | CXCursor_StructDecl => {
                waiting.extend(
                    cursor.children().into_iter().rev().filter(|member| member.kind() != CXCursor_VarDecl),
                );
            }
            _ => found.push(cursor),
        }
    }
    found
}

pub fn read<'p>(
    declarations: &[Cursor<'p>],
    interfaces: &Interfaces<'p>,
    context: &ParseContext<'p>,
    sdk: Option<&Path>,
) -> (Unit, Bodies) {
    let (mut unit, mut bodies) = (Unit::new(context.main), Bodies::default());
    let mut priorities: FxHashMap<Name, u32> = FxHashMap::default();
    for &declaration in declarations.iter().filter(|it| sdk.is_none_or(|sdk| !context.is_under(**it, sdk))) {
        let place = || context.place(declaration.location());
        match declaration.kind() {
            CXCursor_ObjCImplementationDecl => {
                unit.classes.push(interfaces.class(declaration, context, &mut bodies))
            }
            CXCursor_ObjCCategoryImplDecl => {
                unit.categories.extend(interfaces.category(declaration, context, &mut bodies));
            }
            CXCursor_FunctionDecl | CXCursor_CXXMethod | CXCursor_Constructor => {
                let name = function_name(declaration);
                // A constructor's priority may be written on its prototype alone.
                let priority =
                    attribute_argument(declaration, "constructor").and_then(|text| text.parse().ok());
                priorities.extend(priority.map(|priority| (name.clone(), priority)));
                let is_constructor = has_attribute(declaration, "constructor");
                let is_shared_inline = declaration.is_inline() && place().file != context.main;
                if !declaration.is_definition() || (is_shared_inline && !is_constructor) {
                    continue;
                }
                let (place, body) = (place(), bodies.add(body::of_function(declaration, context)));
                if is_constructor {
                    let kind = InitializerKind::Constructor;
                    unit.initializers.push(Initializer { name: name.clone(), may: false, kind, place, body });
                }
                unit.functions.push(Function {
                    name,
                    namespace: None,
                    is_static: !declaration.is_exported(),
                    place,
                    body,
                });
            }
            CXCursor_VarDecl if is_defined(declaration) => {
                let (variable, place) = (variable(declaration), place());
                let mut initial = bodies.add(body::of_initializer(declaration, context));
                if declaration.initializer().is_some_and(runs_code) {
                    let (name, kind) = (variable.name.clone(), InitializerKind::CxxGlobal);
                    unit.initializers.push(Initializer { name, may: false, kind, place, body: initial });
                } else if declaration.integer() == Some(0) {
                    initial = None;
                }
                unit.globals.push(Global {
                    variable,
                    is_constructed_at_launch: false,
                    is_static: !declaration.is_exported(),
                    place,
                    initial,
                });
            }
            _ => {}
        }
    }
    unit.initializers.sort_by_key(|initializer| match initializer.kind {
        InitializerKind::Constructor => {
            priorities.get(&initializer.name).copied().unwrap_or(DEFAULT_PRIORITY)
        }
        InitializerKind::CxxGlobal => DEFAULT_PRIORITY + 1,
    });
    (unit, bodies)
}

fn is_defined(variable: Cursor<'_>) -> bool {
    !variable.is_invalid() && (variable.storage() != CX_SC_Extern || variable.is_definition())
}

/// Whether an initial value needs code at launch, as only C++ allows.
fn runs_code(value: Cursor<'_>) -> bool {
    let mut waiting = vec![value];
    while let Some(cursor) = waiting.pop() {
        match cursor.kind() {
            CXCursor_ObjCMessageExpr | CXCursor_CXXNewExpr => return true,
            CXCursor_BlockExpr | CXCursor_LambdaExpr | CXCursor_UnaryExpr => continue,
            CXCursor_UnexposedExpr if cursor.location().token() == "@" && !is_constant_string(cursor) => {
                return true;
            }
            CXCursor_CallExpr => {
                let callee = cursor.referenced();
                let is_folded =
                    callee.name().starts_with("__builtin_") || callee.printed(false).contains("constexpr");
                if !is_folded && !callee.is_defaulted() {
                    return true;
                }
            }
            _ => {}
        }
        waiting.extend(cursor.children());
    }
    false
}

fn is_constant_string(conversion: Cursor<'_>) -> bool {
    let innermost = std::iter::successors(Some(conversion), |cursor| cursor.children().first().copied())
        .find(|cursor| cursor.kind() != CXCursor_UnexposedExpr);
    innermost.is_some_and(|cursor| cursor.start() == conversion.start())
}
