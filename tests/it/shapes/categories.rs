//! Shapes of the rules about which definition a class ends up with.

use super::each;

const STORE: &str = "// file: Store.h\n@interface Store : NSObject\n@end\n";

shapes! { collision, "category-collision";
    same_selector: each("// file: A.m
        @implementation NSString (A)
        $ { return @\"a\"; } // expect: error
        @end
        // file: B.m
        @implementation NSString (B)
        $ { return @\"b\"; }
        @end", ["- (NSString *)md5", "+ (id)uuid", "-(id) pad :(int)n with:(id)text", "- (id)shp_slug;"]);
    one_file: ["@implementation NSArray (A)
        - (id)second { return self[1]; } // expect: error
        @end
        @implementation NSArray (B)
        - (id)second { return self.count > 1 ? self[1] : nil; }
        @end"];
    one_category_name_twice: ["// file: App/UIView+Frame.m
        @implementation UIView (Frame)
        - (CGFloat)left { return self.frame.origin.x; } // expect: error
        @end
        // file: Pods/Layout/UIView+Frame.m
        @implementation UIView (Frame)
        - (CGFloat)left { return self.bounds.origin.x; }
        @end"];
    two_pods: ["// file: Pods/One/A.m
        @implementation NSData (A)
        - (id)hexText { return Upper(self); } // expect: note
        @end
        // file: Pods/Two/B.m
        @implementation NSData (B)
        - (id)hexText { return Lower(self); }
        @end"];
    identical_bodies: ["// file: A.m
        @implementation NSString (A)
        - (BOOL)isBlank { return self.length == 0; } // expect: note
        @end
        // file: B.m
        @implementation NSString (B)
        - (BOOL)isBlank
        {
            /* The same. */ return self.length==0;
        }
        @end"];
    accessors_from_a_macro: ["// file: Associated.h
        #define ASSOCIATED(type, getter, setter) \\
            - (type)getter { return objc_getAssociatedObject(self, @selector(getter)); } \\
            - (void)setter:(type)value { objc_setAssociatedObject(self, @selector(getter), value, 1); }
        // file: A.m
        #import \"Associated.h\"
        @implementation UIView (A)
        ASSOCIATED(NSString *, badge, setBadge) // expect: error
        @end
        // file: B.m
        @implementation UIView (B)
        - (UILabel *)badge { return [self viewWithTag:7]; }
        @end"];
    project_class: [format!("{STORE}// file: Store.m
        #import \"Store.h\"
        @implementation Store
        @end
        @implementation Store (Sync)
        - (void)refresh {{ Sync(); }} // expect: error
        @end
        // file: Store+Cache.m
        #import \"Store.h\"
        @implementation Store (Cache)
        - (void)refresh {{ Drop(); }}
        @end")];
    swift_extension: ["// file: A.m
        @implementation UIColor (A)
        + (UIColor *)brand { return self.redColor; } // expect: error
        @end
        // file: B.swift
        extension UIColor { @objc static var brand: UIColor { .blue } }"];
    near_misses: each("// file: A.m
        @implementation UIView (A)
        + (void)load {}
        - (id)badge { return nil; }
        @end
        // file: B.m
        $", [
        "@implementation UIView (B)\n+ (void)load {}\n@end",
        "@implementation UIView (B)\n+ (id)badge { return @1; }\n@end",
        "@implementation UIView (B)\n- (id)badge:(int)n { return @1; }\n@end",
        "@implementation UIButton (B)\n- (id)badge { return @1; }\n@end",
        "@interface UIView (B)\n- (id)badge;\n@end",
        "@interface UIView (B)\n@property id badge;\n@end\n@implementation UIView (B)\n@dynamic badge;\n@end",
        "@interface UIView (B)\n@property id badge;\n@end\n@implementation UIView (B)\n@end",
        "@implementation UIView (B)\n/*\n- (id)badge { return @1; }\n*/\n@end",
        "@implementation UIView (B)\n- (id)badge __attribute__((objc_direct)) { return @1; }\n@end",
        "#if TARGET_OS_OSX\n@implementation UIView (B)\n- (id)badge { return @1; }\n@end\n#endif",
        "#define badge b_badge\n@implementation UIView (B)\n- (id)badge { return @1; }\n@end",
    ]);
    exclusive_arms: each("#if $
        @implementation NSString (New)
        - (id)slug { return @1; }
        @end
        #else
        @implementation NSString (Old)
        - (id)slug { return @2; }
        @end
        #endif", ["DEBUG", "TARGET_OS_IPHONE", "__has_include(<Slugs/Slugs.h>)", "SOME_FLAG > 2"]);
    never_linked_together: [["ios", "macos"], ["Shop", "Admin"]].map(|folders| {
        let app = |folder| format!("// file: {folder}/main.m
            @implementation NSString (Slug)
            - (id)slug {{ return @\"{folder}\"; }}
            @end
            int main(void) {{ return 0; }}\n");
        folders.map(app).concat()
    });
}

shapes! { replaces_class_method, "category-replaces-class-method";
    replaced: [
        ("", "- (void)refresh {}", "- (void)refresh { Log(); }"),
        ("", "+ (id)shared { return nil; }", "+ (id)shared { return Fake(); }"),
        ("", "- (void)dealloc {}", "- (void)dealloc { Log(); }"),
        ("", "- (NSString *)description { return @\"a\"; }", "- (NSString *)description { return @\"b\"; }"),
        ("@property id title;", "", "- (id)title { return @1; }"),
        ("@property id title;", "", "- (void)setTitle:(id)title {}"),
        ("@property id title;", "@synthesize title = _name;", "- (id)title { return @1; }"),
        ("@property (getter=isOpen) BOOL open;", "", "- (BOOL)isOpen { return YES; }"),
        ("@property (setter=rename:) id title;", "", "- (void)rename:(id)title {}"),
        ("@property (readonly) id title;\n@end\n@interface Store ()\n@property (readwrite) id title;", "", "- (void)setTitle:(id)title {}"),
    ].map(|(declared, own, added)| store(declared, own, &format!("{added} // expect: error")));
    not_replaced: [
        ("", "+ (void)load {}", "+ (void)load {}"),
        ("- (void)refresh;", "", "- (void)refresh {}"),
        ("", "- (void)refresh {}", "+ (void)refresh {}"),
        ("@property id title;", "@dynamic title;", "- (id)title { return @1; }"),
        ("@property (readonly) id title;", "", "- (void)setTitle:(id)title {}"),
        ("@property (getter=isOpen) BOOL open;", "", "- (BOOL)open { return YES; }"),
        ("@property (class) id shared;", "", "+ (id)shared { return nil; }"),
        ("@end\n@interface Store (Extra)\n@property id title;", "", "- (id)title { return @1; }"),
        ("", "#if 0\n- (void)refresh {}\n#endif", "- (void)refresh {}"),
    ].map(|(declared, own, added)| store(declared, own, added));
    override_of_a_superclass: ["@interface Base : NSObject
        @property id title;
        @end
        @implementation Base
        - (void)refresh {}
        @end
        @interface Store : Base
        @property id title;
        @end
        @implementation Store
        @end
        @implementation Store (Extra)
        - (void)refresh {}
        - (id)title { return @1; }
        @end"];
    class_of_a_pod: ["// file: Pods/Net/Client.h
        @interface Client : NSObject
        @end
        // file: Pods/Net/Client.m
        #import \"Client.h\"
        @implementation Client
        - (double)timeout { return 60; }
        @end
        // file: App/Client+Patch.m
        #import <Net/Client.h>
        @implementation Client (Patch)
        - (double)timeout { return 5; } // expect: error
        @end"];
}

/// A class with its declarations and methods, and a category on it in another file.
fn store(declared: &str, own: &str, added: &str) -> String {
    format!(
        "// file: Store.h\n@interface Store : NSObject\n{declared}\n@end
        // file: Store.m\n#import \"Store.h\"\n@implementation Store\n{own}\n@end
        // file: Store+Extra.m\n#import \"Store.h\"\n@implementation Store (Extra)\n{added}\n@end"
    )
}

/// A category for each class and method, with `mark` on the method.
fn category<const N: usize>(mark: &str, methods: [(&str, &str); N]) -> [String; N] {
    methods.map(|(class, method)| {
        format!("@implementation {class} (Extra)\n{method} {{ Work(); }} {mark}\n@end")
    })
}

shapes! { replaces_system_method, "category-replaces-system-method";
    own_method: category("// expect: error", [
        ("NSArray", "- (id)firstObject"),
        ("NSArray", "- (id)objectAtIndex:(NSUInteger)index"),
        ("NSString", "- (BOOL)containsString:(NSString *)other"),
        ("NSObject", "- (NSString *)description"),
        ("NSObject", "- (BOOL)isEqual:(id)other"),
        ("NSObject", "- (NSUInteger)hash"),
        ("NSObject", "- (void)forwardInvocation:(NSInvocation *)invocation"),
        ("NSObject", "- (id)valueForUndefinedKey:(NSString *)key"),
        ("NSObject", "- (void)setValue:(id)value forUndefinedKey:(NSString *)key"),
        ("NSObject", "- (void)observeValueForKeyPath:(id)p ofObject:(id)o change:(id)c context:(void *)x"),
        ("UIView", "- (UIView *)maskView"),
        ("UIView", "- (void)setMaskView:(UIView *)view"),
        ("UIView", "- (void)layoutSubviews"),
        ("UIView", "- (BOOL)isHidden"),
        ("UIViewController", "- (void)viewDidLoad"),
        ("UIViewController", "- (void)viewWillAppear:(BOOL)animated"),
        ("UIResponder", "- (void)touchesBegan:(NSSet *)touches withEvent:(UIEvent *)event"),
        ("UIImage", "- (CIImage *)CIImage"),
        ("UIImage", "+ (UIImage *)imageNamed:(NSString *)name"),
        ("UIColor", "+ (UIColor *)labelColor"),
        ("CALayer", "- (void)setBorderColor:(CGColorRef)color"),
    ]);
    dealloc: category("// expect: error", [
        ("NSObject", "- (void)dealloc"), ("UIScrollView", "- (void)dealloc"), ("NSTimer", "-(void) dealloc"),
        ("WKWebView", "- (void)dealloc"), ("AVPlayer", "- (void)dealloc"),
    ]);
    inherited_method: category("// expect: warning", [
        ("UIScrollView", "- (void)touchesBegan:(NSSet *)touches withEvent:(UIEvent *)event"),
        ("UINavigationController", "- (UIStatusBarStyle)preferredStatusBarStyle"),
        ("UINavigationBar", "- (void)drawRect:(CGRect)rect"),
        ("NSNull", "- (void)forwardInvocation:(NSInvocation *)invocation"),
    ]);
    not_the_systems: category("", [
        ("NSArray", "- (id)shp_firstObject"),
        ("NSArray", "+ (id)firstObject"),
        ("NSNull", "- (NSUInteger)length"),
        ("UIView", "+ (void)load"),
        ("UIView", "- (void)setText:(NSString *)text"),
        ("NSObject", "- (void)scrollViewDidScroll:(UIScrollView *)view"),
        ("NSObject", "- (void)applicationDidBecomeActive:(UIApplication *)application"),
        ("NSObject", "- (void)connectionDidFinishLoading:(NSURLConnection *)connection"),
    ]);
    subclass_of_the_app: ["@interface Card : UIView
        @end
        @implementation Card
        - (void)layoutSubviews {}
        @end
        @implementation Card (Touches)
        - (void)touchesBegan:(NSSet *)touches withEvent:(UIEvent *)event {}
        - (void)dealloc {}
        @end"];
}

shapes! { initialize_in_category, "initialize-in-category";
    alone: each("@implementation UIButton (Theme)
        + (void)initialize { $ } // expect: warning
        @end", ["Setup();", "if (self == [UIButton class]) Setup();", "static dispatch_once_t t; dispatch_once(&t, ^{ Setup(); });"]);
    class_without_one: [store("", "", "+ (void)initialize { Setup(); } // expect: warning")];
    class_with_one: [store("", "+ (void)initialize { Own(); }", "+ (void)initialize { Setup(); } // expect: error")];
    two_categories: ["// file: A.m
        @implementation NSDate (A)
        + (void)initialize { A(); } // expect: error
        @end
        // file: B.m
        @implementation NSDate (B)
        + (void)initialize { B(); } // expect: error
        @end"];
    on_the_root_class: category("// expect: warning error", [("NSObject", "+ (void)initialize")]);
    other_methods: ["- (void)initialize {}", "+ (void)initializeCache {}", "+ (void)initialize:(id)options {}"]
        .map(|added| store("", "+ (void)initialize {}", added));
}

shapes! { duplicate_class, "duplicate-class";
    two_copies: [["App/Keychain.m", "Pods/Auth/Keychain.m"], ["Pods/Auth/Keychain.m", "Pods/Pay/Vendor/Keychain.m"], ["A.m", "B.mm"]]
        .map(|[first, second]| format!("// file: {first}
            @interface Keychain : NSObject
            @end
            @implementation Keychain // expect: error
            - (id)read {{ return nil; }}
            @end
            // file: {second}
            @interface Keychain : NSObject
            @end
            @implementation Keychain {{ int _count; }}
            - (id)read {{ return @1; }}
            @end"));
    pasted_name: ["// file: Stub.h
        #define STUB(name) @interface Stub##name : NSObject @end @implementation Stub##name @end
        // file: A.m
        #import \"Stub.h\"
        STUB(Strings) // expect: error
        STUB(Dates)
        // file: B.m
        #import \"Stub.h\"
        STUB(Strings)"];
    not_a_second_class: each(&format!("{STORE}// file: Store.m
        #import \"Store.h\"
        @implementation Store
        @end
        // file: Other.m
        $"), [
        "@interface Store : NSObject\n@end",
        "@class Store;",
        "#import \"Store.h\"\n@implementation Store (Extra)\n@end",
        "#define Store KitStore\n#import \"Store.h\"\n@implementation Store\n@end",
        "#define NS(name) Kit##name\n#define Store NS(Store)\n#import \"Store.h\"\n@implementation Store\n@end",
        "#if TARGET_OS_OSX\n@implementation Store\n@end\n#endif",
        "// @implementation Store\nconst char *text = \"@implementation Store\";",
    ]);
    two_arms: ["@interface Store : NSObject\n@end
        #ifdef USE_CLOUD\n@implementation Store\n@end\n#else\n@implementation Store\n@end\n#endif"];
}

shapes! { unprefixed, "unprefixed-category-method";
    plain_names: category("// expect: note", [
        ("NSString", "- (id)trimmed"),
        ("UIColor", "+ (id)colorWithHex:(int)hex"),
        ("UIColor", "- (id)initWithHex:(int)hex"),
        ("UIView", "- (void)setBadge:(id)badge"),
        ("UIView", "- (void)_layoutBadge"),
        ("NSObject", "- (id)JSONText"),
    ]);
    custom_getter: ["@interface UIView (Shine)
        @property (getter=isShining) BOOL shp_shining;
        @end
        @implementation UIView (Shine)
        - (BOOL)isShining { return YES; } // expect: note
        - (void)setShp_shining:(BOOL)shining {}
        @end"];
    prefixed_names: category("", [
        ("NSString", "- (id)shp_trimmed"),
        ("NSString", "- (id)_shp_trimmed"),
        ("NSString", "- (id)SHP_trimmed"),
        ("NSString", "+ (id)sd_keyForURL:(id)url"),
        ("UIView", "- (void)setShp_badge:(id)badge"),
        ("UIView", "- (void)shp_setBadge:(id)badge"),
        ("UIColor", "- (id)initWithSHPHex:(int)hex"),
        ("UIView", "+ (void)load"),
    ]);
    class_of_the_project: [store("", "", "- (void)refresh {}")];
    protocol_methods: [
        "@protocol Diffable\n- (id)diffKey;\n@end\n@interface NSString (Diff) <Diffable>\n@end
        @implementation NSString (Diff)\n- (id)diffKey { return self; }\n@end",
        "@interface UIView (Copying) <NSCopying>\n@end
        @implementation UIView (Copying)\n- (id)copyWithZone:(NSZone *)zone { return self; }\n@end",
        "@interface UIViewController (Keys) <UITextFieldDelegate>\n@end
        @implementation UIViewController (Keys)\n- (BOOL)textFieldShouldReturn:(id)field { return YES; }\n@end",
    ];
    stronger_rule: [
        "@implementation NSArray (A)\n- (id)firstObject { return nil; } // expect: category-replaces-system-method\n@end",
        "@implementation NSArray (A)\n+ (void)initialize {} // expect: initialize-in-category\n@end",
        "@implementation NSArray (A)\n- (id)second { return @1; } // expect: category-collision\n@end
        @implementation NSArray (B)\n- (id)second { return @2; }\n@end",
    ];
}

shapes! { load_on_swift_class, "load-on-swift-class";
    swift_class: each("// file: Hub.swift
        $
        // file: Hub+Boot.m
        #import \"App-Swift.h\"
        @implementation Hub (Boot)
        + (void)load { Start(); } // expect: error
        @end", [
        "class Hub: NSObject {}",
        "@objcMembers public final class Hub: UIViewController, Routing {}",
        "@objc(Hub)\nopen class LinkRouter: NSObject {}",
        "@available(iOS 13, *) @MainActor @objc class Hub : NSObject\n{\n}",
    ]);
    interface_without_implementation: ["// file: Hub.swift
        @objc(Hub) class Hub: NSObject {}
        // file: Hub+Boot.m
        @interface Hub : NSObject
        @end
        @implementation Hub (Boot)
        + (void)load { Start(); } // expect: error
        @end"];
    objective_c_class: each("// file: Hub.swift
        $
        // file: Hub.m
        @interface Hub : NSObject
        @end
        @implementation Hub
        @end
        @implementation Hub (Boot)
        + (void)load { Start(); }
        @end", ["extension Hub { @objc func route() {} }", "class Hub: NSObject {}", "// class Hub: NSObject {}", "struct Hub {}"]);
    other_name_or_no_load: each("// file: Hub.swift
        @objc(SHPHub) class Hub: NSObject {}
        // file: Boot.m
        $", [
        "@implementation Hub (Boot)\n+ (void)load {}\n@end",
        "@implementation SHPHub (Boot)\n- (void)load {}\n+ (void)start {}\n@end",
        "@interface Boot : NSObject\n@end\n@implementation Boot\n+ (void)load { [SHPHub start]; }\n@end",
    ]);
}
