//! Which statements can run, whatever the control flow. A sleep stands for any hazard.

use super::{QUIET, WARNING, in_load};

shapes! { flow, "blocking-before-main";
    after_a_jump: in_load(WARNING, [
        "if (Slow()) goto slow; return; slow: sleep(1);",
        "if (Broken()) goto fail; goto done; fail: Tell(); done: sleep(1);",
        "goto second; first: sleep(1); return; second: goto first;",
        "goto inside; if (0) { int unused = 1; inside: sleep(1); }",
        "void *next = &&slow; goto *next; return; slow: sleep(1);",
        "int value = ({ if (Slow()) goto slow; 1; }); return; slow: sleep(1);",
        "do { if (Slow()) break; return; } while (0); sleep(1);",
        "while (1) { if (Ready()) break; } sleep(1);",
        "switch (Kind()) { case 1: return; case 2: break; default: return; } sleep(1);",
        "switch (Kind()) { case 1: return; } sleep(1);",
        "switch (1) { case 1: Work(); case 2: sleep(1); }",
        "for (id name in @[@\"a\"]) { if (Skip()) continue; return; } sleep(1);",
    ]);
    around_a_try: in_load(WARNING, [
        "@try { Quick(); return; } @catch (id error) {} sleep(1);",
        "@try { return; } @finally { sleep(1); }",
        "@try { @try { return; } @finally { Work(); } } @finally { sleep(1); }",
        "for (;;) { @try { break; } @finally { Work(); } } sleep(1);",
        "@try { goto done; } @finally { sleep(1); } done: ;",
    ]);
    in_a_later_round: in_load(WARNING, [
        "BOOL first = YES; while (More()) { if (!first) sleep(1); first = NO; }",
        "BOOL first = YES; do { if (!first) sleep(1); first = NO; } while (More());",
        "for (int round = 0; round < 3; round++) { if (round) sleep(1); }",
        "BOOL first = YES; for (id item in Items()) { if (!first) sleep(1); first = NO; }",
        "BOOL first = YES; for (id item in @[@\"a\", @\"b\"]) { if (!first) sleep(1); first = NO; }",
        "BOOL first = YES; again: if (!first) sleep(1); first = NO; if (More()) goto again;",
        "BOOL slow = YES; if (Skip()) goto test; slow = NO; top: if (slow) sleep(1); test: if (More()) goto top;",
        "__block BOOL first = YES; [Items() enumerateObjectsUsingBlock:^(id item) { if (!first) sleep(1); first = NO; }];",
    ]);
    after_a_local_escapes: in_load(WARNING, [
        "BOOL slow; BOOL *flag = &slow; slow = NO; *flag = YES; if (slow) sleep(1);",
        "BOOL slow = NO; Watch(&slow); slow = NO; Work(); if (slow) sleep(1);",
        "__block BOOL slow; Keep(^{ slow = YES; }); slow = NO; Work(); if (slow) sleep(1);",
        "__block BOOL slow = NO; void (^work)(void) = ^{ if (slow) sleep(1); }; slow = YES; work();",
        "__block BOOL slow = NO; dispatch_block_perform(0, ^{ slow = YES; if (Done()) return; slow = NO; }); if (slow) sleep(1);",
    ]);
    after_a_reference_escapes: in_load(WARNING, [
        "bool slow = false; bool &same = slow; same = true; if (slow) sleep(1);",
        "bool slow = false; Decide(slow); if (slow) sleep(1);",
        "bool slow; auto decide = [&] { slow = true; }; slow = false; decide(); if (slow) sleep(1);",
    ]).map(|text| format!("// file: Boot.mm\n{text}"));
    dead_code: in_load(QUIET, [
        "goto done; sleep(1); done: ;",
        "return; unused: sleep(1);",
        "do { break; sleep(1); } while (0);",
        "while (0) sleep(1);",
        "switch (2) { case 1: sleep(1); break; case 2: break; default: sleep(1); }",
        "@try { return; } @finally { Work(); } sleep(1);",
        "@try { return; } @catch (id error) { return; } sleep(1);",
        "@try { Work(); } @catch (id error) { sleep(1); }",
        "BOOL slow = NO; while (More()) { if (slow) sleep(1); }",
        "BOOL slow = NO; { BOOL slow = YES; if (Skip()) goto done; } done: if (slow) sleep(1);",
        "BOOL first = YES; for (id item in @[@\"a\"]) { if (!first) sleep(1); first = NO; }",
    ]);
}
