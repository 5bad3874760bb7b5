// What Apple's compilers emit and clang 19 does not: selector stubs, fast paths, Swift's `once` and their own code.
// finds: warning stubs reads user defaults before main
// finds: warning swift sleeps before main
// finds: warning outlined queries the screen before main

.macro constructor name
    .section __DATA,__mod_init_func,mod_init_funcs
    .p2align 3
    .quad \name
    .text
    .p2align 2
    .globl \name
\name:
    stp x20, x19, [sp, #-32]!
    stp x29, x30, [sp, #16]
.endm

.macro leave
    ldp x29, x30, [sp, #16]
    ldp x20, x19, [sp], #32
.endm

.macro class register, name
    adrp \register, _OBJC_CLASS_$_\name@GOTPAGE
    ldr \register, [\register, _OBJC_CLASS_$_\name@GOTPAGEOFF]
.endm

constructor _stubs
    class x0, NSUserDefaults
    bl _objc_opt_class
    mov x19, x0
    mov x0, #0
    bl _objc_retain_x19
    bl _objc_claimAutoreleasedReturnValue
    leave
    b "_objc_msgSend$standardUserDefaults"

constructor _swift
    adrp x8, _token@PAGE
    ldr x8, [x8, _token@PAGEOFF]
    cmn x8, #1
    b.ne 2f
1:  leave
    ret
2:  adrp x0, _token@PAGE
    add x0, x0, _token@PAGEOFF
    adrp x1, _once@PAGE
    add x1, x1, _once@PAGEOFF
    bl _swift_once
    b 1b

_once:
    b _sleep

// The piece uses its caller's x19, and pops its caller's frame.
constructor _outlined
    class x19, UIScreen
    b _OUTLINED_FUNCTION_0

_OUTLINED_FUNCTION_0:
    mov x0, x19
    leave
    b "_objc_msgSend$mainScreen"

// `@available` reads a file on old systems. Stripped, its function is known only by a string that it uses.
constructor _availability
    bl ___isPlatformVersionAtLeast
    leave
    ret

___isPlatformVersionAtLeast:
    stp x29, x30, [sp, #-16]!
    adrp x1, L_symbol@PAGE
    add x1, x1, L_symbol@PAGEOFF
    bl _dlsym
    bl _fopen
    ldp x29, x30, [sp], #16
    ret

.cstring
L_symbol:
    .asciz "CFPropertyListCreateFromXMLData"

.zerofill __DATA,__bss,_token,8,3
.subsections_via_symbols
