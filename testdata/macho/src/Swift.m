// What the Swift compiler emits, written by hand: a class with the Swift bit and a metadata initializer,
// a relative method list, and a category on a class stub.
#import "Kit.h"

__attribute__((objc_class_stub, objc_subclassing_restricted, objc_runtime_name("_TtC3Kit4Lazy")))
@interface Lazy : NSObject
@end

@implementation Lazy (Extra)
+ (void)load {}
@end

__asm__(".text\n"
        "_model_run: ret\n"
        ".cstring\n"
        "Lname: .asciz \"_TtC3Kit5Model\"\n"
        "Lselector: .asciz \"run\"\n"
        "l_types: .asciz \"v16@0:8\"\n"
        ".data\n"
        ".p2align 3\n"
        "_reference: .quad Lselector\n"
        "_meta_ro: .long 1, 40, 40, 0\n .quad 0, Lname, 0, 0, 0, 0, 0\n"
        "_ro: .long 0x40, 8, 8, 0\n .quad 0, Lname, _methods, 0, 0, 0, 0, _model_run\n"
        "_meta: .quad 0, 0, 0, 0, _meta_ro\n"
        "_model: .quad _meta, _$s3Kit4BaseCN, 0, 0, _ro + 2\n"
        ".section __TEXT,__objc_methlist\n"
        "_methods: .long 0x8000000c, 1, _reference - ., l_types - ., _model_run - .\n"
        ".section __DATA,__objc_classlist\n"
        ".quad _model\n");
