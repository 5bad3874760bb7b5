//! What clang adds to an `@implementation`, and what it leaves out.

use super::*;
use crate::model::{NonLazy, Types};

#[test]
fn accessors_are_synthesized() {
    let header = "@interface A : NSObject
@property (nonatomic, getter=isOn) BOOL on;
@property (readonly) NSString *name MY_API(1);
@property (readonly) int fixed;
@property (setter=put:) void (^done)(int);
@property int written, dynamic;
@property (class) int shared;
@end";
    let source = "#import \"A.h\"
@interface A () @property NSString *name; @end
@implementation A @dynamic dynamic; -(int)written { return 1; } @end";
    let expected = "A:NSObject -written -isOn -setOn: -name -setName: -fixed -done -put: -setWritten:";
    assert_eq!(facts(&[("A.m", source), ("A.h", header)]), expected);
}

#[test]
fn protocols_superclasses_and_categories_give_no_accessors_unasked() {
    let text = "@protocol P @property int asked; @property int unasked; @end
@interface Base : UIViewController @property id item; @end
@interface A : Base <P> @property NSString *item; @property NSString *title; @end
@interface A (C) @property int loose; @end
@implementation A @synthesize asked = _mine; @end
@implementation A (C) @end";
    assert_eq!(facts_of(text), "A:Base -asked -setAsked:; A(C)");
}

#[test]
fn ivars_and_properties_have_types() {
    let text = "@interface A : NSObject { @private Store *_a, *_b; } @property NSArray<Item *> *items; @end
@implementation A { id<P> _c; } @end";
    scan(&[("A.m", text)], |program| {
        let class = &program.facts.units[0].classes[0];
        let ivars: Vec<_> =
            class.ivars.iter().map(|ivar| (ivar.name.as_str(), ivar.type_name.as_deref().unwrap())).collect();
        assert_eq!(ivars, [("_a", "Store"), ("_b", "Store"), ("_c", "id"), ("_items", "NSArray")]);
        assert_eq!(class.members.properties[0].type_name.as_deref(), Some("NSArray"));
    });
}

#[test]
fn direct_methods_are_in_no_list() {
    let text = "@interface A : NSObject -(void)open; -(void)marked __attribute__((objc_direct)); @property (direct, readonly) int x; @end
__attribute__((objc_direct_members)) @implementation A
-(id)init {} -(void)open {} -(void)marked {} -(void)helper {}
@end
__attribute__((objc_direct_members)) @interface A (Gone) -(void)f; @end
@implementation A (Gone) -(void)f {} @end";
    assert_eq!(facts_of(text), "A:NSObject -init -open ~-marked ~-helper ~-x");
}

#[test]
fn a_direct_load_still_lists_its_class() {
    let text =
        "@interface A +(void)load __attribute__((objc_direct)); @end @implementation A +(void)load {} @end";
    assert_eq!(
        scan(&[("A.m", text)], |program| program.facts.units[0].classes[0].members.nonlazy),
        Some(NonLazy::DirectLoad)
    );
}

#[test]
fn the_nonlazy_attribute_reaches_categories_only_from_the_interface() {
    let text = "#define EAGER __attribute__((objc_nonlazy_class))
EAGER @interface A @end @interface Sub : A @end
@implementation A @end @implementation Sub @end EAGER @implementation B @end
@implementation A (C) -(void)f {} @end @implementation B (C) -(void)f {} @end";
    assert_eq!(facts_of(text), "A!; Sub:A; B!; A(C)! -f; B(C) -f");
}

#[test]
fn runtime_names_and_aliases() {
    let header = "__attribute__((objc_runtime_name(\"Real\"))) @interface A : NSObject @end
#if TARGET_OS_OSX
@compatibility_alias View NSView;
#else
@compatibility_alias View UIView;
#endif
@interface B : A @end @interface C : View @end";
    let source = "#import \"A.h\"
@implementation A @end @implementation B @end @implementation C @end
@implementation A (K) -(void)f {} @end @implementation View (K) -(void)f {} @end";
    assert_eq!(
        facts(&[("A.m", source), ("A.h", header)]),
        "Real:NSObject; B:Real; C:UIView; Real(K) -f; UIView(K) -f"
    );
}

#[test]
fn a_category_knows_its_protocols_methods() {
    let header = "@protocol Base -(void)asked; @end @protocol P <Base> @end\n@interface Box<__covariant T> (Map) <P> @end";
    let source = "#import \"A.h\"\n@implementation Box (Map) -(void)asked {} -(void)own {} @end";
    scan(&[("A.m", source), ("A.h", header)], |program| {
        let members = &program.facts.units[0].categories[0].members;
        assert_eq!(members.protocols, ["P"]);
        assert_eq!(
            members.methods.iter().map(|method| method.is_from_protocol).collect::<Vec<_>>(),
            [true, false]
        );
    });
}

#[test]
fn types_are_spelled_without_qualifiers() {
    let text = "@implementation A -(nullable NSArray<id>*)f:(unsigned  long)a g:(void (^ _Nonnull)(int x))b h:(NSError**)c i:d {} @end";
    let types =
        scan(&[("A.m", text)], |program| program.facts.units[0].classes[0].members.methods[0].types.clone());
    assert_eq!(types, Types::Spelled("(NSArray *)(unsigned long)(void (^))(NSError **)(id)".into()));
}

#[test]
fn super_load_is_noticed_outside_comments() {
    let text = "@implementation A +(void)load { [ super load ]; } +(void)f { /* [super load] */ } @end";
    scan(&[("A.m", text)], |program| {
        let methods = &program.facts.units[0].classes[0].members.methods;
        assert_eq!([methods[0].mentions_super_load, methods[1].mentions_super_load], [true, false]);
    });
}
