//! Safe wrappers around libclang's C API. All `unsafe` code of the crate is here.
//!
//! One invariant carries most blocks: a [`Cursor`] borrows the [`Parse`] that owns its AST, and
//! neither can leave the thread that made it, which is where the library is registered.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_int, c_uint, c_ulong};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::Arc;

use clang_sys::*;

use crate::model::Name;

/// The loaded shared library.
pub struct Library(Arc<SharedLibrary>);

pub enum LoadFailure {
    NotFound(String),
    TooOld(PathBuf),
}

impl Library {
    pub fn load() -> Result<Self, LoadFailure> {
        let library = load_manually().map_err(LoadFailure::NotFound)?;
        // Calling a function that the library lacks would panic, so check for the newest one that is used.
        match library.functions.clang_getCursorBinaryOperatorKind {
            Some(_) => Ok(Self(Arc::new(library))),
            None => Err(LoadFailure::TooOld(library.path().to_owned())),
        }
    }

    /// Parses `main` and keeps going after errors. `files` take the place of what is on disk.
    /// Returns `None` if clang crashed or refused its arguments.
    pub fn parse(&self, main: &Path, arguments: &[String], files: &[(&Path, &str)]) -> Option<Parse> {
        set_library(Some(Arc::clone(&self.0)));
        let c_path = |path: &Path| CString::new(path.as_os_str().as_encoded_bytes()).ok();
        let main = c_path(main)?;
        let arguments: Vec<_> =
            arguments.iter().map(|text| CString::new(&**text).ok()).collect::<Option<_>>()?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let names: Vec<_> = files.iter().map(|(path, _)| c_path(path)).collect::<Option<_>>()?;
        let unsaved = |(name, (_, text)): (&CString, &(&Path, &str))| CXUnsavedFile {
            Filename: name.as_ptr(),
            Contents: text.as_ptr().cast(),
            Length: text.len() as c_ulong,
        };
        let mut unsaved: Vec<_> = names.iter().zip(files).map(unsaved).collect();

        // SAFETY: it takes only flags, and `Parse` disposes of the result.
        let mut parse = Parse { index: unsafe { clang_createIndex(0, 0) }, unit: null_mut() };
        // SAFETY: each array has the stated length, and every string outlives the call, which copies it.
        let status = unsafe {
            clang_parseTranslationUnit2(
                parse.index,
                main.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as c_int,
                unsaved.as_mut_ptr(),
                unsaved.len() as c_uint,
                CXTranslationUnit_KeepGoing | CXTranslationUnit_VisitImplicitAttributes,
                &mut parse.unit,
            )
        };
        (status == CXError_Success && !parse.unit.is_null()).then_some(parse)
    }
}

/// A translation unit.
pub struct Parse {
    index: CXIndex,
    unit: CXTranslationUnit,
}

impl Drop for Parse {
    fn drop(&mut self) {
        // SAFETY: both are owned, no cursor outlives them, and a null unit is allowed.
        unsafe {
            clang_disposeTranslationUnit(self.unit);
            clang_disposeIndex(self.index);
        }
    }
}

pub struct CompileError<'p> {
    pub message: String,
    pub location: Location<'p>,
}

impl Parse {
    pub fn root(&self) -> Cursor<'_> {
        // SAFETY: the unit is live.
        Cursor { raw: unsafe { clang_getTranslationUnitCursor(self.unit) }, parse: self }
    }

    pub fn errors(&self) -> Vec<CompileError<'_>> {
        // SAFETY: the set belongs to the live unit. Indices are in range, and its diagnostics need no
        // disposal. Asking the unit for each one would rebuild the set every time.
        unsafe {
            let set = clang_getDiagnosticSetFromTU(self.unit);
            (0..clang_getNumDiagnosticsInSet(set))
                .map(|index| clang_getDiagnosticInSet(set, index))
                .filter(|diagnostic| clang_getDiagnosticSeverity(*diagnostic) >= CXDiagnostic_Error)
                .map(|diagnostic| CompileError {
                    message: take(clang_getDiagnosticSpelling(diagnostic)),
                    location: Location { raw: clang_getDiagnosticLocation(diagnostic), parse: self },
                })
                .collect()
        }
    }
}

/// Copies a string and frees it.
///
/// # Safety
/// `string` must come from libclang, and must not be used again.
unsafe fn take<T: for<'a> From<&'a str>>(string: CXString) -> T {
    // SAFETY: the pointer is null or ends in NUL, and is valid until the string is disposed of.
    unsafe {
        let pointer = clang_getCString(string);
        let text = if pointer.is_null() { c"" } else { CStr::from_ptr(pointer) };
        let copy = T::from(&text.to_string_lossy());
        clang_disposeString(string);
        copy
    }
}

#[derive(Clone, Copy)]
pub struct Location<'p> {
    raw: CXSourceLocation,
    parse: &'p Parse,
}

/// A file of a translation unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct File<'p>(CXFile, std::marker::PhantomData<&'p ()>);

impl File<'_> {
    pub fn path(self) -> PathBuf {
        // SAFETY: the file belongs to a live unit, and the string is new.
        unsafe { take::<String>(clang_getFileName(self.0)) }.into()
    }
}

impl<'p> Location<'p> {
    /// The location's file and byte offset. Inside a macro, they are those of the macro's outermost use.
    pub fn expansion(self) -> Option<(File<'p>, u32)> {
        let (mut file, mut offset) = (null_mut(), 0);
        // SAFETY: the location belongs to a live unit, and null is allowed for an unwanted result.
        unsafe { clang_getExpansionLocation(self.raw, &mut file, null_mut(), null_mut(), &mut offset) };
        (!file.is_null()).then_some((File(file, std::marker::PhantomData), offset))
    }

    /// Like [`Self::expansion`], but a macro's argument is where it was written.
    pub fn written(self) -> Option<(File<'p>, u32)> {
        let (mut file, mut offset) = (null_mut(), 0);
        // SAFETY: as in `expansion`.
        unsafe { clang_getFileLocation(self.raw, &mut file, null_mut(), null_mut(), &mut offset) };
        (!file.is_null()).then_some((File(file, std::marker::PhantomData), offset))
    }

    /// The text from [`Self::written`] to the end of its file.
    pub fn written_text(self) -> &'p [u8] {
        self.text_from(self.written())
    }

    /// The text from [`Self::expansion`] to the end of its file.
    pub fn expansion_text(self) -> &'p [u8] {
        self.text_from(self.expansion())
    }

    fn text_from(self, position: Option<(File<'p>, u32)>) -> &'p [u8] {
        let Some((file, offset)) = position else { return &[] };
        let mut size = 0;
        // SAFETY: the result is null or `size` bytes, which the unit keeps unchanged while it lives.
        let contents = unsafe {
            let start = clang_getFileContents(self.parse.unit, file.0, &mut size);
            if start.is_null() { &[] } else { std::slice::from_raw_parts(start.cast(), size) }
        };
        contents.get(offset as usize..).unwrap_or_default()
    }

    /// The token that starts at this location, even if a macro made it.
    pub fn token(self) -> Name {
        let (mut tokens, mut count) = (null_mut(), 0);
        // SAFETY: the first token is read only if there is one, and before the array is freed.
        unsafe {
            clang_tokenize(self.parse.unit, clang_getRange(self.raw, self.raw), &mut tokens, &mut count);
            if count == 0 {
                return Name::default();
            }
            let text = take(clang_getTokenSpelling(self.parse.unit, *tokens));
            clang_disposeTokens(self.parse.unit, tokens, count);
            text
        }
    }
}

impl PartialEq for Location<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: it only compares the two values.
        unsafe { clang_equalLocations(self.raw, other.raw) != 0 }
    }
}

/// A node of the AST. It may be the null cursor, for which every question has an empty answer.
#[derive(Clone, Copy)]
pub struct Cursor<'p> {
    raw: CXCursor,
    parse: &'p Parse,
}

impl<'p> Cursor<'p> {
    pub fn kind(self) -> CXCursorKind {
        self.raw.kind
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn collect(child: CXCursor, _: CXCursor, found: CXClientData) -> CXChildVisitResult {
            // SAFETY: `found` is the vector below, which nothing else uses during the visit.
            unsafe { (*found.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut found: Vec<CXCursor> = Vec::new();
        // SAFETY: the cursor is live, and the callback runs only during the call.
        unsafe { clang_visitChildren(self.raw, collect, (&raw mut found).cast()) };
        found.into_iter().map(|raw| Self { raw, ..self }).collect()
    }

    pub fn children_of(self, kind: CXCursorKind) -> impl Iterator<Item = Self> {
        self.children().into_iter().filter(move |child| child.kind() == kind)
    }

    /// Calls a function of libclang that takes a cursor and nothing else.
    fn ask<T>(self, question: unsafe fn(CXCursor) -> T) -> T {
        // SAFETY: the cursor is live, and each function that is passed accepts any kind of cursor.
        unsafe { question(self.raw) }
    }

    fn ask_name(self, question: unsafe fn(CXCursor) -> CXString) -> Name {
        // SAFETY: the string is new.
        unsafe { take(self.ask(question)) }
    }

    fn ask_type(self, question: unsafe fn(CXCursor) -> CXType) -> Name {
        // SAFETY: the type belongs to a live unit, an invalid one is allowed, and the string is new.
        unsafe { take(clang_getTypeSpelling(self.ask(question))) }
    }

    pub fn name(self) -> Name {
        self.ask_name(clang_getCursorSpelling)
    }

    pub fn getter(self) -> Name {
        self.ask_name(clang_Cursor_getObjCPropertyGetterName)
    }

    pub fn setter(self) -> Name {
        self.ask_name(clang_Cursor_getObjCPropertySetterName)
    }

    pub fn type_spelling(self) -> Name {
        self.ask_type(clang_getCursorType)
    }

    pub fn result_spelling(self) -> Name {
        self.ask_type(clang_getCursorResultType)
    }

    pub fn receiver_spelling(self) -> Name {
        self.ask_type(clang_Cursor_getReceiverType)
    }

    pub fn referenced(self) -> Self {
        Self { raw: self.ask(clang_getCursorReferenced), ..self }
    }

    pub fn parent(self) -> Self {
        Self { raw: self.ask(clang_getCursorSemanticParent), ..self }
    }

    /// The expression that initializes a variable. The `nil` that ARC implies is in no file, and is left out.
    pub fn initializer(self) -> Option<Self> {
        Some(Self { raw: self.ask(clang_Cursor_getVarDeclInitializer), ..self })
            .filter(|it| it.is_expression() && it.start().expansion().is_some())
    }

    pub fn is_expression(self) -> bool {
        // SAFETY: it only compares the number.
        unsafe { clang_isExpression(self.kind()) != 0 }
    }

    pub fn is_statement(self) -> bool {
        // SAFETY: it only compares the number.
        unsafe { clang_isStatement(self.kind()) != 0 }
    }

    pub fn is_definition(self) -> bool {
        self.ask(clang_isCursorDefinition) != 0
    }

    pub fn is_invalid(self) -> bool {
        self.ask(clang_isInvalidDeclaration) != 0
    }

    pub fn is_inline(self) -> bool {
        self.ask(clang_Cursor_isFunctionInlined) != 0
    }

    pub fn is_defaulted(self) -> bool {
        self.ask(clang_CXXMethod_isDefaulted) != 0
    }

    /// Whether a message goes to an object, as opposed to a class, `super` or a fresh `alloc`.
    pub fn is_dynamic_call(self) -> bool {
        self.ask(clang_Cursor_isDynamicCall) != 0
    }

    pub fn is_pointer(self) -> bool {
        // SAFETY: the type belongs to a live unit, and an invalid one is allowed.
        let kind = unsafe { clang_getCanonicalType(self.ask(clang_getCursorType)) }.kind;
        matches!(kind, CXType_Pointer | CXType_ObjCObjectPointer)
    }

    pub fn is_optional(self) -> bool {
        self.ask(clang_Cursor_isObjCOptional) != 0
    }

    pub fn is_exported(self) -> bool {
        self.ask(clang_getCursorLinkage) == CXLinkage_External
    }

    pub fn storage(self) -> CX_StorageClass {
        self.ask(clang_Cursor_getStorageClass)
    }

    pub fn binary_operator(self) -> CXBinaryOperatorKind {
        self.ask(clang_getCursorBinaryOperatorKind)
    }

    pub fn unary_operator(self) -> CXUnaryOperatorKind {
        self.ask(clang_getCursorUnaryOperatorKind)
    }

    pub fn has_property_attribute(self, attribute: CXObjCPropertyAttrKind) -> bool {
        // SAFETY: the cursor is live, and any kind is accepted.
        unsafe { clang_Cursor_getObjCPropertyAttributes(self.raw, 0) & attribute != 0 }
    }

    /// Where the cursor's name is.
    pub fn location(self) -> Location<'p> {
        Location { raw: self.ask(clang_getCursorLocation), parse: self.parse }
    }

    pub fn start(self) -> Location<'p> {
        // SAFETY: the range belongs to a live unit.
        Location { raw: unsafe { clang_getRangeStart(self.ask(clang_getCursorExtent)) }, parse: self.parse }
    }

    pub fn end(self) -> Location<'p> {
        // SAFETY: the range belongs to a live unit.
        Location { raw: unsafe { clang_getRangeEnd(self.ask(clang_getCursorExtent)) }, parse: self.parse }
    }

    /// The value of a constant integer expression.
    pub fn integer(self) -> Option<i64> {
        let result = Some(self.ask(clang_Cursor_Evaluate)).filter(|result| !result.is_null())?;
        // SAFETY: the result is not null, and is read before it is freed.
        unsafe {
            let value = (clang_EvalResult_getKind(result) == CXEval_Int)
                .then(|| clang_EvalResult_getAsLongLong(result));
            clang_EvalResult_dispose(result);
            value
        }
    }

    /// A declaration as source text, with macros expanded.
    pub fn printed(self, with_body: bool) -> String {
        let policy = self.ask(clang_getCursorPrintingPolicy);
        // SAFETY: the policy is used before it is freed, and all three accept a null one.
        unsafe {
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, (!with_body).into());
            let text = take(clang_getCursorPrettyPrinted(self.raw, policy));
            clang_PrintingPolicy_dispose(policy);
            text
        }
    }
}
