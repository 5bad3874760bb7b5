//! The values that Xcode's own settings have until a project changes them, as swift-build's specs give them.

use super::settings::Assignment;
use crate::project::formats::flags::{BUILD_FOLDER, SDK_FOLDER};

/// Each row is some settings and the value of each of them.
const BUILT_IN: [(&str, &str); 13] = [
    // The project's own folder is `.`, so that a space in its path never splits a word.
    ("SRCROOT SOURCE_ROOT PROJECT_DIR", "."),
    (
        "DEVELOPER_DIR DEVELOPER_FRAMEWORKS_DIR DEVELOPER_LIBRARY_DIR PLATFORM_DIR SDK_DIR TOOLCHAIN_DIR \
         DT_TOOLCHAIN_DIR SYSTEM_LIBRARY_DIR LOCAL_LIBRARY_DIR USER_LIBRARY_DIR",
        SDK_FOLDER,
    ),
    (
        "BUILT_PRODUCTS_DIR BUILD_DIR BUILD_ROOT CONFIGURATION_TEMP_DIR DERIVED_FILE_DIR DERIVED_SOURCES_DIR \
         OBJROOT PROJECT_TEMP_DIR SYMROOT TARGET_BUILD_DIR TARGET_TEMP_DIR",
        BUILD_FOLDER,
    ),
    ("CONFIGURATION_BUILD_DIR", "$(BUILD_DIR)/$(CONFIGURATION)$(EFFECTIVE_PLATFORM_NAME)"),
    ("TARGETNAME PRODUCT_NAME", "$(TARGET_NAME)"),
    ("PRODUCT_MODULE_NAME", "$(PRODUCT_NAME:c99extidentifier)"),
    ("CURRENT_VARIANT variant", "normal"),
    ("ENABLE_NS_ASSERTIONS", "YES"),
    ("OTHER_CPLUSPLUSFLAGS", "$(OTHER_CFLAGS)"),
    ("PER_ARCH_CFLAGS", "$(PER_ARCH_CFLAGS_$(arch))"),
    ("PER_VARIANT_CFLAGS", "$(OTHER_CFLAGS_$(variant))"),
    (
        "ALL_OTHER_LDFLAGS",
        "$(LD_FLAGS) $(OTHER_LDFLAGS) $(OTHER_LDFLAGS_$(variant)) $(OTHER_LDFLAGS_$(arch)) \
         $(OTHER_LDFLAGS_$(variant)_$(arch))",
    ),
    ("OTHER_LDRFLAGS", "$(OTHER_LDFLAGS)"),
];

pub fn of_project(name: &str) -> Vec<Assignment> {
    let rows = BUILT_IN.into_iter().chain([("PROJECT PROJECT_NAME", name)]);
    rows.flat_map(|(keys, value)| keys.split(' ').map(move |key| Assignment::new(key, value))).collect()
}
