// What the libclang front end reads after sdk.h when there is no SDK: the macros that a real parser
// needs in full, and the C types and functions that launch code uses most.

#undef NS_ENUM
#undef NS_CLOSED_ENUM
#undef NS_ERROR_ENUM
#undef NS_OPTIONS
#undef CF_ENUM
#undef CF_OPTIONS
#define LOADLINT_THIRD_(first, second, third, ...) third
#define LOADLINT_NAMED_ENUM_(type, name) enum name : long name; enum name : long
#define LOADLINT_UNNAMED_ENUM_(type) enum : long
#define NS_ENUM(...) LOADLINT_THIRD_(__VA_ARGS__, LOADLINT_NAMED_ENUM_, LOADLINT_UNNAMED_ENUM_, )(__VA_ARGS__)
#define NS_CLOSED_ENUM NS_ENUM
#define NS_ERROR_ENUM NS_ENUM
#define NS_OPTIONS NS_ENUM
#define CF_ENUM NS_ENUM
#define CF_OPTIONS NS_ENUM

// Clang would stop reading a declaration at any of these.
#define NS_DESIGNATED_INITIALIZER
#define NS_UNAVAILABLE
#define UNAVAILABLE_ATTRIBUTE
#define NS_REQUIRES_SUPER
#define NS_REQUIRES_NIL_TERMINATION
#define NS_REFINED_FOR_SWIFT
#define NS_ROOT_CLASS
#define NS_RELEASES_ARGUMENT
#define NS_RETURNS_NOT_RETAINED
#define NS_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_SWIFT_ASYNC_NAME(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_ENUM_AVAILABLE_IOS(...)
#define NS_DEPRECATED_MAC(...)
#define NS_EXTENSION_UNAVAILABLE_MAC(...)
#define __API_AVAILABLE(...)
#define __API_UNAVAILABLE(...)
#define __IOS_AVAILABLE(...)
#define __OSX_AVAILABLE(...)
#define __TVOS_AVAILABLE(...)
#define __WATCHOS_AVAILABLE(...)
#define __OSX_AVAILABLE_STARTING(...)
#define __TVOS_PROHIBITED
#define __TVOS_UNAVAILABLE
#define __WATCHOS_PROHIBITED
#define __WATCHOS_UNAVAILABLE
#define CF_CONSUMED
#define CF_IMPLICIT_BRIDGING_ENABLED
#define CF_IMPLICIT_BRIDGING_DISABLED
#define __unused
#define __used
#define __dead2

#ifdef __cplusplus
#define NULL nullptr
typedef bool BOOL;
#else
#define NULL ((void *)0)
#define bool _Bool
#define true 1
#define false 0
typedef _Bool BOOL;
#endif
#define nil NULL
#define Nil NULL
#define YES __objc_yes
#define NO __objc_no

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, unichar;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t, dispatch_time_t;
typedef long NSInteger, intptr_t, dispatch_once_t;
typedef unsigned long NSUInteger, uintptr_t, size_t;
typedef double CGFloat, NSTimeInterval, CFTimeInterval;
typedef struct CGPoint { CGFloat x, y; } CGPoint;
typedef struct CGSize { CGFloat width, height; } CGSize;
typedef struct CGRect { CGPoint origin; CGSize size; } CGRect;
typedef struct _NSRange { NSUInteger location, length; } NSRange;
typedef void (^dispatch_block_t)(void);

__BEGIN_DECLS
void dispatch_once(dispatch_once_t *token, dispatch_block_t block);
__END_DECLS
