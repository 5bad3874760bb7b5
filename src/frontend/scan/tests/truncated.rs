//! A file that is cut off anywhere is read without a panic.

use super::*;
use crate::model::{BodyId, Code};

const HEADER: &str = r#"#pragma once
#define CAT(a, b) a##b
#define EXPORT(name, ...) +(void)CAT(name, __LINE__) { log(#name, ##__VA_ARGS__); __VA_OPT__(more();) }
#if defined(A) || __has_include(<Kit/B.h>) && (1 << 2) / 1 ? 'a' : !0
@compatibility_alias View UIView;
#elif 0
#else
#endif
@protocol P <NSObject> @property int p; @optional -(void)m; @end
__attribute__((objc_runtime_name("R"))) @interface Box<T> : NSObject <P> { @private int _a; }
@property (nonatomic, getter=isOn, setter=put:) void (^on)(int); -(void)d __attribute__((objc_direct));
@end
static inline int helper(int x) { return x ? : 1; }
class Reg : public Base<int> { public: Reg(int a) : x{a} { go(); } ~Reg(); };
"#;

const SOURCE: &str = r#"#import "A.h"
/* é */ namespace { static Reg reg(1); auto f = [&](int a) { return R"x(})x"; }; } // loadlint: x
extern "C" { __attribute__((constructor(101))) static void start(void) { helper(1'000); } }
static NSArray<id> *list = @[ @"a" @"b", @{ @1 : @(2) } ], *other;
@interface Box () @property (readonly) int x; @end
__attribute__((objc_direct_members)) @implementation Box { id _b; }
@synthesize p = _p; @dynamic x;
EXPORT(name, 1)
+ (void)load {
  static dispatch_once_t once; dispatch_once(&once, ^{ [super load]; (void)(Box *)self.a->b[0]++; });
#ifdef A
  for (id a in list) {
#else
  for (int i = 0; i < 3; i++) {
#endif
    switch (i) { case 1: break; default: @throw e; } do x = sizeof(int); while (!y && z != nil);
  }
  @try { if (a) return; else [[View alloc] f:@selector(a:b:), c]; } @catch (id e) {} @finally { ({ new A<B>(1); }); }
}
- (id)f:(void (^)(int))a :(id)b, ... { return static_cast<id>(a::b); }
@end
@implementation View (K) -g; {} @end
"#;

/// Scans, and reads all that is read on demand. Gives whether the class was found.
fn read_all(source: &str, header: &str) -> bool {
    scan(&[("A.mm", source), ("A.h", header)], |program| {
        (0..32).for_each(|body| _ = program.code.body(0.into(), BodyId(body)));
        program.code.references(0.into());
        program.code.inline_functions(0.into(), "Reg");
        program.problems();
        program.facts.units[0].classes.iter().any(|class| class.name == "R")
    })
}

#[test]
fn any_prefix_of_a_valid_file_is_read() {
    let expected =
        "R:NSObject! +load -isOn -put: -p -setP: ~+name__LINE__ ~-f::; UIView(K) -g; start(); reg(); list()";
    assert_eq!(facts(&[("A.mm", SOURCE), ("A.h", HEADER)]), expected);
    let class_is_named = SOURCE.find("Box { id").unwrap() + "Box".len();
    for (end, _) in SOURCE.char_indices() {
        assert_eq!(read_all(&SOURCE[..end], HEADER), end >= class_is_named, "{}", &SOURCE[..end]);
    }
    for (end, _) in HEADER.char_indices() {
        read_all(SOURCE, &HEADER[..end]);
    }
}
