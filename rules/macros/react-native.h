// Stand-ins for React Native's macros, for a plugin whose repository lacks its headers. Each makes
// the same selectors and the same launch work as in React Native 0.72, with the other bodies left
// empty. One is used only where no header defines the name, and `defined` does not see it.

#define RCT_DEBUG DEBUG
#define RCT_DEV DEBUG
#define RCT_DEV_MENU RCT_DEV
#define RCT_EXTERN extern
#define RCT_EXTERN_C_BEGIN __BEGIN_DECLS
#define RCT_EXTERN_C_END __END_DECLS
#define RCT_DYNAMIC
#define RCT_CONCAT(left, right) RCT_JOIN_(left, right)
#define RCT_JOIN_(left, right) left##right
#define RCT_NOT_IMPLEMENTED(header) header {}

// Modules register themselves from +load, or from a constructor where the class is Swift's.
#define RCT_NAME_(name) +(NSString *)moduleName { return @ #name; }
#define RCT_EXPORT_MODULE(name) RCT_NAME_(name) +(void)load { RCTRegisterModule(self); }
#define RCT_EXPORT_PRE_REGISTERED_MODULE(name) RCT_NAME_(name)
#define RCT_EXPORT_MODULE_NO_LOAD(name, cls) RCT_NAME_(name) \
  __attribute__((constructor)) static void initialize_##cls(void) { RCTRegisterModule([cls class]); }
#define RCT_EXTERN_MODULE(cls, base) RCT_EXTERN_REMAP_MODULE(, cls, base)
#define RCT_EXTERN_REMAP_MODULE(name, cls, base) \
  cls : base @end @implementation cls (RCTExternModule) RCT_EXPORT_MODULE_NO_LOAD(name, cls)

// Each exported method has a class method of its own that describes it.
#define RCT_DESCRIBE_(name) +(const RCTMethodInfo *)RCT_CONCAT(__rct_export__##name, RCT_CONCAT(__LINE__, __COUNTER__)) {}
#define RCT_REMAP_BLOCKING_SYNCHRONOUS_METHOD(name, result, header) RCT_DESCRIBE_(name) -(result)header
#define RCT_REMAP_METHOD(name, header) RCT_REMAP_BLOCKING_SYNCHRONOUS_METHOD(name, void, header)
#define RCT_EXPORT_METHOD(header) RCT_REMAP_METHOD(, header)
#define RCT_EXPORT_SYNCHRONOUS_TYPED_METHOD(result, header) RCT_REMAP_BLOCKING_SYNCHRONOUS_METHOD(, result, header)
#define RCT_EXPORT_BLOCKING_SYNCHRONOUS_METHOD(header) RCT_EXPORT_SYNCHRONOUS_TYPED_METHOD(id, header)
#define RCT_EXTERN_METHOD(header) RCT_DESCRIBE_()
#define RCT_EXTERN__BLOCKING_SYNCHRONOUS_METHOD(header) RCT_DESCRIBE_()
#define _RCT_EXTERN_REMAP_METHOD(name, ...) RCT_DESCRIBE_(name)

// View managers.
#define RCT_EXPORT_VIEW_PROPERTY(name, ...) +(NSArray *)propConfig_##name {}
#define RCT_REMAP_VIEW_PROPERTY(name, ...) +(NSArray *)propConfig_##name {}
#define RCT_CUSTOM_VIEW_PROPERTY(name, type, cls) +(NSArray *)propConfig_##name {} \
  -(void)set_##name:(id)json forView:(cls *)view withDefaultView:(cls *)defaultView
#define RCT_EXPORT_SHADOW_PROPERTY(name, ...) +(NSArray *)propConfigShadow_##name {}
#define RCT_REMAP_SHADOW_PROPERTY(name, ...) +(NSArray *)propConfigShadow_##name {}
#define RCT_CUSTOM_SHADOW_PROPERTY(name, type, cls) +(NSArray *)propConfigShadow_##name {} \
  -(void)set_##name:(id)json forShadowView:(cls *)view

// Converters. What they convert by stays in the body, so two different ones are not called identical.
#define RCT_CUSTOM_CONVERTER(type, name, ...) +(type)name:(id)json { (__VA_ARGS__); }
#define RCT_CONVERTER(type, name, getter) RCT_CUSTOM_CONVERTER(type, name, [json getter])
#define RCT_NUMBER_CONVERTER(type, getter) RCT_CONVERTER(type, type, getter)
#define RCT_ENUM_CONVERTER(type, ...) RCT_CUSTOM_CONVERTER(type, type, __VA_ARGS__)
#define RCT_MULTI_ENUM_CONVERTER(type, ...) RCT_CUSTOM_CONVERTER(type, type, __VA_ARGS__)
#define RCT_ARRAY_CONVERTER_NAMED(type, name) RCT_CUSTOM_CONVERTER(NSArray *, name##Array, @selector(name:))
#define RCT_ARRAY_CONVERTER(type) RCT_ARRAY_CONVERTER_NAMED(type, type)
