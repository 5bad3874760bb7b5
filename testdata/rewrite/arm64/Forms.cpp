#ifndef __OBJC2__
#define __OBJC2__
#endif
struct objc_selector; struct objc_class;
struct __rw_objc_super { 
	struct objc_object *object; 
	struct objc_object *superClass; 
	__rw_objc_super(struct objc_object *o, struct objc_object *s) : object(o), superClass(s) {} 
};
#ifndef _REWRITER_typedef_Protocol
typedef struct objc_object Protocol;
#define _REWRITER_typedef_Protocol
#endif
#define __OBJC_RW_DLLIMPORT extern
__OBJC_RW_DLLIMPORT void objc_msgSend(void);
__OBJC_RW_DLLIMPORT void objc_msgSendSuper(void);
__OBJC_RW_DLLIMPORT void objc_msgSend_stret(void);
__OBJC_RW_DLLIMPORT void objc_msgSendSuper_stret(void);
__OBJC_RW_DLLIMPORT void objc_msgSend_fpret(void);
__OBJC_RW_DLLIMPORT struct objc_class *objc_getClass(const char *);
__OBJC_RW_DLLIMPORT struct objc_class *class_getSuperclass(struct objc_class *);
__OBJC_RW_DLLIMPORT struct objc_class *objc_getMetaClass(const char *);
__OBJC_RW_DLLIMPORT void objc_exception_throw( struct objc_object *);
__OBJC_RW_DLLIMPORT int objc_sync_enter( struct objc_object *);
__OBJC_RW_DLLIMPORT int objc_sync_exit( struct objc_object *);
__OBJC_RW_DLLIMPORT Protocol *objc_getProtocol(const char *);
#ifdef _WIN64
typedef unsigned long long  _WIN_NSUInteger;
#else
typedef unsigned int _WIN_NSUInteger;
#endif
#ifndef __FASTENUMERATIONSTATE
struct __objcFastEnumerationState {
	unsigned long state;
	void **itemsPtr;
	unsigned long *mutationsPtr;
	unsigned long extra[5];
};
__OBJC_RW_DLLIMPORT void objc_enumerationMutation(struct objc_object *);
#define __FASTENUMERATIONSTATE
#endif
#ifndef __NSCONSTANTSTRINGIMPL
struct __NSConstantStringImpl {
  int *isa;
  int flags;
  char *str;
#if _WIN64
  long long length;
#else
  long length;
#endif
};
#ifdef CF_EXPORT_CONSTANT_STRING
extern "C" __declspec(dllexport) int __CFConstantStringClassReference[];
#else
__OBJC_RW_DLLIMPORT int __CFConstantStringClassReference[];
#endif
#define __NSCONSTANTSTRINGIMPL
#endif
#ifndef BLOCK_IMPL
#define BLOCK_IMPL
struct __block_impl {
  void *isa;
  int Flags;
  int Reserved;
  void *FuncPtr;
};
// Runtime copy/destroy helper functions (from Block_private.h)
#ifdef __OBJC_EXPORT_BLOCKS
extern "C" __declspec(dllexport) void _Block_object_assign(void *, const void *, const int);
extern "C" __declspec(dllexport) void _Block_object_dispose(const void *, const int);
extern "C" __declspec(dllexport) void *_NSConcreteGlobalBlock[32];
extern "C" __declspec(dllexport) void *_NSConcreteStackBlock[32];
#else
__OBJC_RW_DLLIMPORT void _Block_object_assign(void *, const void *, const int);
__OBJC_RW_DLLIMPORT void _Block_object_dispose(const void *, const int);
__OBJC_RW_DLLIMPORT void *_NSConcreteGlobalBlock[32];
__OBJC_RW_DLLIMPORT void *_NSConcreteStackBlock[32];
#endif
#endif
#define __block
#define __weak

#include <stdarg.h>
struct __NSContainer_literal {
  void * *arr;
  __NSContainer_literal (unsigned int count, ...) {
	va_list marker;
	va_start(marker, count);
	arr = new void *[count];
	for (unsigned i = 0; i < count; i++)
	  arr[i] = va_arg(marker, void *);
	va_end( marker );
  };
  ~__NSContainer_literal() {
	delete[] arr;
  }
};
extern "C" __declspec(dllimport) void * objc_autoreleasePoolPush(void);
extern "C" __declspec(dllimport) void objc_autoreleasePoolPop(void *);

struct __AtAutoreleasePool {
  __AtAutoreleasePool() {atautoreleasepoolobj = objc_autoreleasePoolPush();}
  ~__AtAutoreleasePool() {objc_autoreleasePoolPop(atautoreleasepoolobj);}
  void * atautoreleasepoolobj;
};

#define __OFFSETOFIVAR__(TYPE, MEMBER) ((long long) &((TYPE *)0)->MEMBER)
static void __Block_byref_id_object_copy_131(void *dst, void *src) {
 _Block_object_assign((char*)dst + 40, *(void * *) ((char*)src + 40), 131);
}
static void __Block_byref_id_object_dispose_131(void *src) {
 _Block_object_dispose(*(void * *) ((char*)src + 40), 131);
}
static __NSConstantStringImpl __NSConstantStringImpl_src_Forms_m_0 __attribute__ ((section ("__DATA, __cfstring"))) = {__CFConstantStringClassReference,0x000007c8,"text",4};
static __NSConstantStringImpl __NSConstantStringImpl_src_Forms_m_1 __attribute__ ((section ("__DATA, __cfstring"))) = {__CFConstantStringClassReference,0x000007c8,"a",1};
static __NSConstantStringImpl __NSConstantStringImpl_src_Forms_m_2 __attribute__ ((section ("__DATA, __cfstring"))) = {__CFConstantStringClassReference,0x000007c8,"b",1};
static __NSConstantStringImpl __NSConstantStringImpl_src_Forms_m_3 __attribute__ ((section ("__DATA, __cfstring"))) = {__CFConstantStringClassReference,0x000007c8,"key",3};
# 1 "src/Forms.m"
# 1 "<built-in>" 1
# 1 "<built-in>" 3
# 518 "<built-in>" 3
# 1 "<command line>" 1
# 1 "<built-in>" 2
# 1 "src/Forms.m" 2

# 1 "src/Store.h" 1
# 1 "src/System.h" 1





typedef signed char BOOL;
typedef unsigned long NSUInteger;
typedef long dispatch_once_t;
typedef void (*dispatch_block_t)(void);
typedef struct {
    double x, y, width, height;
} CGRect;

void dispatch_once(dispatch_once_t *token, dispatch_block_t block);
unsigned sleep(unsigned seconds);

// @protocol NSCopying
// - (id)copyWithZone:(void *)zone;
/* @end */


__attribute__((objc_root_class))

#ifndef _REWRITER_typedef_NSObject
#define _REWRITER_typedef_NSObject
typedef struct objc_object NSObject;
typedef struct {} _objc_exc_NSObject;
#endif

struct NSObject_IMPL {
	Class isa;
};

// + (void)load;
// + (void)initialize;
// + (Class)class;
// + (instancetype)alloc;
// + (instancetype)new;
// - (instancetype)init;
/* @end */



#ifndef _REWRITER_typedef_NSString
#define _REWRITER_typedef_NSString
typedef struct objc_object NSString;
typedef struct {} _objc_exc_NSString;
#endif

struct NSString_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

/* @end */



#ifndef _REWRITER_typedef_NSArray
#define _REWRITER_typedef_NSArray
typedef struct objc_object NSArray;
typedef struct {} _objc_exc_NSArray;
#endif

struct NSArray_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
// - (NSUInteger)countByEnumeratingWithState:(void *)state objects:(id *)buffer count:(NSUInteger)count;
/* @end */



#ifndef _REWRITER_typedef_NSDictionary
#define _REWRITER_typedef_NSDictionary
typedef struct objc_object NSDictionary;
typedef struct {} _objc_exc_NSDictionary;
#endif

struct NSDictionary_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(NSUInteger)count;
/* @end */



#ifndef _REWRITER_typedef_NSException
#define _REWRITER_typedef_NSException
typedef struct objc_object NSException;
typedef struct {} _objc_exc_NSException;
#endif

struct NSException_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

/* @end */



#ifndef _REWRITER_typedef_NSUserDefaults
#define _REWRITER_typedef_NSUserDefaults
typedef struct objc_object NSUserDefaults;
typedef struct {} _objc_exc_NSUserDefaults;
#endif

struct NSUserDefaults_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (NSUserDefaults *)standardUserDefaults;
/* @end */

# 2 "src/Store.h" 2

// @protocol Syncing <NSCopying>
/* @optional */
// + (void)prepare;
/* @end */



#ifndef _REWRITER_typedef_Store
#define _REWRITER_typedef_Store
typedef struct objc_object Store;
typedef struct {} _objc_exc_Store;
#endif

extern "C" unsigned long OBJC_IVAR_$_Store$_token;
struct Store_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
	NSString *_token;
};

// @property (copy) NSString *name;
// @property (readonly, getter=isOpen) BOOL open;
// @property CGRect frame;
// @property int mood;
@property (class, readonly) Store *shared;
// - (void)refresh;
// - (void)add:(id)item times:(int)count;
/* @end */

# 3 "src/Forms.m" 2


#ifndef _REWRITER_typedef_Forms
#define _REWRITER_typedef_Forms
typedef struct objc_object Forms;
typedef struct {} _objc_exc_Forms;
#endif

struct Forms_IMPL {
	struct Store_IMPL Store_IVARS;
};

/* @end */


// @implementation Forms
struct __Block_byref_count_0 {
  void *__isa;
__Block_byref_count_0 *__forwarding;
 int __flags;
 int __size;
 int count;
};
struct __Block_byref_last_1 {
  void *__isa;
__Block_byref_last_1 *__forwarding;
 int __flags;
 int __size;
 void (*__Block_byref_id_object_copy)(void*, void*);
 void (*__Block_byref_id_object_dispose)(void*);
 Store *last;
};

struct __Forms__load_block_impl_0 {
  struct __block_impl impl;
  struct __Forms__load_block_desc_0* Desc;
  Class self;
  __Forms__load_block_impl_0(void *fp, struct __Forms__load_block_desc_0 *desc, Class _self, int flags=0) : self(_self) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 17 "src/Forms.m"
static void __Forms__load_block_func_0(struct __Forms__load_block_impl_0 *__cself) {
  Class self = __cself->self; // bound by copy

            ((void (*)(id, SEL))(void *)objc_msgSend)((id)self, sel_registerName("prepare"));
            ((void (*)(__rw_objc_super *, SEL))(void *)objc_msgSendSuper)(&(__rw_objc_super){(id)self, (id)class_getSuperclass(objc_getMetaClass("Forms"))}, sel_registerName("initialize"));
        }
static void __Forms__load_block_copy_0(struct __Forms__load_block_impl_0*dst, struct __Forms__load_block_impl_0*src) {_Block_object_assign((void*)&dst->self, (void*)src->self, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static void __Forms__load_block_dispose_0(struct __Forms__load_block_impl_0*src) {_Block_object_dispose((void*)src->self, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static struct __Forms__load_block_desc_0 {
  size_t reserved;
  size_t Block_size;
  void (*copy)(struct __Forms__load_block_impl_0*, struct __Forms__load_block_impl_0*);
  void (*dispose)(struct __Forms__load_block_impl_0*);
} __Forms__load_block_desc_0_DATA = { 0, sizeof(struct __Forms__load_block_impl_0), __Forms__load_block_copy_0, __Forms__load_block_dispose_0};

struct __Forms__load_block_impl_1 {
  struct __block_impl impl;
  struct __Forms__load_block_desc_1* Desc;
  Store *store;
  dispatch_once_t *once;
  Class self;
  __Block_byref_count_0 *count; // by ref
  __Block_byref_last_1 *last; // by ref
  __Forms__load_block_impl_1(void *fp, struct __Forms__load_block_desc_1 *desc, Store *_store, dispatch_once_t *_once, Class _self, __Block_byref_count_0 *_count, __Block_byref_last_1 *_last, int flags=0) : store(_store), once(_once), self(_self), count(_count->__forwarding), last(_last->__forwarding) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 14 "src/Forms.m"
static void __Forms__load_block_func_1(struct __Forms__load_block_impl_1 *__cself) {
  __Block_byref_count_0 *count = __cself->count; // bound by ref
  __Block_byref_last_1 *last = __cself->last; // bound by ref
  Store *store = __cself->store; // bound by copy
  dispatch_once_t *once = __cself->once; // bound by copy
  Class self = __cself->self; // bound by copy

        (count->__forwarding->count)++;
        (last->__forwarding->last) = store;
        dispatch_once(&(*once), ((void (*)())&__Forms__load_block_impl_0((void *)__Forms__load_block_func_0, &__Forms__load_block_desc_0_DATA, self, 570425344)));
        sleep(1);
    }
static void __Forms__load_block_copy_1(struct __Forms__load_block_impl_1*dst, struct __Forms__load_block_impl_1*src) {_Block_object_assign((void*)&dst->count, (void*)src->count, 8/*BLOCK_FIELD_IS_BYREF*/);_Block_object_assign((void*)&dst->last, (void*)src->last, 8/*BLOCK_FIELD_IS_BYREF*/);_Block_object_assign((void*)&dst->store, (void*)src->store, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static void __Forms__load_block_dispose_1(struct __Forms__load_block_impl_1*src) {_Block_object_dispose((void*)src->count, 8/*BLOCK_FIELD_IS_BYREF*/);_Block_object_dispose((void*)src->last, 8/*BLOCK_FIELD_IS_BYREF*/);_Block_object_dispose((void*)src->store, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static struct __Forms__load_block_desc_1 {
  size_t reserved;
  size_t Block_size;
  void (*copy)(struct __Forms__load_block_impl_1*, struct __Forms__load_block_impl_1*);
  void (*dispose)(struct __Forms__load_block_impl_1*);
} __Forms__load_block_desc_1_DATA = { 0, sizeof(struct __Forms__load_block_impl_1), __Forms__load_block_copy_1, __Forms__load_block_dispose_1};

struct __Forms__load_block_impl_2 {
  struct __block_impl impl;
  struct __Forms__load_block_desc_2* Desc;
  __Block_byref_count_0 *count; // by ref
  __Forms__load_block_impl_2(void *fp, struct __Forms__load_block_desc_2 *desc, __Block_byref_count_0 *_count, int flags=0) : count(_count->__forwarding) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 23 "src/Forms.m"
static int __Forms__load_block_func_2(struct __Forms__load_block_impl_2 *__cself, int step, id unused) {
  __Block_byref_count_0 *count = __cself->count; // bound by ref
 return step + (count->__forwarding->count); }
static void __Forms__load_block_copy_2(struct __Forms__load_block_impl_2*dst, struct __Forms__load_block_impl_2*src) {_Block_object_assign((void*)&dst->count, (void*)src->count, 8/*BLOCK_FIELD_IS_BYREF*/);}

static void __Forms__load_block_dispose_2(struct __Forms__load_block_impl_2*src) {_Block_object_dispose((void*)src->count, 8/*BLOCK_FIELD_IS_BYREF*/);}

static struct __Forms__load_block_desc_2 {
  size_t reserved;
  size_t Block_size;
  void (*copy)(struct __Forms__load_block_impl_2*, struct __Forms__load_block_impl_2*);
  void (*dispose)(struct __Forms__load_block_impl_2*);
} __Forms__load_block_desc_2_DATA = { 0, sizeof(struct __Forms__load_block_impl_2), __Forms__load_block_copy_2, __Forms__load_block_dispose_2};

#line 8 "src/Forms.m"
static void _C_Forms_load(Class self, SEL _cmd) {
    ((void (*)(__rw_objc_super *, SEL))(void *)objc_msgSendSuper)(&(__rw_objc_super){(id)self, (id)class_getSuperclass(objc_getMetaClass("Forms"))}, sel_registerName("load"));
    static dispatch_once_t once;
    __attribute__((__blocks__(byref))) __Block_byref_count_0 count = {(void*)0,(__Block_byref_count_0 *)&count, 0, sizeof(__Block_byref_count_0), 0};
    __attribute__((__blocks__(byref))) __Block_byref_last_1 last = {(void*)0,(__Block_byref_last_1 *)&last, 33554432, sizeof(__Block_byref_last_1), __Block_byref_id_object_copy_131, __Block_byref_id_object_dispose_131};
;
    Store *store = ((Store *(*)(id, SEL))(void *)objc_msgSend)((id)((Store *(*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("Store"), sel_registerName("alloc")), sel_registerName("init"));
    dispatch_once(&once, ((void (*)())&__Forms__load_block_impl_1((void *)__Forms__load_block_func_1, &__Forms__load_block_desc_1_DATA, store, &once, self, (__Block_byref_count_0 *)&count, (__Block_byref_last_1 *)&last, 570425344)));
    int (*add)(int, id) = ((int (*)(int, id))&__Forms__load_block_impl_2((void *)__Forms__load_block_func_2, &__Forms__load_block_desc_2_DATA, (__Block_byref_count_0 *)&count, 570425344));
    ((int (*)(__block_impl *, int, id))((__block_impl *)add)->FuncPtr)((__block_impl *)add, 1, (NSString *)&__NSConstantStringImpl_src_Forms_m_0);
    sleep(2);
}


#line 28 "src/Forms.m"
static void _I_Forms_loops_(Forms * self, SEL _cmd, id items) {
    
#line 29 "src/Forms.m"
{
	NSString * word;
	struct __objcFastEnumerationState enumState = { 0 };
	id __rw_items[16];
	id l_collection = (id) ((NSArray *(*)(Class, SEL, const id *, NSUInteger))(void *)objc_msgSend)(objc_getClass("NSArray"), sel_registerName("arrayWithObjects:count:"), (const id *)__NSContainer_literal(2U, (NSString *)&__NSConstantStringImpl_src_Forms_m_1, (NSString *)&__NSConstantStringImpl_src_Forms_m_2).arr, 2U);
	_WIN_NSUInteger limit =
		((_WIN_NSUInteger (*) (id, SEL, struct __objcFastEnumerationState *, id *, _WIN_NSUInteger))(void *)objc_msgSend)
		((id)l_collection,
		sel_registerName("countByEnumeratingWithState:objects:count:"),
		&enumState, (id *)__rw_items, (_WIN_NSUInteger)16);
	if (limit) {
	unsigned long startMutations = *enumState.mutationsPtr;
	do {
		unsigned long counter = 0;
		do {
			if (startMutations != *enumState.mutationsPtr)
				objc_enumerationMutation(l_collection);
			word = (NSString *)enumState.itemsPtr[counter++]; {
        if (word == ((id)0)) goto __continue_label_1;
        ((NSString *(*)(id, SEL))(void *)objc_msgSend)((id)word, sel_registerName("init"));
        goto __break_label_1;
    };
	__continue_label_1: ;
		} while (counter < limit);
	} while ((limit = ((_WIN_NSUInteger (*) (id, SEL, struct __objcFastEnumerationState *, id *, _WIN_NSUInteger))(void *)objc_msgSend)
		((id)l_collection,
		sel_registerName("countByEnumeratingWithState:objects:count:"),
		&enumState, (id *)__rw_items, (_WIN_NSUInteger)16)));
	word = ((NSString *)0);
	__break_label_1: ;
	}
	else
		word = ((NSString *)0);
	}

    id item;
    
#line 35 "src/Forms.m"
{
	struct __objcFastEnumerationState enumState = { 0 };
	id __rw_items[16];
	id l_collection = (id) items;
	_WIN_NSUInteger limit =
		((_WIN_NSUInteger (*) (id, SEL, struct __objcFastEnumerationState *, id *, _WIN_NSUInteger))(void *)objc_msgSend)
		((id)l_collection,
		sel_registerName("countByEnumeratingWithState:objects:count:"),
		&enumState, (id *)__rw_items, (_WIN_NSUInteger)16);
	if (limit) {
	unsigned long startMutations = *enumState.mutationsPtr;
	do {
		unsigned long counter = 0;
		do {
			if (startMutations != *enumState.mutationsPtr)
				objc_enumerationMutation(l_collection);
			item = (id)enumState.itemsPtr[counter++]; ((id (*)(id, SEL))(void *)objc_msgSend)((id)item, sel_registerName("init"));;
	__continue_label_2: ;
		} while (counter < limit);
	} while ((limit = ((_WIN_NSUInteger (*) (id, SEL, struct __objcFastEnumerationState *, id *, _WIN_NSUInteger))(void *)objc_msgSend)
		((id)l_collection,
		sel_registerName("countByEnumeratingWithState:objects:count:"),
		&enumState, (id *)__rw_items, (_WIN_NSUInteger)16)));
	item = ((id)0);
	__break_label_2: ;
	}
	else
		item = ((id)0);
	}

    sleep(3);
}


#line 39 "src/Forms.m"
static void _I_Forms_guards(Forms * self, SEL _cmd) {
    
#line 40 "src/Forms.m"
{ id _rethrow = 0; id _sync_obj = (id)self; objc_sync_enter(_sync_obj);
try {
	struct _SYNC_EXIT { _SYNC_EXIT(id arg) : sync_exit(arg) {}
	~_SYNC_EXIT() {objc_sync_exit(sync_exit);}
	id sync_exit;
	} _sync_exit(_sync_obj);

        sleep(4);
    } catch (id e) {_rethrow = e;}
{ struct _FIN { _FIN(id reth) : rethrow(reth) {}
	~_FIN() { if (rethrow) objc_exception_throw(rethrow); }
	id rethrow;
	} _fin_force_rethow(_rethrow);}
}

    
#line 43 "src/Forms.m"
{ id volatile _rethrow = 0;
try {
        sleep(5);
    } 
#line 45 "src/Forms.m"
catch (id e) {_rethrow = e;}
 { struct _FIN { _FIN(id reth) : rethrow(reth) {}
	~_FIN() { if (rethrow) objc_exception_throw(rethrow); }
	id rethrow;
	} _fin_force_rethow(_rethrow);
        sleep(6);
    }
}
    /* @autoreleasepool */ { __AtAutoreleasePool __autoreleasepool; 
        if (!(*(NSString **)((char *)self + OBJC_IVAR_$_Store$_token))) objc_exception_throw( self);
    }
    sleep(7);
}

extern "C" void * __cdecl memset(void *_Dst, int _Val, size_t _Size);
namespace {
struct __Stret0 {
	__Stret0(id receiver, SEL sel) {
	  unsigned size = sizeof(CGRect);
	  if (size == 1 || size == 2 || size == 4 || size == 8)
	    s = ((CGRect (*)(id, SEL))(void *)objc_msgSend)(receiver, sel);
	  else if (receiver == 0)
	    memset((void*)&s, 0, sizeof(s));
	  else
	    s = ((CGRect (*)(id, SEL))(void *)objc_msgSend_stret)(receiver, sel);
	}
	CGRect s;
};
};


#line 54 "src/Forms.m"
static void _I_Forms_values_(Forms * self, SEL _cmd, Store *other) {
    ((void (*)(__rw_objc_super *, SEL))(void *)objc_msgSendSuper)((__rw_objc_super){(id)self, (id)class_getSuperclass(objc_getClass("Forms"))}, sel_registerName("refresh"));
    CGRect frame = __Stret0((id)other, sel_registerName("frame")).s;
    (*(NSString **)((char *)other + OBJC_IVAR_$_Store$_token)) = (*(NSString **)((char *)self + OBJC_IVAR_$_Store$_token));
    SEL selector = sel_registerName("add:times:");
    id table = ((NSDictionary *(*)(Class, SEL, const id *, const id *, NSUInteger))(void *)objc_msgSend)(objc_getClass("NSDictionary"), sel_registerName("dictionaryWithObjects:forKeys:count:"), (const id *)__NSContainer_literal(1U, other).arr, (const id *)__NSContainer_literal(1U, (NSString *)&__NSConstantStringImpl_src_Forms_m_3).arr, 1U);
}


#line 62 "src/Forms.m"
static void _I_Forms_wrapped_count_(Forms * self, SEL _cmd, id item, int count) {
    ((void (*)(id, SEL, id, int))(void *)objc_msgSend)((id)self, sel_registerName("add:times:"), (id)item, 2);


    sleep(8);
}
// @end

struct _prop_t {
	const char *name;
	const char *attributes;
};

struct _protocol_t;

struct _objc_method {
	struct objc_selector * _cmd;
	const char *method_type;
	void  *_imp;
};

struct _protocol_t {
	void * isa;  // NULL
	const char *protocol_name;
	const struct _protocol_list_t * protocol_list; // super protocols
	const struct method_list_t *instance_methods;
	const struct method_list_t *class_methods;
	const struct method_list_t *optionalInstanceMethods;
	const struct method_list_t *optionalClassMethods;
	const struct _prop_list_t * properties;
	const unsigned int size;  // sizeof(struct _protocol_t)
	const unsigned int flags;  // = 0
	const char ** extendedMethodTypes;
};

struct _ivar_t {
	unsigned long int *offset;  // pointer to ivar offset location
	const char *name;
	const char *type;
	unsigned int alignment;
	unsigned int  size;
};

struct _class_ro_t {
	unsigned int flags;
	unsigned int instanceStart;
	unsigned int instanceSize;
	const unsigned char *ivarLayout;
	const char *name;
	const struct _method_list_t *baseMethods;
	const struct _objc_protocol_list *baseProtocols;
	const struct _ivar_list_t *ivars;
	const unsigned char *weakIvarLayout;
	const struct _prop_list_t *properties;
};

struct _class_t {
	struct _class_t *isa;
	struct _class_t *superclass;
	void *cache;
	void *vtable;
	struct _class_ro_t *ro;
};

struct _category_t {
	const char *name;
	struct _class_t *cls;
	const struct _method_list_t *instance_methods;
	const struct _method_list_t *class_methods;
	const struct _protocol_list_t *protocols;
	const struct _prop_list_t *properties;
};
extern "C" __declspec(dllimport) struct objc_cache _objc_empty_cache;
#pragma warning(disable:4273)

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[4];
} _OBJC_$_INSTANCE_METHODS_Forms __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	4,
	{{(struct objc_selector *)"loops:", "v24@0:8@16", (void *)_I_Forms_loops_},
	{(struct objc_selector *)"guards", "v16@0:8", (void *)_I_Forms_guards},
	{(struct objc_selector *)"values:", "v24@0:8@16", (void *)_I_Forms_values_},
	{(struct objc_selector *)"wrapped:count:", "v28@0:8@16i24", (void *)_I_Forms_wrapped_count_}}
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_$_CLASS_METHODS_Forms __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"load", "v16@0:8", (void *)_C_Forms_load}}
};

static struct _class_ro_t _OBJC_METACLASS_RO_$_Forms __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1, sizeof(struct _class_t), sizeof(struct _class_t), 
	0, 
	"Forms",
	(const struct _method_list_t *)&_OBJC_$_CLASS_METHODS_Forms,
	0, 
	0, 
	0, 
	0, 
};

static struct _class_ro_t _OBJC_CLASS_RO_$_Forms __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	0, sizeof(struct Forms_IMPL), sizeof(struct Forms_IMPL), 
	0, 
	"Forms",
	(const struct _method_list_t *)&_OBJC_$_INSTANCE_METHODS_Forms,
	0, 
	0, 
	0, 
	0, 
};

extern "C" __declspec(dllimport) struct _class_t OBJC_METACLASS_$_Store;
extern "C" __declspec(dllimport) struct _class_t OBJC_METACLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_METACLASS_$_Forms __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_NSObject,
	0, // &OBJC_METACLASS_$_Store,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_METACLASS_RO_$_Forms,
};

extern "C" __declspec(dllimport) struct _class_t OBJC_CLASS_$_Store;

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Forms __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_Forms,
	0, // &OBJC_CLASS_$_Store,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_CLASS_RO_$_Forms,
};
static void OBJC_CLASS_SETUP_$_Forms(void ) {
	OBJC_METACLASS_$_Forms.isa = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Forms.superclass = &OBJC_METACLASS_$_Store;
	OBJC_METACLASS_$_Forms.cache = &_objc_empty_cache;
	OBJC_CLASS_$_Forms.isa = &OBJC_METACLASS_$_Forms;
	OBJC_CLASS_$_Forms.superclass = &OBJC_CLASS_$_Store;
	OBJC_CLASS_$_Forms.cache = &_objc_empty_cache;
}
#pragma section(".objc_inithooks$B", long, read, write)
__declspec(allocate(".objc_inithooks$B")) static void *OBJC_CLASS_SETUP[] = {
	(void *)&OBJC_CLASS_SETUP_$_Forms,
};
static struct _class_t *L_OBJC_LABEL_CLASS_$ [1] __attribute__((used, section ("__DATA, __objc_classlist,regular,no_dead_strip")))= {
	&OBJC_CLASS_$_Forms,
};
static struct _class_t *_OBJC_LABEL_NONLAZY_CLASS_$[] = {
		&OBJC_CLASS_$_Forms,
};
static struct IMAGE_INFO { unsigned version; unsigned flag; } _OBJC_IMAGE_INFO = { 0, 2 };
