// A class whose isa, superclass and data pointers are signed, as Apple's clang emits them for arm64e.
.section __TEXT,__objc_classname,cstring_literals
l_name: .asciz "Signed"

.section __DATA,__objc_const
.p2align 3
_meta_ro: .long 1, 40, 40, 0
          .quad 0, l_name, 0, 0, 0, 0, 0
_ro:      .long 0, 8, 8, 0
          .quad 0, l_name, 0, 0, 0, 0, 0

.section __DATA,__objc_data
.p2align 3
_meta:  .quad _OBJC_METACLASS_$_NSObject@AUTH(da,1,addr), _OBJC_METACLASS_$_NSObject@AUTH(da,2,addr), 0, 0, _meta_ro
_class: .quad _meta@AUTH(da,1,addr), _OBJC_CLASS_$_NSObject@AUTH(da,2,addr), 0, 0, _ro@AUTH(da,3,addr)

.section __DATA,__objc_classlist,regular,no_dead_strip
.p2align 3
l_list: .quad _class
.subsections_via_symbols
