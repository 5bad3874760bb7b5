//! What the functions that compilers call stand for in the source. Names are C names, without the leading `_`.

/// The meaning of a call that the source does not spell out as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helper<'n> {
    /// `objc_msgSend`, with the selector in `x1` unless the symbol names it.
    Send(Option<&'n str>),
    /// A stub that names both the selector and the symbol of the receiving class.
    SendToClass {
        selector: &'n str,
        class: &'n str,
    },
    /// `objc_msgSendSuper2`.
    SendToSuper,
    /// A fast path for these messages, each sent to the result of the one before.
    Sends(&'static [&'static str]),
    /// Gives back the value of this register, as the retain and autorelease families do.
    Identity(u16),
    CopyBlock,
    /// Stores `x1` where `x0` points.
    Store,
    /// Loads from where `x0` points.
    Load,
    /// Stores where `x0` points what `x1` points to.
    CopyReference,
    GetProperty,
    SetProperty,
    /// `memset` or `bzero`, with the length in this register.
    FillMemory(u16),
    CopyMemory,
    /// `swift_once`, which runs `x1`.
    SwiftOnce,
    /// Probes the stack, and keeps every register.
    StackProbe,
    /// Bookkeeping, or code of the toolchain's own.
    Nothing,
}

/// How the names of the functions start that have no part in what launch code does.
const BOOKKEEPING: [&str; 22] = [
    "objc_release",
    "objc_destroyWeak",
    "objc_sync_",
    "objc_autoreleasePool",
    "objc_enumerationMutation",
    "_Block_",
    "swift_",
    "_swift_",
    "__swift_",
    "__cxa_",
    "_Znw",
    "_Zna",
    "_Zdl",
    "_Zda",
    "_os_log",
    "_os_signpost",
    "__asan_",
    "__ubsan_",
    "__llvm_",
    "llvm_gc",
    // `@available` calls these, and their fallback for old systems reads a file.
    "__isPlatform",
    "__isOSVersionAtLeast",
];

/// Strings that give away the toolchain's own functions where their names are stripped: the fallback of
/// `@available`, and the start-up of a coverage build.
pub const TOOLCHAIN_STRINGS: [&str; 2] = ["CFPropertyListCreateFromXMLData", "LLVM_PROFILE_FILE"];

pub fn helper(name: &str) -> Option<Helper<'_>> {
    if let Some(selector) = name.strip_prefix("objc_msgSend$") {
        return Some(Helper::Send(Some(selector)));
    }
    if let Some((selector, class)) =
        name.strip_prefix("objc_msgSendClass$").and_then(|rest| rest.split_once('$'))
    {
        return Some(Helper::SendToClass { selector, class });
    }
    if let Some(register) = name.strip_prefix("objc_retain_x") {
        return register.parse().ok().map(Helper::Identity);
    }
    Some(match name {
        "objc_msgSend" => Helper::Send(None),
        "objc_msgSendSuper2" => Helper::SendToSuper,
        "objc_alloc" => Helper::Sends(&["alloc"]),
        "objc_allocWithZone" => Helper::Sends(&["allocWithZone:"]),
        "objc_alloc_init" => Helper::Sends(&["alloc", "init"]),
        "objc_opt_new" => Helper::Sends(&["new"]),
        "objc_opt_class" => Helper::Sends(&["class"]),
        "objc_opt_self" | "swift_getInitializedObjCClass" => Helper::Sends(&["self"]),
        "objc_opt_isKindOfClass" => Helper::Sends(&["isKindOfClass:"]),
        "objc_opt_respondsToSelector" => Helper::Sends(&["respondsToSelector:"]),
        "objc_retain"
        | "objc_retainAutorelease"
        | "objc_retainAutoreleaseReturnValue"
        | "objc_retainAutoreleasedReturnValue"
        | "objc_claimAutoreleasedReturnValue"
        | "objc_unsafeClaimAutoreleasedReturnValue"
        | "objc_autorelease"
        | "objc_autoreleaseReturnValue"
        | "swift_retain"
        | "swift_unknownObjectRetain"
        | "swift_getObjCClassMetadata"
        | "swift_getObjCClassFromMetadata" => Helper::Identity(0),
        "objc_retainBlock" | "_Block_copy" => Helper::CopyBlock,
        "objc_storeStrong" | "objc_storeWeak" | "objc_initWeak" => Helper::Store,
        "objc_loadWeak" | "objc_loadWeakRetained" => Helper::Load,
        "objc_copyWeak" | "objc_moveWeak" => Helper::CopyReference,
        "objc_getProperty" => Helper::GetProperty,
        "bzero" => Helper::FillMemory(1),
        "memset" => Helper::FillMemory(2),
        "memcpy" | "memmove" => Helper::CopyMemory,
        "swift_once" => Helper::SwiftOnce,
        "__chkstk_darwin" => Helper::StackProbe,
        _ if name.starts_with("objc_setProperty_") => Helper::SetProperty,
        _ if name.starts_with("__") && name.ends_with("_chk") => Helper::Nothing,
        _ if BOOKKEEPING.iter().any(|start| name.starts_with(start)) => Helper::Nothing,
        _ => return None,
    })
}

pub fn never_returns(name: &str) -> bool {
    const NAMES: [&str; 14] = [
        "abort",
        "exit",
        "_exit",
        "longjmp",
        "__assert_rtn",
        "__stack_chk_fail",
        "_Unwind_Resume",
        "objc_exception_throw",
        "objc_exception_rethrow",
        "objc_terminate",
        "__cxa_throw",
        "__cxa_rethrow",
        "_ZSt9terminatev",
        "swift_unexpectedError",
    ];
    NAMES.contains(&name)
        || name.starts_with("$ss17_assertionFailure")
        || name.starts_with("$ss18_fatalErrorMessage")
}

/// How many arguments a function takes, where that matters. Machine code does not show it, so what an
/// earlier call left in `x0` looks like an argument.
pub fn argument_count(name: &str) -> Option<u16> {
    // The `_f` forms take a context and a function where the others take a block.
    let (name, extra) = name.strip_suffix("_f").map_or((name, 0), |plain| (plain, 1));
    let count = match name {
        "rand" | "random" | "arc4random" | "getpid" | "getppid" | "mach_absolute_time" | "pthread_self"
        | "pthread_main_np" => 0,
        "_dyld_image_count"
        | "CFAbsoluteTimeGetCurrent"
        | "CACurrentMediaTime"
        | "NSHomeDirectory"
        | "NSTemporaryDirectory" => 0,
        "dispatch_semaphore_create" | "dispatch_semaphore_signal" | "imp_implementationWithBlock" => 1,
        "dispatch_once"
        | "pthread_once"
        | "dispatch_sync"
        | "dispatch_async"
        | "dispatch_barrier_sync"
        | "dispatch_barrier_async"
        | "dispatch_async_and_wait"
        | "dispatch_barrier_async_and_wait"
        | "dispatch_block_perform"
        | "dispatch_semaphore_wait"
        | "dispatch_group_wait"
        | "dispatch_block_wait"
        | "os_activity_apply"
        | "class_getInstanceMethod"
        | "class_getClassMethod"
        | "method_exchangeImplementations"
        | "method_setImplementation" => 2,
        "dispatch_after"
        | "dispatch_apply"
        | "dispatch_group_async"
        | "dispatch_queue_create_with_target" => 3,
        "class_addMethod" | "class_replaceMethod" => 4,
        _ => return None,
    };
    Some(count + extra)
}

/// Whether a function reads or changes method lists, so that it matters exactly which method it is given.
pub fn handles_methods(name: &str) -> bool {
    name.starts_with("method_") || name.starts_with("class_")
}
